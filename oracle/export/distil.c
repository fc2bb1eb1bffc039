#include "export/distil.h"

#include "model/engines.h"
#include "model/request_map.h"
#include "os/clock.h"
#include "os/console.h"
#include "os/files.h"
#include "os/process.h"
#include "store/paths.h"
#include "store/recording.h"

#include <stdlib.h>

static bool run_distiller(const char *const *command, size_t case_count, uint64_t *edges, ls_arena *arena) {
    if (!path_exists(command[0]))
        return problem(
            "there is no %s; --distil needs a Lockstep that was built with clang and libFuzzer at hand",
            command[0]);
    process child;
    // The engines seed their hash tables from addresses, which would make each choice a different one.
    if (!process_start_repeatably(&child, &(process_setup){.arguments = command}))
        return file_problem("run", command[0]);
    ls_buffer out = harness_buffer();
    ls_buffer log = harness_buffer();
    while (!interrupted() && !process_wait(&child, 0.2, &log))
        progress("distilling %s cases", grouped(case_count).text);
    process_read(&child.output, &out);
    int status = process_stop(&child, 0, &log);
    *edges = strtoull(arena_take(arena, &out).data, NULL, 10);
    if (status != 0 && !interrupted()) {
        problem("the distiller failed (%s)", process_describe(status, arena));
        note_log(ls_buffer_text(&log));
    }
    ls_buffer_free(&log);
    return status == 0;
}

static void keep_only(corpus *cases, corpus *chosen) {
    request_map wanted = {0};
    for (corpus_case *next = chosen->cases.items; next < LIST_END(&chosen->cases); next++)
        request_map_add(&wanted, &next->asked, next);
    size_t kept = 0;
    for (size_t i = 0; i < cases->cases.count; i++)
        if (request_map_find(&wanted, &cases->cases.items[i].asked))
            cases->cases.items[kept++] = cases->cases.items[i];
    cases->cases.count = kept;
    request_map_free(&wanted);
}

bool distil(corpus *cases, size_t room, uint64_t *edges) {
    corpus chosen = corpus_make(cases->lang, cases->context);
    ls_arena *arena = &cases->arena;
    const char *folder = path_make_temporary(arena);
    if (!folder) return false;
    const char *oracle = cases->cases.items[0].oracle;
    const char *engine = engine_following(cases->lang, oracle);
    const char *from = arena_format(arena, "%s/all.jsonl", folder);
    const char *to = arena_format(arena, "%s/chosen.jsonl", folder);
    const char *command[] = {arena_format(arena, "%s/lockstep-distiller", path_of_hunters(arena)),
                             language_argument_for(cases->lang),
                             engine ? engine : ENGINE_NAME,
                             arena_format(arena, "%zu", room),
                             from,
                             to,
                             NULL};
    bool is_done = recording_write(from, &(recording_header){.oracle = oracle}, cases) &&
                   run_distiller(command, cases->cases.count, edges, arena) &&
                   recording_read(to, &chosen, NULL);
    if (is_done) keep_only(cases, &chosen);
    corpus_free(&chosen);
    return is_done;
}
