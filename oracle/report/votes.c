#include "report/votes.h"

#include "model/parties.h"
#include "model/text.h"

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

lockstep_text votes_brief_answer(const answer *given, size_t limit, ls_arena *arena) {
    lockstep_text whole = given->fields[FIELD_TEXT];
    if (given->status != ANSWER_OK || !whole.length) return ls_text_of(answer_status_name(given->status));
    if (whole.length > 1 && ls_text_ends_with(whole, LS_TEXT("\n"))) whole.length--;
    ls_buffer line = harness_buffer();
    for (size_t at = 0; at < whole.length && line.length <= limit; at++) {
        ls_buffer_append_byte(&line, whole.data[at] == '\n' ? ' ' : whole.data[at]);
        if (whole.data[at] == '\n')
            while (at + 1 < whole.length && whole.data[at + 1] == ' ') at++;
    }
    if (line.length > limit) {
        line.length = text_head(ls_buffer_text(&line), limit).length;
        ls_buffer_append_string(&line, "…");
    }
    return arena_take(arena, &line);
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
