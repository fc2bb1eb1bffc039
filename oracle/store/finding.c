#include "store/finding.h"

#include "base/utf8.h"
#include "model/engines.h"
#include "store/stored.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { DIGEST_DIGITS = 16, MAX_ID_BYTES = 100 };

static const char *const state_names[] = {"new", "known", "fixed"};
static const char *const side_keys[] = {"impl", "against"};

const char *finding_state_name(finding_state state) {
    return state_names[state];
}

void finding_list_free(finding_list *self) {
    for (size_t i = 0; i < self->count; i++) free(self->items[i].covers.items);
    free(self->items);
    ls_arena_free(&self->arena);
    *self = finding_list_make();
}

static const char *copy_string(const char *string, ls_arena *arena) {
    return string ? ls_arena_text(arena, ls_text_of(string)).data : NULL;
}

finding *finding_list_add(finding_list *self, const finding *original) {
    ls_arena *arena = &self->arena;
    finding copy = *original;
    copy.id = copy_string(original->id, arena);
    copy.reason = copy_string(original->reason, arena);
    copy.source = copy_string(original->source, arena);
    copy.minimal = trial_copy(&original->minimal, arena);
    copy.original = ls_arena_text(arena, original->original);
    if (finding_is_lapse(original)) copy.lapse.requests = ls_arena_text(arena, original->lapse.requests);
    for (int i = IMPL; i <= AGAINST; i++) {
        copy.names[i] = copy_string(original->names[i], arena);
        copy.identities[i] = copy_string(original->identities[i], arena);
    }
    for (size_t i = 0; i < copy.variant_count; i++) copy.variants[i] = ls_arena_text(arena, copy.variants[i]);
    memset(&copy.covers, 0, sizeof copy.covers);
    for (size_t i = 0; i < original->covers.count; i++) *LIST_ADD(&copy.covers) = original->covers.items[i];
    finding *added = LIST_ADD(self);
    *added = copy;
    return added;
}

bool finding_is_between(const finding *self, const char *const identities[2]) {
    for (int i = IMPL; i <= AGAINST; i++)
        if (strcmp(self->identities[IMPL], identities[i]) == 0 &&
            strcmp(self->identities[AGAINST], identities[!i]) == 0)
            return true;
    return false;
}

// Two pairs can show one cause, so the findings of an id are a chain.
typedef struct place {
    size_t index;
    struct place *next;
} place;

finding *finding_list_find(finding_list *self, const char *id, const char *const *identities) {
    for (; self->indexed < self->count; self->indexed++) {
        lockstep_text its_id = ls_text_of(self->items[self->indexed].id);
        place *last = ls_table_find(&self->places, its_id);
        while (last && last->next) last = last->next;
        place *added = last ? last->next = LS_ARENA_NEW(&self->arena, place)
                            : ls_table_add(&self->places, &self->arena, its_id, sizeof *added);
        added->index = self->indexed;
    }
    for (const place *at = ls_table_find(&self->places, ls_text_of(id)); at; at = at->next) {
        finding *found = &self->items[at->index];
        if (found->state != FINDING_FIXED && (!identities || finding_is_between(found, identities)))
            return found;
    }
    return NULL;
}

static int compare_findings(const void *left, const void *right) {
    const finding *a = left;
    const finding *b = right;
    size_t ours = a->minimal.asked.input.length;
    size_t theirs = b->minimal.asked.input.length;
    int order = (a->state == FINDING_KNOWN) - (b->state == FINDING_KNOWN);
    if (!order) order = strcmp(a->lang->name, b->lang->name);
    for (int i = IMPL; i <= AGAINST && !order; i++) order = strcmp(a->identities[i], b->identities[i]);
    if (!order) order = (ours > theirs) - (ours < theirs);
    return order ? order : strcmp(a->id, b->id);
}

void finding_list_sort(finding_list *self) {
    if (self->count) qsort(self->items, self->count, sizeof *self->items, compare_findings);
    self->places = (ls_table){0};
    self->indexed = 0;
}

