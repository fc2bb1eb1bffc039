// usage: lockstep-distiller LANG ENGINE ROOM FROM TO
// A part of `lockstep export --distil` (export/distil.h). It runs the cases of the recording FROM on the
// instrumented engine, or on the grammar's parser, writes those that it chooses to TO, and prints how many
// edges they reach.
#include "distiller/cover.h"
#include "model/engines.h"
#include "os/console.h"
#include "store/recording.h"
#include "store/results.h"

#include <stdlib.h>

enum { LANG_WORD = 1, ENGINE_WORD, ROOM_WORD, FROM_WORD, TO_WORD, WORD_COUNT };

static int compare_cases(const void *a, const void *b) {
    return request_compare(&((const corpus_case *)a)->asked, &((const corpus_case *)b)->asked);
}

static void offer_all(const corpus *cases, void *engine, inputs *parser, cover *into) {
    ls_arena arena = harness_arena();
    for (size_t i = 0; i < cases->cases.count; i++) {
        const corpus_case *next = &cases->cases.items[i];
        coverage_map map = features_begin();
        if (engine) cases->lang->run(engine, &next->asked, &arena);
        if (parser) inputs_cover(parser, next->asked.input, &arena, map);
        cover_offer(into, i, features_end(next->recorded->status != ANSWER_OK));
        ls_arena_reset(&arena);
    }
    ls_arena_free(&arena);
}

// Small cases are preferred: they are easier to read when they fail.
static bool measure(corpus *cases, bool is_next, cover *into) {
    const language *lang = cases->lang;
    qsort(cases->cases.items, cases->cases.count, sizeof(corpus_case), compare_cases);
    ls_buffer error = harness_buffer();
    void *engine =
        lang->run ? language_open(lang, (engine_setup){.next = is_next, .context = cases->context}) : NULL;
    inputs *parser = lang->run ? NULL : inputs_new(&(inputs_setup){.language = lang}, &error);
    bool is_open = engine || parser ||
                   problem("%s", error.length ? ls_buffer_text(&error).data : "the context is not usable");
    if (is_open) offer_all(cases, engine, parser, into);
    if (engine) lang->close(engine);
    if (parser) inputs_delete(parser);
    ls_buffer_free(&error);
    return is_open;
}

static bool distil(corpus *cases, char **words) {
    recording_header header;
    corpus kept = corpus_make(cases->lang, cases->context);
    cover choice = cover_make();
    bool is_done = recording_read(words[FROM_WORD], cases, &header) &&
                   measure(cases, strcmp(words[ENGINE_WORD], NEXT_ENGINE_NAME) == 0, &choice);
    cover_choose(&choice, strtoull(words[ROOM_WORD], NULL, 10));
    for (size_t i = 0; i < choice.chosen.count; i++)
        *LIST_ADD(&kept.cases) = cases->cases.items[choice.chosen.items[i]];
    ls_buffer out = harness_buffer();
    ls_buffer_format(&out, "%zu\n", choice.edges);
    is_done = print(&out) && is_done && recording_write(words[TO_WORD], &header, &kept);
    cover_free(&choice);
    corpus_free(&kept);
    return is_done;
}

int main(int count, char **words) {
    if (count != WORD_COUNT) {
        problem("this program is a part of `lockstep export`, which starts it");
        return EXIT_SETUP;
    }
    ls_buffer error = harness_buffer();
    corpus cases = corpus_make(language_find(words[LANG_WORD], &error), LS_TEXT(""));
    bool is_done = (cases.lang || problem("%s", ls_buffer_text(&error).data)) &&
                   corpus_context(cases.lang, &cases.arena, &cases.context) && distil(&cases, words);
    corpus_free(&cases);
    ls_buffer_free(&error);
    return is_done ? EXIT_CLEAN : EXIT_SETUP;
}
