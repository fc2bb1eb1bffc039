#include "causes/vote.h"

#include "causes/shared.h"

// How many of a finding's inputs a recorded side votes on, in place of the minimal case that it lacks.
enum { MAX_WITNESSES = 3 };

// Every side's answer to one case. The side at index 0 is `against`, and the implementations follow.
typedef struct poll {
    request asked;
    voter_set answered;
    answer answers[];
} poll;

static size_t side_count(const vote *self) {
    return self->sides->count + 1;
}

static side *side_at(const vote *self, size_t index) {
    return index ? self->sides->pairs[index - 1].sides[IMPL] : self->sides->pairs[0].sides[AGAINST];
}

static poll *poll_of(vote *self, const request *asked) {
    poll *found = request_map_find(&self->polls, asked);
    if (found) return found;
    found = ls_arena_zeroed(&self->arena, 1, sizeof *found + side_count(self) * sizeof(answer));
    found->asked = request_copy(asked, &self->arena);
    for (size_t i = 0; i < side_count(self); i++) found->answers[i].status = ANSWER_UNRECORDED;
    request_map_add(&self->polls, &found->asked, found);
    return found;
}

// Asks those of `all` that have not answered yet. Returns whether all have.
static bool ask(vote *self, poll *next, voter_set all) {
    voter_set wanted = all & ~next->answered;
    for (voter_set rest = wanted; rest && !self->has_failed; rest &= rest - 1) {
        side *one = side_at(self, first_voter(rest));
        one->may_always_fail = true;
        side_set_quiet(one, true);
        side_send(one, &next->asked);
        side_flush(one);
    }
    for (; wanted && !self->has_failed; wanted &= wanted - 1) {
        size_t index = first_voter(wanted);
        self->has_failed = !side_receive(side_at(self, index), &self->arena, &next->answers[index]);
        if (!self->has_failed) next->answered |= voter_at(index);
    }
    return (next->answered & all) == all;
}

// One finding's vote, as it is counted.
typedef struct count {
    finding *found;
    size_t own; // its implementation's index
    comparison how;
    answer answers[MAX_VOTERS];
    party_list parties;
} count;

// Those that vote besides the finding's two sides. A recording and its live oracle have one vote.
static voter_set other_voters(const vote *self, const count *at) {
    bool is_lethal = kills_engine(&self->sides->pairs[at->own - 1], &at->found->minimal);
    voter_set others = 0;
    for (size_t i = 1; i < side_count(self); i++) {
        bool is_repeat = false;
        for (voter_set rest = others | voter_at(0) | voter_at(at->own); rest; rest &= rest - 1)
            is_repeat |= strcmp(side_at(self, first_voter(rest))->identity, side_at(self, i)->identity) == 0;
        if (!is_repeat && !(is_lethal && side_at(self, i)->is_engine)) others |= voter_at(i);
    }
    return others;
}

// A recording rarely holds a minimal case, but may hold inputs that show this finding and no other. Gives the
// answer of the finding's side that it agrees with on those, if there is one.
static answer answer_by_witnesses(vote *self, const count *at, size_t recorded, const witness *inputs) {
    size_t sides[2] = {at->own, 0};
    size_t agreed[2] = {0};
    size_t tried = 0;
    for (; inputs && tried < MAX_WITNESSES; inputs = inputs->next) {
        poll *seen = poll_of(self, &inputs->asked);
        if (!ask(self, seen, voter_at(recorded)) || answer_abstains(&seen->answers[recorded])) continue;
        if (!ask(self, seen, voter_at(0) | voter_at(at->own))) break;
        tried++;
        for (int i = IMPL; i <= AGAINST; i++)
            agreed[i] += answers_are_alike(&at->how, &seen->asked, &seen->answers[recorded],
                                           &seen->answers[sides[i]], &self->arena);
    }
    for (int i = IMPL; i <= AGAINST; i++)
        if (tried && agreed[i] == tried && !agreed[!i]) return at->found->minimal.answers[i];
    return (answer){.status = ANSWER_UNRECORDED};
}

static voter_set party_with(const party_list *parties, size_t index) {
    for (size_t i = 0; i < parties->count; i++)
        if (parties->items[i] & voter_at(index)) return parties->items[i];
    return 0;
}

// The majority is in the party that it follows, so as to mark that, but has no vote.
static voter_set real_members(const vote *self, voter_set members) {
    return side_at(self, 0)->is_majority ? members & ~voter_at(0) : members;
}

