#include "cli/lockstep/command.h"

#include "os/files.h"

#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
#include <stdlib.h>

enum { FIRST_FLAG_CODE = 256, HELP_COLUMN = 24, MAX_SECONDS = 10000000 };

bool usage_problem(const arguments *given, const char *format, ...) {
    ls_buffer text = harness_buffer();
    va_list values;
    va_start(values, format);
    ls_buffer_vformat(&text, format, values);
    va_end(values);
    problem("%s; see `lockstep %s --help`", ls_buffer_text(&text).data, given->of->name);
    ls_buffer_free(&text);
    return false;
}

static bool may_repeat(const flag *self) {
    return ls_text_ends_with(ls_text_of(self->value), LS_TEXT("..."));
}

static void append_flag_help(ls_buffer *out, const flag *shown) {
    size_t start = out->length;
    ls_buffer_append_string(out, "  ");
    if (shown->letter) ls_buffer_format(out, "-%c, ", shown->letter);
    lockstep_text value = ls_text_of(shown->value);
    if (may_repeat(shown)) value.length -= strlen("...");
    ls_buffer_format(out, "--%s %.*s", shown->name, LS_PRINTF_TEXT(value));
    size_t width = out->length - start;
    ls_buffer_append_repeated(out, ' ', width + 2 < HELP_COLUMN ? HELP_COLUMN - width : 2);
    ls_buffer_format(out, "%s\n", shown->help);
}

static int show_help(const command *self) {
    ls_buffer out = harness_buffer();
    ls_buffer_format(&out, "Usage: lockstep %s %s\n\n%s.\n\n", self->name, self->usage, self->summary);
    if (self->details) ls_buffer_format(&out, "%s\n", self->details);
    ls_buffer_append_string(&out, "Options:\n");
    for (const flag *next = self->flags; next && next->name; next++) append_flag_help(&out, next);
    append_flag_help(&out, &(flag){"help", NULL, "Show this help", 'h'});
    ls_buffer_append_string(&out, "\nExamples:\n");
    for (const char *line = self->examples; *line; line = strchr(line, '\n') + 1)
        ls_buffer_format(&out, "  %.*s\n", (int)strcspn(line, "\n"), line);
    return print(&out) ? EXIT_CLEAN : EXIT_SETUP;
}

// Keeps one use of a flag. False, having said why, if it cannot count.
static bool add_use(arguments *given, const flag *used, const char *value) {
    // An unset variable in a script must not become the root folder.
    if (used->value && !*value && strcmp(used->value, "TEXT") != 0)
        return usage_problem(given, "--%s needs a value", used->name);
    const char *earlier = flag_value(given, used->name, value);
    if (!may_repeat(used) && strcmp(earlier, value) != 0)
        return usage_problem(given, "--%s takes one value, but is given both '%s' and '%s'", used->name,
                             earlier, value);
    *LIST_ADD(&given->uses) = (flag_use){used, value};
    return true;
}

// Returns -1 to go on, or the exit status.
static int parse(arguments *given, int count, char **words) {
    const flag *flags = given->of->flags;
    size_t flag_count = 0;
    while (flags && flags[flag_count].name) flag_count++;
    struct option *options = ls_arena_zeroed(&given->arena, flag_count + 2, sizeof *options);
    const char *letters = ":h";
    for (size_t i = 0; i < flag_count; i++) {
        int code = flags[i].letter ? flags[i].letter : FIRST_FLAG_CODE + (int)i;
        options[i] =
            (struct option){flags[i].name, flags[i].value ? required_argument : no_argument, NULL, code};
        if (flags[i].letter)
            letters = arena_format(&given->arena, "%s%c%s", letters, code, flags[i].value ? ":" : "");
    }
    options[flag_count] = (struct option){"help", no_argument, NULL, 'h'};

    for (int code; (code = getopt_long(count, words, letters, options, NULL)) != -1;) {
        if (code == 'h') return show_help(given->of);
        if (code == ':' || code == '?') {
            const char *word = optopt > 0 && optopt < FIRST_FLAG_CODE && code == '?'
                                   ? arena_format(&given->arena, "-%c", optopt)
                                   : words[optind - 1];
            usage_problem(given, code == ':' ? "%s needs a value" : "there is no option %s", word);
            return EXIT_SETUP;
        }
        size_t index = 0;
        while (options[index].val != code) index++;
        if (!add_use(given, &flags[index], flags[index].value ? optarg : "")) return EXIT_SETUP;
    }
    given->words = words + optind;
    given->word_count = (size_t)(count - optind);
    return -1;
}

int command_main(const command *self, int count, char **words) {
    arguments given = {.of = self, .arena = harness_arena()};
    int status = parse(&given, count, words);
    if (status < 0) status = self->run(&given);
    if (status == EXIT_CLEAN && lapses_were_noted()) status = EXIT_FOUND;
    progress_clear();
    free(given.uses.items);
    ls_arena_free(&given.arena);
    return status;
}

const char *flag_value(const arguments *given, const char *name, const char *otherwise) {
    for (size_t i = given->uses.count; i-- > 0;)
        if (strcmp(given->uses.items[i].used->name, name) == 0) return given->uses.items[i].value;
    return otherwise;
}

const char *flag_path(arguments *given, const char *name, const char *otherwise) {
    const char *path = flag_value(given, name, otherwise);
    return !path || *path == '/'
               ? path
               : arena_format(&given->arena, "%s/%s", path_resolve(".", &given->arena), path);
}

const char *const *flag_values(arguments *given, const char *name) {
    const char **values = ls_arena_zeroed(&given->arena, given->uses.count + 1, sizeof *values);
    for (size_t i = 0, count = 0; i < given->uses.count; i++)
        if (strcmp(given->uses.items[i].used->name, name) == 0) values[count++] = given->uses.items[i].value;
    return values;
}

bool flag_count(const arguments *given, const char *name, uint64_t least, uint64_t most, uint64_t *out) {
    const char *text = flag_value(given, name, NULL);
    if (!text) return true;
    char *end = NULL;
    errno = 0;
    *out = strtoull(text, &end, 10);
    return (ls_is_digit(*text) && !*end && !errno && *out >= least && *out <= most) ||
           usage_problem(given, "--%s takes a whole number from %" PRIu64 " to %" PRIu64 ", not '%s'", name,
                         least, most, text);
}

bool flag_seconds(const arguments *given, const char *name, double *out) {
    const char *text = flag_value(given, name, NULL);
    if (!text) return true;
    char *end = NULL;
    *out = strtod(text, &end);
    return (!*end && *out > 0 && *out <= MAX_SECONDS) ||
           usage_problem(given, "--%s takes a number of seconds above 0 and up to %d, not '%s'", name,
                         MAX_SECONDS, text);
}

const language *language_of_word(const arguments *given, const char *word) {
    ls_buffer error = harness_buffer();
    const language *lang = language_find(word, &error);
    if (!lang && language_is_path(word)) problem("%s", ls_buffer_text(&error).data);
    if (!lang && !language_is_path(word)) usage_problem(given, "%s", ls_buffer_text(&error).data);
    ls_buffer_free(&error);
    return lang;
}

const language *language_argument(const arguments *given, size_t index) {
    return language_of_word(given, index < given->word_count ? given->words[index] : "");
}
