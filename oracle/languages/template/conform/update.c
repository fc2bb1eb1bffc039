#include "languages/template/conform/update.h"

#include "languages/template/conform/audit.h"
#include "languages/template/conform/contender.h"
#include "os/console.h"
#include "os/files.h"

static const struct {
    const char *kind, *file;
    check_kind run;
} kinds[] = {
    {"html", HTML_FILE, CHECK_RENDER},     {"error", ERROR_FILE, CHECK_RENDER},
    {"ast", AST_FILE, CHECK_PARSE},        {"tokens", TOKENS_FILE, CHECK_TOKENS},
    {"format", FORMAT_FILE, CHECK_INDENT},
};

const char *update_file_of_kind(const char *kind) {
    for (size_t i = 0; i < LS_COUNT(kinds); i++)
        if (strcmp(kinds[i].kind, kind) == 0) return kinds[i].file;
    return NULL;
}

static bool has_file(const suite_case *each, const char *name, ls_arena *arena) {
    return path_exists(arena_format(arena, "%s/%s", each->source, name));
}

// Whether a case is one whose file `name` an update writes.
static bool should_have(const suite_case *each, const char *name, check_kind run, ls_arena *arena) {
    if (each->kind != CASE_DIRECTORY || !each->files.input.data) return false;
    if (run == CHECK_RENDER)
        return !has_file(each, strcmp(name, HTML_FILE) == 0 ? ERROR_FILE : HTML_FILE, arena);
    if (run == CHECK_PARSE)
        return !each->expected[CHECK_RENDER] || audit_wants_ast(each->expected[CHECK_RENDER]);
    return has_file(each, AST_FILE, arena);
}

update_result update_case(side *source, suite_case *each, const char *name, ls_arena *arena) {
    size_t kind = 0;
    while (strcmp(kinds[kind].file, name) != 0) kind++;
    check_kind run = kinds[kind].run;
    if (!should_have(each, name, run, arena)) return UPDATE_UNCHANGED;

    // A malformed expected file is what an update mends. Any other fault would spoil the answers.
    if (each->fault && !ls_text_starts_with(ls_text_of(each->fault), LS_TEXT("expected."))) {
        problem("%s: %s is left as it is: %s", each->id, name, each->fault);
        return UPDATE_REFUSED;
    }

    answer answers[CHECK_COUNT];
    check_kind last = run == CHECK_INDENT ? CHECK_KEEP : run;
    bool is_right = true;
    for (check_kind next = run; next <= last; next++) {
        if (!contender_ask(source, each, next, arena, &answers[next])) return UPDATE_BROKE_OFF;
        is_right = is_right && each->expected[next] &&
                   !check_judge(next, each->expected[next], &answers[next], arena);
    }
    if (is_right) return UPDATE_UNCHANGED;

    lockstep_text text;
    if (strcmp(check_expected_file(run, answers, arena, &text), name) != 0 || !text.data) {
        // A new case has yet to show whether it renders, and whether it parses.
        bool is_undecided = !each->expected[CHECK_RENDER] && !each->expected[run] && run <= CHECK_PARSE;
        if (is_undecided && answers[run].status <= ANSWER_ERROR) return UPDATE_UNCHANGED;
        problem("%s: %s is left as it is: %s gave %s", each->id, name, check_name(run),
                check_describe(&answers[run], arena));
        return UPDATE_REFUSED;
    }
    return write_file(arena_format(arena, "%s/%s", each->source, name), text) ? UPDATE_WRITTEN
                                                                              : UPDATE_BROKE_OFF;
}