// Sides that crash or hang together outvote nobody.
static standing standing_of(const vote *self, const count *at) {
    bool trusts_impl = at->found->trusted == IMPL;
    voter_set trusted = party_with(&at->parties, trusts_impl ? at->own : 0);
    voter_set tested = party_with(&at->parties, trusts_impl ? 0 : at->own);
    size_t support = voter_count(real_members(self, trusted));
    size_t voting = 0;
    size_t rival = 0;
    for (const voter_set *next = at->parties.items; next < at->parties.items + at->parties.count; next++) {
        size_t size = voter_count(real_members(self, *next));
        voting += size;
        if (*next != trusted && at->answers[first_voter(*next)].status <= ANSWER_ERROR && size > rival)
            rival = size;
    }
    bool is_majority = side_at(self, 0)->is_majority;
    if (!trusted || !tested || (voting < 3 && !is_majority)) return STANDING_UNKNOWN;
    if (rival > support && !is_majority) return STANDING_OUTVOTED;
    if (rival >= support && (is_majority || rival > 1)) return STANDING_TIED;
    return voter_count(tested) == 1 ? STANDING_ALONE : STANDING_SHARED;
}

static void fill_ballot(const vote *self, const count *at, ls_arena *arena) {
    party *parties = ls_arena_array(arena, at->parties.count, sizeof *parties);
    size_t filled = 0;
    for (size_t size = side_count(self); size > 0; size--) {
        for (size_t i = 0; i < at->parties.count; i++) {
            voter_set members = real_members(self, at->parties.items[i]);
            if (voter_count(members) != size) continue;
            const char **names = ls_arena_array(arena, size, sizeof *names);
            parties[filled++] =
                (party){names, size, answer_copy(&at->answers[first_voter(at->parties.items[i])], arena)};
            for (; members; members &= members - 1)
                *names++ = arena_format(arena, "%s", side_at(self, first_voter(members))->name);
        }
    }
    at->found->votes = (ballot){parties, filled, standing_of(self, at), NULL, NULL};
}

static void count_votes(vote *self, count *at, const witness *inputs, ls_arena *arena) {
    const trial *minimal = &at->found->minimal;
    at->how = self->sides->pairs[at->own - 1].how;
    // An engine's messages are held to its reference's, which no other implementation's are.
    if (minimal->outcome != VERDICT_MESSAGE && at->how.level > COMPARE_VALUE) at->how.level = COMPARE_VALUE;
    voter_set others = other_voters(self, at);
    poll *seen = poll_of(self, &minimal->asked);
    if (!ask(self, seen, others)) return;

    // The finding's sides differ, and found the first two parties.
    at->answers[0] = minimal->answers[AGAINST];
    at->answers[at->own] = minimal->answers[IMPL];
    const size_t founders[] = {at->found->trusted == IMPL ? at->own : 0,
                               at->found->trusted == IMPL ? 0 : at->own};
    for (size_t i = 0; i < LS_COUNT(founders); i++)
        if (!answer_abstains(&at->answers[founders[i]]))
            at->parties.items[at->parties.count++] = voter_at(founders[i]);
    for (voter_set rest = others; rest; rest &= rest - 1) {
        size_t index = first_voter(rest);
        at->how.is_text_only |= side_at(self, index)->is_text_only;
        at->answers[index] = seen->answers[index].status == ANSWER_UNRECORDED
                                 ? answer_by_witnesses(self, at, index, inputs)
                                 : seen->answers[index];
    }
    parties_add(&at->parties, &at->how, &minimal->asked, at->answers, others, &self->arena);
    fill_ballot(self, at, arena);
}

static size_t index_of_impl(const vote *self, const finding *found) {
    for (size_t i = 1; i < side_count(self); i++)
        if (strcmp(side_at(self, i)->name, found->names[IMPL]) == 0) return i;
    return 0;
}

void vote_on(vote *self, finding_list *findings) {
    ls_arena scratch = harness_arena();
    const witness *const *inputs = find_witnesses(findings, &scratch);
    for (size_t i = 0; i < findings->count; i++) {
        count at = {&findings->items[i], .own = index_of_impl(self, &findings->items[i])};
        if (at.own && at.found->state != FINDING_FIXED && !finding_is_lapse(at.found))
            count_votes(self, &at, inputs[i], &findings->arena);
    }
    link_shared_causes(findings, inputs);
    ls_arena_free(&scratch);
}

trial vote_trial(vote *self, const finding *found, size_t index) {
    trial made = {found->minimal.asked,
                  {poll_of(self, &found->minimal.asked)->answers[index + 1], found->minimal.answers[AGAINST]},
                  .is_answered = {true, true},
                  .outcome = VERDICT_SKIPPED};
    if (made.answers[IMPL].status != ANSWER_UNRECORDED)
        pair_judge(&self->sides->pairs[index], &made, &self->arena);
    return made;
}

void vote_close(vote *self) {
    request_map_free(&self->polls);
    ls_arena_free(&self->arena);
}
