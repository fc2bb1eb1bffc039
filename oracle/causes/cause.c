#include "causes/cause.h"

#include "causes/symptom.h"
#include "model/digest.h"

#include <inttypes.h>

enum { LONG_REJECTED_BYTES = 70, LONG_BYTES = 200 };

// The answer of a side that rejects the case and says why; or NULL.
static const answer *worded_error(const trial *done) {
    const answer *failed = &done->answers[done->answers[IMPL].status == ANSWER_ERROR ? IMPL : AGAINST];
    bool has_words = failed->fields[FIELD_MESSAGE].length || failed->fields[FIELD_CODE].length;
    return failed->status == ANSWER_ERROR && has_words && done->outcome <= VERDICT_STATUS ? failed : NULL;
}

bool is_at_limit(const trial *minimal) {
    return request_size(&minimal->asked) > (worded_error(minimal) ? LONG_REJECTED_BYTES : LONG_BYTES);
}

// An error's words already say much, and an odd character more than the operator that it was put to. A
// function that crashes does so however its argument was spelt. An op calls none, so there the words are all.
static unsigned telling_kinds(const trial *minimal, const traits *found) {
    if (minimal->outcome == VERDICT_CRASH && minimal->asked.op.length) return 0;
    if (minimal->outcome == VERDICT_CRASH && (found->kinds & TRAIT_CALL)) return TRAIT_CALL;
    const answer *failed = worded_error(minimal);
    if (failed) return ls_text_is(failed->fields[FIELD_STAGE], "parse") ? TRAIT_COMPLAINT : TRAIT_CALL;
    return TRAIT_CALL | (found->kinds & TRAIT_ODDITY ? TRAIT_ODDITY : TRAIT_SYNTAX);
}

static lockstep_text json_of(const answer *given) {
    return given->fields[given->fields[FIELD_JSON].data ? FIELD_JSON : FIELD_TEXT];
}

static size_t count_separators(lockstep_text json) {
    size_t count = 0;
    for (size_t i = 0; i < json.length; i++) count += json.data[i] == ':' || json.data[i] == ',';
    return count;
}

// In a minimal array or object the values are only placeholders, so how they differ is chance.
static const char *refined_difference(const pair *sides, const trial *minimal) {
    difference kind = difference_of(sides, minimal);
    lockstep_text ours = json_of(&minimal->answers[sides->trusted]);
    bool is_container = ours.length && (*ours.data == '[' || *ours.data == '{');
    if (!is_container || kind == DIFFERENT_ORDER || kind >= DIFFERENT_FIELD) return difference_name(kind);
    return count_separators(ours) == count_separators(json_of(&minimal->answers[!sides->trusted]))
               ? "member"
               : "members";
}

const char *cause_id(const pair *sides, const trial *minimal, const traits *found, bool has_inner_error,
                     ls_arena *arena) {
    ls_buffer key = harness_buffer();
    ls_buffer_format(&key, "%.*s|", LS_PRINTF_TEXT(minimal->asked.op));
    if (has_inner_error) {
        ls_buffer_format(&key, "inner error|%s", answer_status_name(minimal->answers[sides->trusted].status));
    } else if (minimal->outcome == VERDICT_FLAKY) {
        // Which answers were met is chance.
        ls_buffer_append_string(&key, verdict_name(minimal->outcome));
        traits_append(found, TRAIT_CALL, &key);
    } else {
        append_outcomes(&key, sides, minimal);
        ls_buffer_format(&key, "|%s", refined_difference(sides, minimal));
        if (is_at_limit(minimal)) {
            ls_buffer_append_string(&key, " (long)");
        } else {
            traits_append(found, telling_kinds(minimal, found), &key);
        }
    }
    const char *id =
        arena_format(arena, "%s-%06" PRIx64, sides->how.lang->name, digest_text(ls_buffer_text(&key)) >> 40);
    ls_buffer_free(&key);
    return id;
}

cause_mark cause_mark_of(trait_reader *reader, const pair *sides, const trial *done, traits *scratch) {
    traits_read(reader, done, scratch);
    return (cause_mark){symptom_hash(sides, done), traits_sketch(scratch, TRAIT_ALL), is_at_limit(done)};
}

const cause_mark *cause_marks_guess(const cause_marks *self, cause_mark mark) {
    const cause_mark *best = NULL;
    for (const cause_mark *cause = self->items; cause < LIST_END(self); cause++)
        if (cause->symptom == mark.symptom && (cause->traits & ~mark.traits) == 0 &&
            mark.is_long >= cause->is_long && (!best || cause->is_long))
            best = cause;
    return best;
}
