#include <lockstep/jsonnet_format.h>

#include <stdio.h>
#include <string.h>

int main(void) {
    const char *source = "{\"name\":\"web\", # served\nports:[80,443]}";
    lockstep_jsonnet_format_options options = {.indent = 4, .budget.max_bytes = 1 << 20};
    const lockstep_jsonnet_formatted *result =
        lockstep_jsonnet_format((lockstep_text){0}, (lockstep_text){source, strlen(source)}, &options);
    int failed = result->status != LOCKSTEP_JSONNET_FORMAT_OK;
    fputs(result->text.data, failed ? stderr : stdout);
    lockstep_jsonnet_formatted_free(result);
    return failed;
}
