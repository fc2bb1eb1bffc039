// lockstep run: one case, and each implementation's answer.
#include "cli/lockstep/sides.h"
#include "model/engines.h"
#include "os/clock.h"
#include "report/show.h"
#include "sides/adapters.h"

// The engine or else the grammar, and every installed adapter that has the language.
static const char *const *ready_names(const language *lang, ls_arena *arena) {
    const char *const *all = adapter_names(arena);
    size_t count = 0;
    while (all[count]) count++;
    const char **names = ls_arena_zeroed(arena, count + 2, sizeof *names);
    names[0] = lang->run ? ENGINE_NAME : GRAMMAR_SIDE;
    for (size_t kept = 1; *all; all++) {
        adapter declared;
        if (adapter_find(*all, arena, &declared) && declared.is_installed &&
            adapter_has_language(&declared, lang->name))
            names[kept++] = *all;
    }
    return names;
}

static bool ask(const char *name, const side_setup *setup, const request *asked, ls_arena *arena,
                answer *out) {
    side *opened = open_serving(name, setup);
    bool answered = opened && side_ask(opened, asked, arena, out);
    if (answered) *out = answer_copy(out, arena);
    side_close(opened);
    return answered;
}

static void append_json(ls_buffer *out, const language *lang, const request *asked, const char *const *names,
                        const answer *answers) {
    json_writer writer = {.out = out};
    json_open(&writer, NULL, '{');
    json_write_string(&writer, "lang", lang->name);
    request_write(asked, &writer);
    json_open(&writer, "answers", '{');
    for (size_t i = 0; names[i]; i++) answer_write(&answers[i], &writer, names[i]);
    json_close(&writer, '}');
    json_close(&writer, '}');
    ls_buffer_append_byte(out, '\n');
}

static int run(arguments *given) {
    const language *lang = language_argument(given, 0);
    pair_setup setup;
    request asked;
    if (!lang || !read_pair_setup(given, lang, &setup) || !read_case_argument(given, 1, &setup.side, &asked))
        return EXIT_SETUP;
    catch_interrupts();
    const char *const *names =
        flag_given(given, "impl") ? flag_values(given, "impl") : ready_names(lang, &given->arena);
    size_t count = 0;
    while (names[count]) count++;
    if (!count && !usage_problem(given, "%s has no engine, so name an --impl", lang->name)) return EXIT_SETUP;
    answer *answers = ls_arena_array(&given->arena, count, sizeof *answers);
    for (size_t i = 0; i < count; i++)
        if (!ask(names[i], &setup.side, &asked, &given->arena, &answers[i])) return EXIT_SETUP;

    ls_buffer out = harness_buffer();
    if (flag_given(given, "json")) {
        append_json(&out, lang, &asked, names, answers);
    } else {
        show_answers(&out, &asked, names, answers, count, true);
    }
    return print(&out) ? EXIT_CLEAN : EXIT_SETUP;
}

const command run_command = {
    .name = "run",
    .usage = "LANG (FILE | -e TEXT) [OPTION...]",
    .summary = "Show implementations' answers to one case, side by side",
    .details = "A FILE of - is stdin. Rows in which the answers differ are marked with *.\n",
    .examples = "lockstep run expr -e '1e15' --impl c --impl js\n",
    .flags = (const flag[]){{"text", "TEXT", "The case itself", 'e'},
                            {"impl", "X...",
                             "An implementation; may be repeated (c, and each installed adapter)", 0},
                            FLAGS_OF_SIDES,
                            FLAG_JSON,
                            {0}},
    .run = run,
};