void finding_add_variant(finding *self, lockstep_text text, ls_arena *arena) {
    size_t at = 0;
    int order = -1;
    while (at < self->variant_count &&
           (order = request_compare(&(request){.input = self->variants[at]}, &(request){.input = text})) < 0)
        at++;
    if (order == 0 || at == FINDING_VARIANTS || !ls_utf8_is_valid(text)) return;
    self->variant_count += self->variant_count < FINDING_VARIANTS;
    memmove(self->variants + at + 1, self->variants + at, (self->variant_count - 1 - at) * sizeof text);
    self->variants[at] = ls_arena_text(arena, text);
}

static int compare_digests(const void *a, const void *b) {
    return (*(const uint64_t *)a > *(const uint64_t *)b) - (*(const uint64_t *)a < *(const uint64_t *)b);
}

void finding_sort_covers(finding *self) {
    uint64_t *digests = self->covers.items;
    if (!self->covers.count) return;
    qsort(digests, self->covers.count, sizeof *digests, compare_digests);
    size_t kept = 1;
    for (size_t i = 1; i < self->covers.count; i++)
        if (digests[i] != digests[kept - 1]) digests[kept++] = digests[i];
    self->covers.count = kept;
}

static const char *read_covers(finding *self, const cJSON *array) {
    if (array && !cJSON_IsArray(array)) return "\"covers\" is not a list";
    for (const cJSON *item = array ? array->child : NULL; item; item = item->next) {
        const char *digits = cJSON_GetStringValue(item);
        if (!digits || strspn(digits, "0123456789abcdef") != DIGEST_DIGITS || digits[DIGEST_DIGITS])
            return "\"covers\" holds something other than digests of 16 hexadecimal digits";
        *LIST_ADD(&self->covers) = strtoull(digits, NULL, 16);
    }
    return NULL;
}

// An id becomes part of a file's name.
static bool is_id(const char *id) {
    size_t length = 0;
    while (id && (ls_is_letter(id[length]) || ls_is_digit(id[length]) || id[length] == '-')) length++;
    return length > 0 && length <= MAX_ID_BYTES && !id[length];
}

static const char *read_sides(finding *self, const cJSON *object, ls_arena *arena) {
    for (int i = IMPL; i <= AGAINST; i++) {
        const char *name = self->names[i] = stored_string(object, side_keys[i], arena);
        if (!name) return "\"impl\" or \"against\" is missing";
        const char *identity = stored_string(json_member(object, "identities"), side_keys[i], arena);
        self->identities[i] = identity ? identity : side_identity(name);
        const cJSON *given = json_member(json_member(object, "answers"), side_keys[i]);
        const char *fault = answer_read(given, arena, &self->minimal.answers[i]);
        if (fault) return arena_format(arena, "in \"answers\".\"%s\", %s", side_keys[i], fault);
        self->minimal.is_answered[i] = true;
    }
    self->trusted = is_reference_name(self->lang, self->identities[IMPL]) ? IMPL : AGAINST;
    return NULL;
}

static void read_lapse(finding *self, const cJSON *object, ls_arena *arena) {
    if (!cJSON_IsObject(object)) return;
    const cJSON *requests = json_member(object, "requests");
    ls_buffer lines = harness_buffer();
    for (const cJSON *item = requests ? requests->child : NULL; item; item = item->next) {
        json_write_value(&(json_writer){.out = &lines}, NULL, item);
        ls_buffer_append_byte(&lines, '\n');
    }
    bool is_against = ls_text_is(ls_text_of(json_member_string(object, "side")), side_keys[AGAINST]);
    self->lapse = (lapse_record){arena_take(arena, &lines), stored_count(object, "answered"),
                                 is_against ? AGAINST : IMPL};
}

