#include "report/change.h"

#include "os/console.h"
#include "report/text.h"

static const char *word_for(bool is_better, bool is_worse) {
    return is_better && is_worse ? "Better in part, and worse in part, than"
           : is_better           ? "Better than"
           : is_worse            ? "Worse than"
                                 : "The same as";
}

static void append_advice(ls_buffer *out, const char *folder, const char *flag, const char *effect) {
    ls_buffer_append_string(out, "`lockstep accept");
    if (folder) ls_buffer_append_byte(out, ' ');
    if (folder) text_append_shell_word(out, ls_text_of(folder));
    ls_buffer_format(out, "%s` %s.\n", flag, effect);
}

void show_change(ls_buffer *out, const results *shown, const char *folder) {
    size_t fresh = results_count(shown, FINDING_NEW);
    size_t fixed = results_count(shown, FINDING_FIXED);
    bool skips_too_many = false;
    for (size_t i = 0; i < shown->runs.count; i++)
        skips_too_many |= run_skips_too_many(&shown->runs.items[i]);
    if (skips_too_many)
        ls_buffer_append_string(
            out, "In a check, \"without\" leaves out what you lack, and \"max_skipped\" sets the share.\n");
    // A run that proves too little is not "the same".
    if (shown->was_interrupted || (!fresh && !fixed && results_exit_status(shown) != EXIT_CLEAN)) return;
    ls_buffer_format(out, "%s the baseline: %s new, %s fixed, %s as accepted.\n", word_for(fixed, fresh),
                     grouped(fresh).text, grouped(fixed).text,
                     grouped(results_count(shown, FINDING_KNOWN)).text);
    if (fixed) append_advice(out, folder, " --fixed", "takes what is fixed out of the baseline");
    if (fresh) append_advice(out, folder, "", "makes this run the baseline");
}

void show_change_of_build(ls_buffer *out, const results *shown) {
    tally total = {0};
    for (size_t i = 0; i < shown->runs.count; i++) tally_add(&total, &shown->runs.items[i].counts);
    bool is_worse = results_count(shown, FINDING_NEW) > 0;
    if (shown->was_interrupted || (!is_worse && results_exit_status(shown) != EXIT_CLEAN)) return;
    ls_buffer_format(out, "%s the earlier build: %s cases worse, %s better, %s the same.\n",
                     word_for(total.better, is_worse), grouped(total.differing).text,
                     grouped(total.better).text, grouped(total.agreed + total.relaxed).text);
}
