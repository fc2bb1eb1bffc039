// usage: time-jsonnet [-s FRAMES] [-J FOLDER]... FILE
// Each round makes a new evaluator, and reads and parses its files anew.
#include "timer.h"

#include <lockstep/jsonnet.h>
#include <malloc.h>
#include <stdlib.h>

static void evaluate(void *context, bool prints) {
    char **arguments = context;
    lockstep_jsonnet_files *files = lockstep_jsonnet_files_new(NULL, NULL);
    timer_require(files, "making the importer");
    lockstep_jsonnet_options options = {.importer = lockstep_jsonnet_files_importer(files)};
    for (; arguments[1] && arguments[2]; arguments += 2) {
        if (strcmp(arguments[0], "-s") == 0) {
            options.max_stack = strtoul(arguments[1], NULL, 10);
        } else {
            timer_require(lockstep_jsonnet_files_add_library(files, ls_text_of(arguments[1])), arguments[1]);
        }
    }
    lockstep_jsonnet *jsonnet = lockstep_jsonnet_new(&options);
    timer_require(jsonnet, "making the evaluator");
    const lockstep_jsonnet_result *result =
        lockstep_jsonnet_evaluate_file(jsonnet, ls_text_of(arguments[0]), LOCKSTEP_JSONNET_JSON);
    timer_require(result->status == LOCKSTEP_JSONNET_OK, result->report.data);
    if (prints) fwrite(result->text.data, 1, result->text.length, stdout);
    lockstep_jsonnet_delete(jsonnet);
    lockstep_jsonnet_files_delete(files);
}

int main(int argc, char **argv) {
    timer_require(argc > 1, "an argument is missing");
    // A warm JVM keeps its heap from one round to the next, and so does this process.
    mallopt(M_TRIM_THRESHOLD, -1);
    mallopt(M_MMAP_MAX, 0);
    timer_run(evaluate, (void *)(argv + 1));
    return 0;
}
