// lockstep: finds the inputs on which two implementations of a language disagree.
#include "cli/lockstep/command.h"

#include <fcntl.h>
#include <unistd.h>

extern const command init_command;
extern const command check_command;
extern const command accept_command;
extern const command diff_command;
extern const command hunt_command;
extern const command nightly_command;
extern const command show_command;
extern const command reduce_command;
extern const command run_command;
extern const command add_command;
extern const command migrate_command;
extern const command record_command;
extern const command conform_command;
extern const command report_command;
extern const command export_command;
extern const command gen_command;
extern const command languages_command;
extern const command oracles_command;
extern const command serve_command;
extern const command fuzz_command;

static const command *const commands[] = {
    // clang-format off
    &init_command,
    &check_command,
    &accept_command,
    &diff_command,
    &hunt_command,
    &nightly_command,
    &show_command,
    &reduce_command,
    &run_command,
    &add_command,
    &migrate_command,
    &record_command,
    &conform_command,
    &report_command,
    &export_command,
    &gen_command,
    &languages_command,
    &oracles_command,
    &serve_command,
    &fuzz_command,
    // clang-format on
};

static int show_overview(void) {
    ls_buffer out = harness_buffer();
    ls_buffer_append_string(&out, "Usage: lockstep COMMAND [ARGUMENT...]\n\n"
                                  "Find the inputs on which two implementations of a language disagree.\n\n"
                                  "Commands:\n");
    for (size_t i = 0; i < LS_COUNT(commands); i++)
        ls_buffer_format(&out, "  %-10s %s\n", commands[i]->name, commands[i]->summary);
    ls_buffer_append_string(&out, "\nLanguages:\n ");
    for (const language *const *row = languages; *row; row++) ls_buffer_format(&out, " %s", (*row)->name);
    ls_buffer_append_string(&out,
                            "\n  Or your own: the path of a .abnf or a .grammar file, or of a folder.\n\n"
                            "Exit status:\n"
                            "  0  Nothing unexplained\n"
                            "  1  New findings, or known ones that are fixed\n"
                            "  2  A usage or set-up failure\n\n"
                            "Examples:\n"
                            "  lockstep init jsonnet './my-jsonnet {file}' && lockstep check\n"
                            "  lockstep diff expr --impl js\n"
                            "  lockstep diff --help\n");
    return print(&out) ? EXIT_CLEAN : EXIT_SETUP;
}

static int dispatch(int count, char **words) {
    for (size_t i = 0; i < LS_COUNT(commands); i++)
        if (strcmp(words[0], commands[i]->name) == 0) return command_main(commands[i], count, words);
    problem("there is no command '%s'; `lockstep --help` lists them", words[0]);
    return EXIT_SETUP;
}

// A closed standard stream's number would go to a pipe or a lock, which a child would then lose.
static void fill_standard_streams(void) {
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0) (void)open("/dev/null", O_RDONLY);
}

int main(int count, char **words) {
    fill_standard_streams();
    const char *name = count > 1 ? words[1] : "";
    if (count > 2 && strcmp(name, "help") == 0) return dispatch(2, (char *[]){words[2], "--help", NULL});
    if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0 || strcmp(name, "help") == 0)
        return show_overview();
    if (strcmp(name, "--version") == 0) {
        ls_buffer out = harness_buffer();
        ls_buffer_append_string(&out, "lockstep " LOCKSTEP_VERSION "\n");
        return print(&out) ? EXIT_CLEAN : EXIT_SETUP;
    }
    if (count > 1) return dispatch(count - 1, words + 1);
    show_overview();
    return EXIT_SETUP;
}
