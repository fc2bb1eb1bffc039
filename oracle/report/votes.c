#include "report/votes.h"

#include "model/parties.h"

const char *votes_members(const party *members, ls_arena *arena) {
    ls_buffer text = harness_buffer();
    for (size_t i = 0; i < members->count; i++)
        ls_buffer_format(&text, "%s%s", i ? ", " : "", members->names[i]);
    return arena_take(arena, &text).data;
}

const char *votes_parties(const finding *found, ls_arena *arena) {
    ls_buffer text = harness_buffer();
    for (size_t i = 0; i < found->votes.party_count; i++)
        ls_buffer_format(&text, "%s%s", i ? " | " : "", votes_members(&found->votes.parties[i], arena));
    return arena_take(arena, &text).data;
}

const char *votes_mark(const finding *found) {
    static const char *const marks[] = {[STANDING_ALONE] = "stands alone",
                                        [STANDING_SHARED] = "shared",
                                        [STANDING_TIED] = "tied",
                                        [STANDING_OUTVOTED] = "reference outvoted"};
    return marks[ballot_standing(&found->votes)];
}

const char *votes_remark(const finding *found, ls_arena *arena) {
    const char *trusted = found->names[found->trusted];
    standing stands = ballot_standing(&found->votes);
    if (stands == STANDING_OUTVOTED)
        return arena_format(arena, "%s is outvoted, so its answer may be the wrong one", trusted);
    if (stands != STANDING_TIED || strcmp(trusted, MAJORITY_SIDE) != 0) return NULL;
    return arena_format(arena, "there is no majority, so %s is followed, which was named first",
                        found->votes.parties->names[0]);
}
