#include "campaign/corpora.h"

#include "base/file.h"
#include "base/nettle_digest.h"
#include "export/distil.h"
#include "hunt/inputs.h"
#include "os/console.h"
#include "os/files.h"
#include "store/results.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

// A hunt sends all of its corpus to the sides first, so that must stay a small part of a night's work.
enum { MAX_HUNT_INPUTS = 4000, MAX_PRUNING_SECONDS = 3600 };

static void add_inputs(const char *folder, word_list *into, ls_arena *arena) {
    for (const char *const *name = path_list(folder, arena); name && *name; name++) {
        if (**name == '.') continue;
        const char *path = arena_format(arena, "%s/%s", folder, *name);
        if (path_is_folder(path)) {
            add_inputs(path, into, arena);
        } else {
            *LIST_ADD(into) = path;
        }
    }
}

const char *const *inputs_in(const char *folder, ls_arena *arena) {
    word_list paths = {0};
    add_inputs(folder, &paths, arena);
    return words_finish(&paths, arena);
}

size_t paths_count(const char *const *paths) {
    size_t count = 0;
    while (paths[count]) count++;
    return count;
}

typedef struct sized_path {
    off_t size;
    const char *path;
} sized_path;

static int compare_sizes(const void *left, const void *right) {
    const sized_path *a = left;
    const sized_path *b = right;
    return a->size == b->size ? strcmp(a->path, b->path) : a->size > b->size ? 1 : -1;
}

const char *const *paths_by_size(const char *const *paths, ls_arena *arena) {
    size_t count = paths_count(paths);
    sized_path *all = ls_arena_array(arena, count + 1, sizeof *all);
    for (size_t i = 0; i < count; i++) {
        struct stat file;
        all[i] = (sized_path){stat(paths[i], &file) == 0 ? file.st_size : 0, paths[i]};
    }
    qsort(all, count, sizeof *all, compare_sizes);
    word_list sorted = {0};
    for (size_t i = 0; i < count; i++) *LIST_ADD(&sorted) = all[i].path;
    return words_finish(&sorted, arena);
}

const char *corpus_path_of(const char *folder, lockstep_text input, ls_arena *arena) {
    uint8_t digest[SHA1_DIGEST_SIZE];
    ls_nettle_digest(&nettle_sha1, input, digest);
    ls_buffer path = harness_buffer();
    ls_buffer_format(&path, "%s/", folder);
    for (size_t i = 0; i < sizeof digest; i++) ls_buffer_format(&path, "%02x", digest[i]);
    return arena_take(arena, &path).data;
}

bool corpus_take_in(const char *folder, const char *const *paths) {
    ls_arena arena = harness_arena();
    bool is_well = ls_file_make_parents(arena_format(&arena, "%s/", folder)) || file_problem("make", folder);
    for (; *paths && is_well; paths++, ls_arena_reset(&arena)) {
        lockstep_text input;
        is_well = read_file(*paths, &arena, &input);
        if (!input.length || input.length > DEFAULT_MAX_INPUT_LENGTH) continue;
        const char *copy = corpus_path_of(folder, input, &arena);
        is_well = path_exists(copy) || write_file(copy, input);
    }
    ls_arena_free(&arena);
    return is_well;
}

static const char *keep_merged(const char *folder, const char *merged, ls_arena *arena) {
    const char *const *kept = inputs_in(merged, arena);
    if (!*kept) return "none of its inputs could be run";
    if (!corpus_take_in(folder, kept)) return "it cannot be written";
    for (const char *const *path = inputs_in(folder, arena); *path; path++)
        if (!path_exists(arena_format(arena, "%s%s", merged, strrchr(*path, '/')))) unlink(*path);
    return NULL;
}

const char *corpus_prune_for_target(const char *folder, const target *of, ls_arena *arena) {
    const char *fault = target_lack(of, BUILT_FOR_COVERAGE, arena);
    if (fault) return fault;
    const char *work = path_make_temporary(arena);
    const char *merged = work ? arena_format(arena, "%s/merged", work) : NULL;
    if (!work || !corpus_take_in(merged, (const char *const[]){NULL}) ||
        !corpus_take_in(folder, inputs_in(path_shipped(of->lang, "seeds", arena), arena)))
        return "it cannot be written";
    const char *longest = arena_format(arena, "-max_len=%d", DEFAULT_MAX_INPUT_LENGTH);
    child_result ran = target_run_in(target_program(of, BUILT_FOR_COVERAGE, arena), work,
                                     WORDS("-merge=1", longest, "merged", folder), "LLVM_PROFILE_FILE=unused",
                                     MAX_PRUNING_SECONDS, arena);
    fault = ran.status ? child_last_words(&ran, arena) : keep_merged(folder, merged, arena);
    path_remove(work);
    return fault;
}

const char *corpus_prune_for_hunt(const char *folder, const language *lang, const char *op, ls_arena *arena) {
    const char *const *paths = inputs_in(folder, arena);
    if (paths_count(paths) <= MAX_HUNT_INPUTS) return NULL;
    // Only coverage counts here, so every case is given the same answer.
    static const answer any = {.status = ANSWER_OK};
    corpus cases = corpus_make(lang, LS_TEXT(""));
    bool is_well = corpus_context(lang, &cases.arena, &cases.context);
    for (const char *const *path = paths; *path && is_well; path++) {
        lockstep_text text;
        is_well = read_file(*path, &cases.arena, &text);
        request asked = request_from_text(text, &cases.arena);
        asked.op = ls_text_of(op);
        *LIST_ADD(&cases.cases) = (corpus_case){asked, &any, EXPECTED_SIDE, *path, .line = 0};
    }
    corpus_drop_repeats(&cases);
    uint64_t edges = 0;
    is_well = is_well && distil(&cases, MAX_HUNT_INPUTS / 2, &edges);
    ls_table kept = {0};
    for (size_t i = 0; i < cases.cases.count; i++) names_add(&kept, cases.cases.items[i].file, arena);
    for (const char *const *path = paths; *path && is_well; path++)
        if (!ls_table_find(&kept, ls_text_of(*path))) unlink(*path);
    corpus_free(&cases);
    return is_well ? NULL : "it could not be distilled";
}
