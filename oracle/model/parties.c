#include "model/parties.h"

bool answers_are_alike(const comparison *how, const request *asked, const answer *a, const answer *b,
                       ls_arena *scratch) {
    if (a->status > ANSWER_ERROR || b->status > ANSWER_ERROR) return a->status == b->status;
    return compare_answers(how, asked, a, b, scratch) == VERDICT_AGREED;
}

static bool has_no_value(const answer *given) {
    return ls_text_is(given->fields[FIELD_KIND], KIND_OF_NO_VALUE);
}

// Agreement need not carry over from one member to the next: numbers may be near, and a value may be unsaid.
static void add_voter(party_list *self, const comparison *how, const request *asked, const answer *answers,
                      size_t index, ls_arena *scratch) {
    voter_set *joined = NULL;
    for (voter_set *next = self->items; next < self->items + self->count; next++) {
        voter_set rest = *next;
        while (rest && answers_are_alike(how, asked, &answers[first_voter(rest)], &answers[index], scratch))
            rest &= rest - 1;
        if (!rest && (!joined || voter_count(*next) > voter_count(*joined))) joined = next;
    }
    if (!joined) *(joined = &self->items[self->count++]) = 0;
    *joined |= voter_at(index);
}

// One that only accepts the input, as a grammar does, goes last, so that it does not decide between values.
void parties_add(party_list *self, const comparison *how, const request *asked, const answer *answers,
                 voter_set voters, ls_arena *scratch) {
    for (int is_last = 0; is_last <= 1; is_last++) {
        for (voter_set rest = voters; rest; rest &= rest - 1) {
            const answer *next = &answers[first_voter(rest)];
            if (!answer_abstains(next) && has_no_value(next) == is_last)
                add_voter(self, how, asked, answers, first_voter(rest), scratch);
        }
    }
}

static const answer *answer_of(voter_set members, const answer *answers) {
    for (voter_set rest = members; rest; rest &= rest - 1)
        if (!has_no_value(&answers[first_voter(rest)])) return &answers[first_voter(rest)];
    return &answers[first_voter(members)];
}

answer majority_answer(const comparison *how, const request *asked, const answer *answers, size_t count,
                       ls_arena *scratch, size_t *votes) {
    party_list parties = {0};
    size_t voting = 0;
    size_t left_out = 0;
    parties_add(&parties, how, asked, answers, voter_at(count) - 1, scratch);
    for (size_t i = 0; i < count; i++) {
        voting += !answer_abstains(&answers[i]);
        left_out += answers[i].is_left_out;
    }
    voter_set largest = 0;
    for (size_t i = 0; i < parties.count; i++)
        if (answers[first_voter(parties.items[i])].status <= ANSWER_ERROR &&
            voter_count(parties.items[i]) > voter_count(largest))
            largest = parties.items[i];
    *votes = voter_count(largest);
    if (largest && voting > 1) return *answer_of(largest, answers);
    answer none = answer_saying(ANSWER_UNSUPPORTED, "too few implementations answered to make a majority");
    none.is_left_out = left_out + 1 >= count;
    return none;
}
