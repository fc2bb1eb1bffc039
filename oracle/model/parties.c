#include "model/parties.h"

bool answers_are_alike(const comparison *how, const request *asked, const answer *a, const answer *b,
                       ls_arena *scratch) {
    if (a->status > ANSWER_ERROR || b->status > ANSWER_ERROR) return a->status == b->status;
    return compare_answers(how, asked, a, b, scratch) == VERDICT_AGREED;
}

// Agreement need not carry over from one member to the next: numbers may be near, and a value may be unsaid.
void parties_add(party_list *self, const comparison *how, const request *asked, const answer *answers,
                 size_t index, ls_arena *scratch) {
    if (answer_abstains(&answers[index])) return;
    size_t joined = 0;
    for (; joined < self->count; joined++) {
        voter_set rest = self->items[joined];
        while (rest && answers_are_alike(how, asked, &answers[first_voter(rest)], &answers[index], scratch))
            rest &= rest - 1;
        if (!rest) break;
    }
    if (joined == self->count) self->items[self->count++] = 0;
    self->items[joined] |= voter_at(index);
}

// One that only accepts the input, as a grammar does, speaks for its party if no member gives a value.
static const answer *answer_of(voter_set members, const answer *answers) {
    for (voter_set rest = members; rest; rest &= rest - 1)
        if (!ls_text_is(answers[first_voter(rest)].fields[FIELD_KIND], KIND_OF_NO_VALUE))
            return &answers[first_voter(rest)];
    return &answers[first_voter(members)];
}

answer majority_answer(const comparison *how, const request *asked, const answer *answers, size_t count,
                       ls_arena *scratch, size_t *votes) {
    party_list parties = {0};
    size_t voting = 0;
    size_t left_out = 0;
    for (size_t i = 0; i < count; i++) {
        parties_add(&parties, how, asked, answers, i, scratch);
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