static const char *read_finding(finding *self, const cJSON *object, ls_arena *arena) {
    const char *state = json_member_string(object, "state");
    if (!is_id(self->id = stored_string(object, "id", arena)))
        return "\"id\" is missing, or holds more than letters, digits and dashes";
    if (!(self->lang = language_read(object))) return "\"lang\" is missing, or is not a language";
    if (!class_named(json_member_string(object, "class"), &self->minimal.outcome))
        return "\"class\" is not status, value, message, crash, timeout or flaky";
    while (state && strcmp(state, state_names[self->state]) != 0)
        if (self->state++ == FINDING_FIXED) return "\"state\" is not new, known or fixed";

    self->is_confirmed = !cJSON_IsFalse(json_member(object, "confirmed"));
    self->count = stored_count(object, "count");
    self->found_after = (double)stored_count(object, "found_after_ms") / 1000;
    self->reason = stored_string(object, "reason", arena);
    self->minimal.file = stored_string(object, "file", arena);
    self->minimal.line = stored_count(object, "line");
    for (const cJSON *member = object->child; member; member = member->next)
        if (json_is_bytes_key(member, "original") && !json_read_bytes(member, arena, &self->original))
            return "\"original\" is not a string, or not base64";
    const cJSON *variants = json_member(object, "variants");
    for (const cJSON *item = variants ? variants->child : NULL; item; item = item->next)
        if (cJSON_IsString(item)) finding_add_variant(self, json_text(item->valuestring, arena), arena);
    read_lapse(self, json_member(object, "lapse"), arena);
    const char *fault = request_read(object, arena, &self->minimal.asked);
    if (!fault) fault = read_sides(self, object, arena);
    return fault ? fault : read_covers(self, json_member(object, "covers"));
}

const char *finding_list_read(finding_list *self, const cJSON *object) {
    finding read = {0};
    const char *fault = read_finding(&read, object, &self->arena);
    if (fault) {
        free(read.covers.items);
    } else {
        *LIST_ADD(self) = read;
    }
    return fault;
}

static void write_run_members(const finding *self, json_writer *writer) {
    json_write_string(writer, "state", state_names[self->state]);
    json_write_number(writer, "count", self->count ? (double)self->count : 1);
    if (self->found_after > 0)
        json_write_number(writer, "found_after_ms", (double)(uint64_t)(self->found_after * 1000 + 0.5));
    json_write_bytes(writer, "original", self->original);
    json_write_string(writer, "file", self->minimal.file);
    if (self->minimal.line) json_write_number(writer, "line", (double)self->minimal.line);
    json_open(writer, "variants", '[');
    for (size_t i = 0; i < self->variant_count; i++) json_write_text(writer, NULL, self->variants[i]);
    json_close(writer, ']');
    json_open(writer, "identities", '{');
    for (int i = IMPL; i <= AGAINST; i++) json_write_string(writer, side_keys[i], self->identities[i]);
    json_close(writer, '}');
}

static void write_lapse(const lapse_record *self, json_writer *writer, bool as_known) {
    json_open(writer, "lapse", '{');
    json_write_string(writer, "side", side_keys[self->side]);
    json_write_number(writer, "answered", (double)self->answered);
    json_open(writer, "requests", '[');
    for (size_t start = 0, end; !as_known && start < self->requests.length; start = end + 1) {
        end = ls_text_find(self->requests, start, LS_TEXT("\n"));
        json_write_raw(writer, NULL, ls_text_slice(self->requests, start, end));
    }
    json_close(writer, ']');
    json_close(writer, '}');
}

void finding_write(const finding *self, json_writer *writer, bool as_known) {
    json_open(writer, NULL, '{');
    json_write_string(writer, "id", self->id);
    language_write(self->lang, writer);
    json_write_string(writer, "class", verdict_name(self->minimal.outcome));
    for (int i = IMPL; i <= AGAINST; i++)
        json_write_string(writer, side_keys[i], as_known ? self->identities[i] : self->names[i]);
    json_write_string(writer, "reason", self->reason);
    request_write(&self->minimal.asked, writer);
    json_open(writer, "answers", '{');
    for (int i = IMPL; i <= AGAINST; i++) answer_write(&self->minimal.answers[i], writer, side_keys[i]);
    json_close(writer, '}');
    json_write_bool(writer, "confirmed", self->is_confirmed);
    if (!as_known) write_run_members(self, writer);
    if (finding_is_lapse(self)) write_lapse(&self->lapse, writer, as_known);

    int indented_depth = writer->indented_depth;
    json_open(writer, "covers", '[');
    writer->indented_depth = 0;
    for (size_t i = 0; i < self->covers.count; i++) {
        char digits[DIGEST_DIGITS + 1];
        (void)snprintf(digits, sizeof digits, "%016" PRIx64, self->covers.items[i]);
        json_write_string(writer, NULL, digits);
    }
    json_close(writer, ']');
    writer->indented_depth = indented_depth;
    json_close(writer, '}');
}
