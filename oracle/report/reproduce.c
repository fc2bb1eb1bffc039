#include "report/reproduce.h"

#include "base/file.h"
#include "model/engines.h"
#include "model/parties.h"
#include "report/text.h"
#include "sides/side.h"

// A longer case is reproduced from its file.
enum { MAX_INLINE_BYTES = 4096 };

// A recording has no answer to a case that was reduced. The engine stands in for its reference, as it did
// then; any other oracle must be live.
static const char *side_to_ask(const finding *found, int index, lockstep_text text, ls_arena *arena) {
    const char *name = found->names[index];
    if (ls_text_equal(text, found->original) && found->is_confirmed) return name;
    bool is_stored = strcmp(side_recorded_name(side_identity(name), arena), name) == 0;
    bool can_stand_in =
        is_reference_name(found->lang, side_identity(name)) && strcmp(found->names[!index], ENGINE_NAME) != 0;
    return is_stored && can_stand_in ? ENGINE_NAME : side_identity(name);
}

// The input file beside the findings.json at `source`, if it holds `text`.
static const char *input_file(const finding *found, const char *source, lockstep_text text, ls_arena *arena) {
    const char *path = arena_format(arena, "%.*s/%s%s", (int)(strrchr(source, '/') - source), source,
                                    found->id, found->lang->file_ending);
    ls_buffer present = harness_buffer();
    bool holds = ls_file_read(path, text.length, &present) && ls_text_equal(ls_buffer_text(&present), text);
    ls_buffer_free(&present);
    return holds ? strrchr(path, '/') + 1 : NULL;
}

// The nightly campaign reports a fuzz target's crash as a finding of `fuzz-NAME` against `expected`.
static const char *fuzz_command_of(const finding *found, const char *source, ls_arena *arena) {
    lockstep_text input = found->minimal.asked.input;
    const char *file = input.length > MAX_INLINE_BYTES ? input_file(found, source, input, arena) : NULL;
    ls_buffer out = harness_buffer();
    if (!file) {
        text_append_printf(&out, input);
        ls_buffer_format(&out, " >%s && ", file = found->id);
    }
    text_append_shell_word(&out,
                           ls_text_of(arena_format(arena, "build/sanitize/fuzz/%s", found->names[IMPL])));
    ls_buffer_format(&out, " %s", file);
    return arena_take(arena, &out).data;
}

static void append_impl(ls_buffer *out, const char *name) {
    ls_buffer_append_string(out, " --impl ");
    text_append_shell_word(out, ls_text_of(name));
}

// A recording may have voted on other inputs than the minimal one, so it is left out.
static void append_other_voters(ls_buffer *out, const finding *found) {
    for (size_t i = 0; i < found->votes.party_count; i++) {
        const party *next = &found->votes.parties[i];
        for (const char *const *name = next->names; name < next->names + next->count; name++)
            if (side_identity(*name) == *name && strcmp(*name, found->names[IMPL]) != 0 &&
                strcmp(*name, found->names[AGAINST]) != 0)
                append_impl(out, *name);
    }
}

const char *reproducing_command(const finding *found, const char *source, ls_arena *arena) {
    if (strcmp(found->names[AGAINST], EXPECTED_SIDE) == 0) return fuzz_command_of(found, source, arena);
    ls_buffer form = harness_buffer();
    corpus_append_case_file(found->lang, &found->minimal.asked, &form);
    lockstep_text text = ls_buffer_text(&form);
    const char *file = text.length > MAX_INLINE_BYTES ? input_file(found, source, text, arena) : NULL;
    bool is_piped = !file && !text_is_visible(text);

    ls_buffer out = harness_buffer();
    if (is_piped) text_append_printf(&out, text);
    ls_buffer_format(&out, "%slockstep run ", is_piped ? " | " : "");
    text_append_shell_word(&out, ls_text_of(language_argument_for(found->lang)));
    ls_buffer_format(&out, " %s", file ? file : is_piped ? "-" : "-e ");
    if (!file && !is_piped) text_append_shell_word(&out, text);
    for (int i = IMPL; i <= AGAINST; i++)
        if (strcmp(found->names[i], MAJORITY_SIDE) != 0)
            append_impl(&out, side_to_ask(found, i, text, arena));
    append_other_voters(&out, found);
    ls_buffer_free(&form);
    return arena_take(arena, &out).data;
}
