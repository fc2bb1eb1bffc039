#include "hunt/seeds.h"

#include "hunt/inputs.h"
#include "model/digest.h"
#include "os/console.h"
#include "os/files.h"

#include <inttypes.h>

enum { MAX_SEEDS = 5000 };

// A fuzzer would read only the start of a longer case.
bool seeds_plant(const corpus *seeds, const char *folder) {
    ls_buffer text = harness_buffer();
    ls_arena arena = harness_arena();
    bool planted = true;
    size_t too_long = 0;
    for (size_t i = 0; i < seeds->cases.count && planted; i += seeds->cases.count / MAX_SEEDS + 1) {
        request bare = seeds->cases.items[i].asked;
        bare.op.length = 0;
        ls_buffer_clear(&text);
        request_append_text(&bare, &text);
        if (text.length > DEFAULT_MAX_INPUT_LENGTH) {
            too_long++;
            continue;
        }
        const char *path =
            arena_format(&arena, "%s/seed-%016" PRIx64, folder, digest_text(ls_buffer_text(&text)));
        planted = path_exists(path) || write_file(path, ls_buffer_text(&text));
    }
    if (too_long && seeds->has_project)
        note("a hunt leaves out the %s cases of over %s bytes; `lockstep diff` compares them",
             grouped(too_long).text, grouped(DEFAULT_MAX_INPUT_LENGTH).text);
    ls_arena_free(&arena);
    ls_buffer_free(&text);
    return planted;
}
