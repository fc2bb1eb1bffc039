#include <lockstep/jsonnet_lint.h>

#include <stdio.h>
#include <string.h>

int main(void) {
    const char *source = "local port = 80, web = { name: 'web' };\nweb.nmae";
    lockstep_jsonnet_lint_file file = {.source = {source, strlen(source)}};
    const lockstep_jsonnet_linted *result = lockstep_jsonnet_lint(&file, 1, NULL);
    for (size_t i = 0; i < result->problem_count; i++)
        printf("line %zu: %s\n", result->problems[i].range.line, result->problems[i].message.data);
    int stopped = result->stop != LOCKSTEP_STOP_NONE;
    lockstep_jsonnet_linted_free(result);
    return stopped;
}
