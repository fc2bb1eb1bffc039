#include "model/same_value.h"

#include "base/number.h"
#include "model/relax.h"

#include <math.h>
#include <stdlib.h>

// No double has more significant digits, and no exponent near this bound is a number that anyone computes.
enum { MAX_DOUBLE_DIGITS = 767, MAX_EXPONENT_DIGITS = 17 };

// A number as 0.DIGITS × 10^exponent, without leading or trailing zeros. Zero has no digits.
typedef struct numeral {
    bool is_negative;
    lockstep_text digits;
    int64_t exponent;
} numeral;

// cJSON keeps only a number's double, so each number node gets an index into `numbers`, as its `valueint`.
typedef struct document {
    cJSON *root;
    LIST(lockstep_text) numbers;
} document;

typedef struct walk {
    document documents[2];
    const value_rules *rules;
    ls_arena *scratch;
} walk;

// ---- Numbers ----

// False if its exponent is too long to compute with.
static bool read_numeral(lockstep_text text, ls_arena *scratch, numeral *out) {
    char *digits = ls_arena_array(scratch, text.length, 1);
    *out = (numeral){.is_negative = text.data[0] == '-'};
    size_t count = 0;
    size_t at = out->is_negative;
    for (bool is_fraction = false; at < text.length && !ls_is_one_of(text.data[at], "eE"); at++) {
        is_fraction |= text.data[at] == '.';
        if (text.data[at] == '.') continue;
        if (count > 0 || text.data[at] != '0') digits[count++] = text.data[at];
        out->exponent += (count > 0) - is_fraction;
    }
    while (count > 0 && digits[count - 1] == '0') count--;
    out->digits = ls_text(digits, count);
    if (at + 1 + MAX_EXPONENT_DIGITS < text.length) return false;
    if (at < text.length)
        out->exponent +=
            strtoll(ls_arena_text(scratch, ls_text_slice(text, at + 1, text.length)).data, NULL, 10);
    if (count == 0) out->exponent = 0;
    return true;
}

static bool same_numeral(const numeral *a, const numeral *b) {
    return a->is_negative == b->is_negative && a->exponent == b->exponent &&
           ls_text_equal(a->digits, b->digits);
}

// Whether `printed` is `value` correctly rounded, or in its shortest form, which near a power of two is not
// always the same.
static bool names_double(const numeral *printed, double value, ls_arena *scratch) {
    if (!isfinite(value) || printed->digits.length == 0 || printed->digits.length > MAX_DOUBLE_DIGITS)
        return false;
    ls_buffer shortest = harness_buffer();
    ls_number_append_shortest(&shortest, value);
    lockstep_text forms[] = {
        arena_take(scratch, &shortest),
        ls_text_of(arena_format(scratch, "%.*e", (int)printed->digits.length - 1, value))};
    numeral form;
    for (size_t i = 0; i < LS_COUNT(forms); i++)
        if (read_numeral(forms[i], scratch, &form) && same_numeral(printed, &form)) return true;
    return false;
}

static bool same_number(const walk *self, const cJSON *a, const cJSON *b) {
    lockstep_text our_text = self->documents[0].numbers.items[a->valueint];
    lockstep_text their_text = self->documents[1].numbers.items[b->valueint];
    if (ls_text_equal(our_text, their_text)) return true;
    if (self->rules->takes_near_numbers &&
        numbers_are_near(a->valuedouble, b->valuedouble, self->rules->ulps))
        return true;
    numeral ours;
    numeral theirs;
    if (!read_numeral(our_text, self->scratch, &ours) || !read_numeral(their_text, self->scratch, &theirs))
        return false;
    return same_numeral(&ours, &theirs) || (self->rules->has_doubles && a->valuedouble == b->valuedouble &&
                                            names_double(&ours, a->valuedouble, self->scratch) &&
                                            names_double(&theirs, b->valuedouble, self->scratch));
}

static bool same_string(const walk *self, const char *a, const char *b) {
    return strcmp(a, b) == 0 || (self->rules->takes_near_numbers &&
                                 texts_are_near(ls_text_of(a), ls_text_of(b), self->rules->ulps));
}

// ---- Trees ----

typedef struct item {
    const cJSON *value;
    size_t place;
} item;

// Members with one key stay in their order, since a reader takes the first or the last of them.
static int compare_members(const void *left, const void *right) {
    const item *a = left;
    const item *b = right;
    int order = strcmp(a->value->string, b->value->string);
    return order ? order : (a->place > b->place) - (a->place < b->place);
}

static const item *items_of(const cJSON *container, size_t count, ls_arena *scratch) {
    item *items = ls_arena_array(scratch, count, sizeof *items);
    size_t place = 0;
    for (const cJSON *value = container->child; value; value = value->next, place++)
        items[place] = (item){value, place};
    if (cJSON_IsObject(container)) qsort(items, count, sizeof *items, compare_members);
    return items;
}

// cJSON bounds the nesting, at 1,000.
static bool same_tree(const walk *self, const cJSON *a, const cJSON *b) {
    if (a->type != b->type) return false;
    if (cJSON_IsNumber(a)) return same_number(self, a, b);
    if (cJSON_IsString(a)) return same_string(self, a->valuestring, b->valuestring);
    size_t count = (size_t)cJSON_GetArraySize(a);
    if (count != (size_t)cJSON_GetArraySize(b)) return false;
    if (count == 0) return true;
    const item *ours = items_of(a, count, self->scratch);
    const item *theirs = items_of(b, count, self->scratch);
    for (size_t i = 0; i < count; i++)
        if ((cJSON_IsObject(a) && strcmp(ours[i].value->string, theirs[i].value->string) != 0) ||
            !same_tree(self, ours[i].value, theirs[i].value))
            return false;
    return true;
}

// Cuts the next number off `rest`, which is valid JSON from a place outside any string.
static lockstep_text take_number(lockstep_text *rest) {
    size_t start = 0;
    for (bool is_quoted = false; is_quoted || !ls_is_one_of(rest->data[start], "-0123456789"); start++) {
        is_quoted ^= rest->data[start] == '"';
        start += rest->data[start] == '\\';
    }
    size_t end = start;
    while (end < rest->length && ls_is_one_of(rest->data[end], "+-.0123456789eE")) end++;
    lockstep_text number = ls_text_slice(*rest, start, end);
    *rest = ls_text_slice(*rest, end, rest->length);
    return number;
}

static void index_numbers(document *self, cJSON *value, lockstep_text *rest) {
    if (cJSON_IsNumber(value)) {
        value->valueint = (int)self->numbers.count;
        *LIST_ADD(&self->numbers) = take_number(rest);
    }
    for (cJSON *child = value->child; child; child = child->next) index_numbers(self, child, rest);
}

static bool read_document(document *self, lockstep_text text) {
    self->root = json_parse_strictly(text);
    if (self->root) index_numbers(self, self->root, &text);
    return self->root != NULL;
}

bool same_value(lockstep_text a, lockstep_text b, const value_rules *rules, ls_arena *scratch) {
    walk self = {.rules = rules, .scratch = scratch};
    bool same = read_document(&self.documents[0], a) && read_document(&self.documents[1], b) &&
                same_tree(&self, self.documents[0].root, self.documents[1].root);
    for (size_t i = 0; i < LS_COUNT(self.documents); i++) {
        cJSON_Delete(self.documents[i].root);
        free(self.documents[i].numbers.items);
    }
    return same;
}
