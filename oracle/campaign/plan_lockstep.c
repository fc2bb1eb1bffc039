// The jobs of Lockstep's own campaign. They follow from the languages, the fuzz targets, the installed
// oracles and the recordings, so a new one of any needs no change here.
#include "campaign/plan.h"
#include "campaign/target.h"
#include "model/engines.h"
#include "os/files.h"
#include "sides/adapters.h"
#include "sides/side.h"
#include "store/paths.h"
#include "store/recording.h"

static const char *job_name(const char *kind, const language *lang, const char *op, const char *oracle,
                            ls_arena *arena) {
    return arena_format(arena, "%s-%s-%s%s%s", kind, lang->name, op ? op : "", op ? "-" : "", oracle);
}

static job *add_job(plan *self, job_kind kind, const char *name, const language *lang, const char *op,
                    const char *const *flags) {
    word_list words = {0};
    words_add(&words, WORDS(kind == JOB_HUNT ? "hunt" : "diff", lang->name));
    if (op) words_add(&words, WORDS("--op", op));
    words_add(&words, flags);
    job *added = LIST_ADD(&self->jobs);
    *added = (job){name, kind, lang, op, .arguments = words_finish(&words, &self->arena)};
    return added;
}

static const char *recording_of(const language *lang, const char *op, const char *oracle, ls_arena *arena) {
    const char *path = path_shipped(lang, recording_name(oracle, ls_text_of(op), arena), arena);
    return path_exists(path) ? path : NULL;
}

// One that fails here fails its job for the default op, where that is reported.
static bool answers_op(const char *oracle, const language *lang, const char *op, ls_arena *arena) {
    side_setup setup = {lang, .op = op, .timeout = SIDE_DEFAULT_TIMEOUT, .jobs = 1};
    side *asked = corpus_context(lang, arena, &setup.context) ? side_open(oracle, &setup) : NULL;
    answer given;
    bool has_answered =
        asked && !asked->lacks_language &&
        side_ask(asked, &(request){.input = LS_TEXT("1"), .op = ls_text_of(op)}, arena, &given);
    side_close(asked);
    return has_answered ? given.status != ANSWER_UNSUPPORTED : !op;
}

static void add_oracle_jobs(plan *self, const char *build, const language *lang, const char *op,
                            const char *oracle) {
    ls_arena *arena = &self->arena;
    const char *hunt = job_name("hunt", lang, op, oracle, arena);
    const char *drift = job_name("drift", lang, op, oracle, arena);
    bool is_wanted = patterns_choose(self->only, hunt) || patterns_choose(self->only, drift);
    if (is_wanted && !answers_op(oracle, lang, op, arena)) return;

    const char *engine = engine_following(lang, oracle);
    job *hunting =
        add_job(self, JOB_HUNT, hunt, lang, op,
                WORDS("--impl", engine ? engine : oracle, "--against", engine ? oracle : ENGINE_NAME));
    // An op without a target of its own shares the language's corpus.
    const char *own = op ? arena_format(arena, "%s_%s", lang->name, op) : lang->name;
    target unused;
    hunting->corpus =
        target_find(own, build, &unused) || !target_find(lang->name, build, &unused) ? own : lang->name;

    if (recording_of(lang, op, oracle, arena))
        add_job(
            self, JOB_DIFF, drift, lang, op,
            WORDS("--impl", oracle, "--against", side_recorded_name(oracle, arena), "--compare", "message"));
}

static bool add_language_jobs(plan *self, const char *build, const language *lang) {
    ls_arena *arena = &self->arena;
    int references = 0;
    for (const char *const *name = adapter_names(arena); *name; name++) {
        adapter oracle;
        if (!adapter_find(*name, arena, &oracle)) return false;
        if (!oracle.is_installed || !adapter_has_language(&oracle, lang->name)) continue;
        references += engine_following(lang, *name) != NULL;
        add_oracle_jobs(self, build, lang, NULL, *name);
        for (const char *const *op = lang->ops; op && *op; op++)
            add_oracle_jobs(self, build, lang, *op, *name);
    }
    const char *recording = references == 2 ? recording_of(lang, NULL, lang->reference, arena) : NULL;
    if (recording)
        add_job(self, JOB_DIFF, job_name("engines", lang, NULL, lang->reference, arena), lang, NULL,
                WORDS("--impl", lang->next_reference, "--against", lang->reference, "--corpus", recording));
    return true;
}

bool plan_lockstep(plan *self, const char *build) {
    for (const char *const *name = target_names(&self->arena); *name; name++) {
        target found;
        for (fuzzer_engine engine = 0; engine <= FUZZER_AFL && target_find(*name, build, &found); engine++)
            *LIST_ADD(&self->jobs) =
                (job){arena_format(&self->arena, "fuzz-%s-%s", *name, fuzzer_engine_names[engine]), JOB_FUZZ,
                      found.lang, .corpus = *name, .engine = engine};
    }
    for (const language *const *lang = languages; *lang; lang++)
        if (!add_language_jobs(self, build, *lang)) return false;
    return plan_choose(self);
}
