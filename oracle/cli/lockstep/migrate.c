// lockstep migrate: gives the entries of a known.json of format 1 their titles and patterns.
#include "causes/generalise.h"
#include "causes/shrink.h"
#include "causes/title.h"
#include "cli/lockstep/sides.h"
#include "model/engines.h"
#include "os/clock.h"
#include "os/files.h"
#include "sides/adapters.h"
#include "store/known.h"

enum { SECONDS_PER_ENTRY = 20 };

// The name under which a side of an entry can be asked here, or NULL. A file is no licence to run a command.
static const char *live_name(const arguments *given, const finding *entry, int index) {
    const char *name = entry->identities[index];
    if (is_engine_name(name) || adapter_is_installed(name) ||
        ls_text_is(ls_text_of(flag_value(given, "impl", NULL)), name))
        return name;
    const char *engine = engine_following(entry->lang, name);
    return engine && !is_engine_name(entry->identities[!index]) ? engine : NULL;
}

// An entry is widened only if its case still fails as it did when it was accepted.
static bool add_patterns(probe *oracle, sampler *samples, finding *entry, ls_arena *arena) {
    probe_begin(oracle, SECONDS_PER_ENTRY);
    observation *seen = probe_ask_one(oracle, probe_look(oracle, &entry->minimal.asked));
    if (!observation_differs(seen) || !failure_alike(&seen->fails, &entry->patterns->fails)) return false;
    pattern own = generalise(oracle, samples, seen);
    entry->pattern_count = 0;
    finding_add_pattern(entry, &own, true, arena);
    shrinking job = {seen, .is_strict = true};
    shrink(oracle, &job);
    pattern reduced = job.best == seen ? own : generalise(oracle, samples, job.best);
    finding_add_pattern(entry, &reduced, false, arena);
    return true;
}

static bool is_old(const finding *entry) {
    return !entry->title && !finding_is_lapse(entry);
}

// Migrates the old entries of `first`'s pair and op. Returns how many of them got patterns.
static size_t migrate_pair(arguments *given, finding_list *entries, finding *first) {
    pair_setup setup = {.side = {first->lang, .timeout = SIDE_DEFAULT_TIMEOUT, .jobs = 1},
                        .names = {live_name(given, first, IMPL), live_name(given, first, AGAINST)}};
    if (first->minimal.asked.op.length) setup.side.op = first->minimal.asked.op.data;
    pair sides = {0};
    probe oracle = {0};
    sampler samples = {0};
    bool is_live = setup.names[IMPL] && setup.names[AGAINST] &&
                   corpus_context(first->lang, &given->arena, &setup.side.context) &&
                   pair_open(&sides, &setup) && pair_is_live(&sides) && probe_open(&oracle, &sides);
    if (is_live) sampler_open(&samples, &setup.side);
    size_t widened = 0;
    for (finding *next = first; next < LIST_END(entries); next++) {
        if (!is_old(next) || next->lang != first->lang ||
            !ls_text_equal(next->minimal.asked.op, first->minimal.asked.op) ||
            strcmp(next->identities[IMPL], first->identities[IMPL]) != 0 ||
            !finding_is_between(next, first->identities))
            continue;
        bool is_steady = next->minimal.outcome != VERDICT_FLAKY && next->minimal.outcome != VERDICT_TIMEOUT;
        if (is_live && is_steady && next->pattern_count && !kills_engine(&sides, &next->minimal))
            widened += add_patterns(&oracle, &samples, next, &entries->arena);
        next->title = finding_title(next, &entries->arena);
    }
    sampler_close(&samples);
    probe_close(&oracle);
    pair_close(&sides);
    return widened;
}

static bool migrate_file(arguments *given, const char *path) {
    finding_list entries = finding_list_make();
    bool is_well = known_read(path, &entries);
    size_t old = 0;
    size_t widened = 0;
    for (size_t i = 0; i < entries.count; i++) old += is_old(&entries.items[i]);
    for (size_t i = 0; i < entries.count && is_well && !interrupted(); i++)
        if (is_old(&entries.items[i])) widened += migrate_pair(given, &entries, &entries.items[i]);
    is_well = is_well && !interrupted() && (!old || known_write(path, &entries));
    if (is_well)
        note("%s: %zu entries migrated, %zu of them generalised with their sides", path, old, widened);
    finding_list_free(&entries);
    return is_well;
}

static int run(arguments *given) {
    if (!given->word_count && !usage_problem(given, "name a known.json")) return EXIT_SETUP;
    catch_interrupts();
    bool is_well = true;
    for (size_t i = 0; i < given->word_count && is_well; i++) is_well = migrate_file(given, given->words[i]);
    return is_well ? EXIT_CLEAN : EXIT_SETUP;
}

const command migrate_command = {
    .name = "migrate",
    .usage = "FILE... [--impl X]",
    .summary = "Give the entries of an older known.json their titles and patterns",
    .details =
        "Ids, reasons and covered cases stay. An entry whose sides cannot be asked, or no longer answer as\n"
        "it says, accepts only its own case and what reduces to that.\n",
    .examples = "lockstep migrate corpora/*/known.json --impl 'exec:./my-adapter'\n",
    .flags =
        (const flag[]){{"impl", "X", "An implementation that the entries name, and that may be run", 0}, {0}},
    .run = run,
};
