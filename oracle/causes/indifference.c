#include "causes/indifference.h"

#include "base/utf8.h"
#include "causes/repair.h"
#include "model/text.h"

enum { MAX_SHORTENINGS = 16, FILLING_BATCH = 6, LEAST_SUPPORT = 4, LEAST_MESSAGES = 4 };

const char *const assorted_characters[] = {"a", "B", "0", "_", "}", "z", "7", "[", "-",  "\"", "e", ".",
                                           ",", ":", "'", "*", "]", "{", "&", "!", "\\", "/",  NULL};

static bool ends_alike(const answer *a, const answer *b) {
    return a->status == b->status && ls_text_equal(a->fields[FIELD_STAGE], b->fields[FIELD_STAGE]);
}

// Only one after which the trusted side ends as before counts. Any other has merely broken the case.
static size_t add_filling(const probe *oracle, const observation *seen, observation *added,
                          observation *out[MAX_FILLINGS], size_t count) {
    for (size_t i = 0; i < count; i++)
        if (out[i] == added) return count;
    if (added == seen || count == MAX_FILLINGS ||
        (oracle->engine && !ends_alike(&added->forecast, &seen->forecast)))
        return count;
    out[count] = added;
    return count + 1;
}

// Other texts may all be wrong for a reason of their own, so the first are much like the one that is there.
static size_t list_fillings(probe *oracle, const observation *seen, size_t start, size_t end,
                            observation *out[MAX_FILLINGS]) {
    const request *asked = &seen->done.asked;
    size_t count = 0;
    for (size_t at = start, next = start; at < end && at < start + MAX_SHORTENINGS; at = next) {
        next += ls_utf8_decode(asked->input.data + at, end - at).length;
        if (next - at < end - start)
            count = add_filling(oracle, seen, probe_look_edited(oracle, asked, at, next, LS_TEXT("")), out,
                                count);
    }
    const char *const *lists[] = {assorted_characters, texts_for_repair(oracle->lang, NULL)};
    for (size_t i = 0; i < LS_COUNT(lists); i++)
        for (const char *const *text = lists[i]; *text; text++)
            count = add_filling(oracle, seen, probe_look_edited(oracle, asked, start, end, ls_text_of(*text)),
                                out, count);
    return count;
}

// A message that changes with the filling tells of the filling, and not of the fault.
static bool has_many_messages(observation *const *failed, size_t count) {
    size_t distinct = 0;
    for (size_t i = 0; i < count; i++) {
        size_t alike = 0;
        for (size_t k = i; k < count; k++) alike += failure_akin(&failed[i]->fails, &failed[k]->fails);
        distinct += alike == 1;
    }
    return distinct >= LEAST_MESSAGES;
}

// Leaves those that differ with the statuses of `seen`, and returns how many. 0 if the sides agree on any.
static size_t failing_fillings(probe *oracle, const observation *seen, size_t start, size_t end,
                               observation *fillings[MAX_FILLINGS]) {
    size_t count = list_fillings(oracle, seen, start, end, fillings);
    int trusted = oracle->live.trusted;
    size_t failed = 0;
    for (size_t i = 0; i < count; i++) {
        if (probe_is_spent(oracle)) return 0;
        size_t batch = oracle->is_costly ? 1 : count - i < FILLING_BATCH ? count - i : FILLING_BATCH;
        if (!fillings[i]->is_asked) probe_ask(oracle, fillings + i, batch);
        const trial *done = &fillings[i]->done;
        if (done->outcome == VERDICT_AGREED &&
            ends_alike(&done->answers[trusted], &seen->done.answers[trusted]))
            return 0;
        if (failure_same_statuses(&fillings[i]->fails, &seen->fails)) fillings[failed++] = fillings[i];
    }
    return failed;
}

size_t list_other_refusals(probe *oracle, const observation *seen, size_t start, size_t end,
                           observation *out[MAX_FILLINGS]) {
    if (seen->done.outcome != VERDICT_STATUS || end - start == seen->done.asked.input.length) return 0;
    size_t count = failing_fillings(oracle, seen, start, end, out);
    return has_many_messages(out, count) ? count : 0;
}

bool is_indifferent_place(probe *oracle, const observation *before, const observation *after) {
    lockstep_text old = before->done.asked.input;
    size_t start = 0;
    size_t end = 0;
    text_find_change(old, after->done.asked.input, &start, &end);
    if (end - start == old.length || ls_text_equal(old, after->done.asked.input)) return false;
    observation *fillings[MAX_FILLINGS];
    if (!failure_akin(&before->fails, &after->fails))
        return list_other_refusals(oracle, before, start, end, fillings) > 0;
    size_t akin = 0;
    for (size_t i = failing_fillings(oracle, before, start, end, fillings); i-- > 0;)
        akin += failure_akin(&fillings[i]->fails, &before->fails);
    return akin >= LEAST_SUPPORT;
}
