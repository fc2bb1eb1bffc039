#include <lockstep/expr.h>

#include <stdio.h>
#include <string.h>

int main(void) {
    const char *json = "{\"ref\": \"refs/tags/v1.2\"}";
    const char *source = "startsWith(github.ref, 'REFS/TAGS/') && format('release {0}', 1e15)";

    lockstep_arena *arena = lockstep_arena_new(NULL, NULL);
    lockstep_expr_context *context = lockstep_expr_context_new(NULL);
    lockstep_expr_engine *engine = lockstep_expr_engine_new(NULL);
    lockstep_value github;
    bool ok = arena && context && engine &&
              lockstep_fromjson(arena, json, strlen(json), NULL, &github, NULL) == LOCKSTEP_FROMJSON_OK &&
              lockstep_expr_context_set_value(context, "github", github);

    if (ok) {
        lockstep_value value;
        lockstep_text text;
        ok = lockstep_expr_run(engine, context, source, strlen(source), &value) == LOCKSTEP_EXPR_OK &&
             lockstep_expr_to_string(engine, value, &text) == LOCKSTEP_EXPR_OK;
        if (!ok) text = lockstep_expr_engine_error(engine)->message;
        printf("%.*s\n", (int)text.length, text.data);
    }

    lockstep_expr_engine_free(engine);
    lockstep_expr_context_free(context);
    lockstep_arena_free(arena);
    return ok ? 0 : 1;
}
