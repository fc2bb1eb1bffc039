// A finding in findings.json and known.json. docs/formats.md lists the members.
#include "model/engines.h"
#include "store/finding.h"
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

static const char *read_covers(finding *self, const cJSON *array) {
    if (array && !cJSON_IsArray(array)) return "\"covers\" is not a list";
    for (const cJSON *item = array ? array->child : NULL; item; item = item->next) {
        const char *digits = cJSON_GetStringValue(item);
        bool is_digest = digits && strspn(digits, "0123456789abcdef") == DIGEST_DIGITS;
        char *end = NULL;
        covered_case next = {is_digest ? strtoull(digits, &end, 16) : 0, 1};
        if (is_digest && *end == '/' && ls_is_digit(end[1]))
            next.causes = (uint32_t)strtoul(end + 1, &end, 10);
        if (!is_digest || *end || !next.causes)
            return "\"covers\" holds something other than digests of 16 hexadecimal digits";
        *LIST_ADD(&self->covers) = next;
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

// Format 1 has no patterns. There a finding accepts its own minimal case, and what reduces to that.
static const char *read_patterns(finding *self, const cJSON *array, ls_arena *arena) {
    if (array && !cJSON_IsArray(array)) return "\"patterns\" is not a list";
    pattern *patterns = ls_arena_array(arena, (size_t)cJSON_GetArraySize(array) + 1, sizeof *patterns);
    self->patterns = patterns;
    if (!array && !finding_is_lapse(self) && verdict_differs(self->minimal.outcome))
        patterns[self->pattern_count++] =
            (pattern){self->minimal.asked,
                      .fails = failure_of(&(comparison){.lang = self->lang}, &self->minimal, arena)};
    for (const cJSON *item = array ? array->child : NULL; item; item = item->next) {
        const char *fault = pattern_read(item, arena, &patterns[self->pattern_count++]);
        if (fault) return arena_format(arena, "in pattern %zu, %s", self->pattern_count, fault);
    }
    return NULL;
}

static void read_examples(finding *self, const cJSON *array, ls_arena *arena) {
    for (const cJSON *item = array ? array->child : NULL; item; item = item->next) {
        request asked;
        if (cJSON_IsObject(item) && !request_read(item, arena, &asked))
            finding_add_example(
                self,
                &(input_example){asked.input, stored_string(item, "file", arena), stored_count(item, "line")},
                arena);
    }
}

static void read_nights(finding *self, const cJSON *object, ls_arena *arena) {
    self->first_seen = stored_string(object, "first_seen", arena);
    self->is_old = cJSON_IsTrue(json_member(object, "old"));
    const cJSON *jobs = json_member(object, "jobs");
    for (const cJSON *item = jobs ? jobs->child : NULL; item; item = item->next)
        if (cJSON_IsString(item))
            self->jobs = arena_format(arena, "%s%s%s", self->jobs ? self->jobs : "", self->jobs ? "," : "",
                                      json_text(item->valuestring, arena).data);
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
    self->title = stored_string(object, "title", arena);
    self->is_in_corpus = cJSON_IsTrue(json_member(object, "in_corpus"));
    read_examples(self, json_member(object, "examples"), arena);
    for (const cJSON *member = object->child; member; member = member->next) {
        if (json_is_bytes_key(member, "nearest") && !json_read_bytes(member, arena, &self->nearest))
            return "\"nearest\" is not a string, or not base64";
        if (json_is_bytes_key(member, "original") && !json_read_bytes(member, arena, &self->original))
            return "\"original\" is not a string, or not base64";
    }
    const cJSON *variants = json_member(object, "variants");
    for (const cJSON *item = variants ? variants->child : NULL; item; item = item->next)
        if (cJSON_IsString(item)) finding_add_variant(self, json_text(item->valuestring, arena), arena);
    read_lapse(self, json_member(object, "lapse"), arena);
    read_nights(self, object, arena);
    const char *fault = request_read(object, arena, &self->minimal.asked);
    if (!fault) fault = read_sides(self, object, arena);
    if (!fault) fault = ballot_read(object, arena, &self->votes);
    if (!fault) fault = read_patterns(self, json_member(object, "patterns"), arena);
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
    if (self->is_in_corpus) json_write_bool(writer, "in_corpus", true);
    ballot_write(&self->votes, writer);
    if (self->nearest.data) json_write_bytes(writer, "nearest", self->nearest);
    json_open(writer, "examples", '[');
    for (const input_example *next = self->examples; next < self->examples + self->example_count; next++) {
        json_open(writer, NULL, '{');
        json_write_bytes(writer, "input", next->input);
        json_write_string(writer, "file", next->file);
        if (next->line) json_write_number(writer, "line", (double)next->line);
        json_close(writer, '}');
    }
    json_close(writer, ']');
    json_open(writer, "variants", '[');
    for (size_t i = 0; i < self->variant_count; i++) json_write_text(writer, NULL, self->variants[i]);
    json_close(writer, ']');
    json_open(writer, "identities", '{');
    for (int i = IMPL; i <= AGAINST; i++) json_write_string(writer, side_keys[i], self->identities[i]);
    json_close(writer, '}');
}

static void write_nights(const finding *self, json_writer *writer) {
    json_write_string(writer, "first_seen", self->first_seen);
    json_write_bool(writer, "old", self->is_old);
    json_open(writer, "jobs", '[');
    const char *rest = self->jobs;
    for (lockstep_text name; words_next(&rest, &name);) json_write_text(writer, NULL, name);
    json_close(writer, ']');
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

static void write_patterns(const finding *self, json_writer *writer) {
    ls_arena scratch = harness_arena();
    if (self->pattern_count) json_write_text(writer, "pattern", pattern_text(self->patterns, &scratch));
    ls_arena_free(&scratch);
    json_open(writer, "patterns", '[');
    for (size_t i = 0; i < self->pattern_count; i++) pattern_write(&self->patterns[i], writer);
    json_close(writer, ']');
}

void finding_write(const finding *self, json_writer *writer, bool as_known) {
    json_open(writer, NULL, '{');
    json_write_string(writer, "id", self->id);
    json_write_string(writer, "title", self->title);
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
    write_patterns(self, writer);
    if (!as_known) write_run_members(self, writer);
    if (!as_known && self->first_seen) write_nights(self, writer);
    if (finding_is_lapse(self)) write_lapse(&self->lapse, writer, as_known);

    int indented_depth = writer->indented_depth;
    json_open(writer, "covers", '[');
    writer->indented_depth = 0;
    for (size_t i = 0; i < self->covers.count; i++) {
        const covered_case *next = &self->covers.items[i];
        char digits[2 * DIGEST_DIGITS];
        (void)snprintf(digits, sizeof digits, "%016" PRIx64 "/%" PRIu32, next->digest, next->causes);
        if (next->causes == 1) digits[DIGEST_DIGITS] = '\0';
        json_write_string(writer, NULL, digits);
    }
    json_close(writer, ']');
    writer->indented_depth = indented_depth;
    json_close(writer, '}');
}
