// Gathering and merging results.
#include "report/report.h"

#include "model/log_commands.h"
#include "os/console.h"
#include "os/files.h"
#include "report/label.h"
#include "report/reproduce.h"

#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>

// Shards arrive as ARTIFACT/NIGHT/HUNT/findings.json.
enum { MAX_FOLDER_DEPTH = 4 };

const report_form report_forms[] = {
    {"html", "report.html", report_append_page, true},
    {"markdown", "summary.md", report_append_summary, false},
    {"junit", "junit.xml", report_append_junit, true},
    {0},
};

lockstep_text report_text(const report *self, const report_form *form, ls_arena *arena) {
    ls_buffer text = harness_buffer();
    form->append(self, &text);
    if (form->is_markup) log_commands_escape(&text, "&#58;", "&#91;");
    return arena_take(arena, &text);
}

size_t report_state_of(const finding *found) {
    return found->state == FINDING_NEW && found->is_old ? STATE_OPEN : (size_t)found->state;
}

const char *report_state_name(size_t state) {
    return state == STATE_OPEN ? "open" : finding_state_name((finding_state)state);
}

void report_free(report *self) {
    for (size_t i = 0; i < self->pairs.count; i++) {
        free(self->pairs.items[i].hunts.items);
        free(self->pairs.items[i].findings.items);
    }
    for (size_t i = 0; i < self->sources.count; i++) results_free(&self->sources.items[i]);
    free(self->pairs.items);
    free((void *)self->shortfalls.items);
    free(self->nights.items);
    free(self->sources.items);
    free((void *)self->paths.items);
    ls_arena_free(&self->arena);
}

static bool add_file(report *self, const char *path) {
    char resolved[PATH_MAX];
    struct stat file;
    if (!realpath(path, resolved) || stat(resolved, &file) != 0) return file_problem("read", path);
    for (size_t i = 0; i < self->paths.count; i++)
        if (strcmp(self->paths.items[i], resolved) == 0) return true;
    if (file.st_mtime > self->time) self->time = file.st_mtime;
    *LIST_ADD(&self->paths) = arena_format(&self->arena, "%s", resolved);
    results *added = LIST_ADD(&self->sources);
    *added = results_make();
    return results_read(path, added);
}

static bool add_folder(report *self, const char *folder, int depth, bool *has_any) {
    const char *nights = arena_format(&self->arena, "%s/" NIGHTS_FILE, folder);
    if (path_exists(nights) && !report_add_nights(self, nights)) return false;
    const char *file = arena_format(&self->arena, "%s/findings.json", folder);
    if (path_exists(file)) {
        *has_any = true;
        return add_file(self, file);
    }
    const char *const *names = path_list(folder, &self->arena);
    if (!names) return file_problem("read", folder);
    for (; *names && depth < MAX_FOLDER_DEPTH; names++) {
        const char *path = arena_format(&self->arena, "%s/%s", folder, *names);
        if (**names != '.' && path_is_folder(path) && !add_folder(self, path, depth + 1, has_any))
            return false;
    }
    return true;
}

bool report_add(report *self, const char *path) {
    if (!path_is_folder(path)) return add_file(self, path);
    bool has_any = false;
    size_t nights = self->nights.count;
    if (!add_folder(self, path, 0, &has_any)) return false;
    return has_any || self->nights.count > nights ||
           problem("there is no findings.json in or below %s; `lockstep diff` and `lockstep hunt` write one",
                   path);
}

static bool is_pair(const report_pair *sides, const language *lang, lockstep_text op,
                    const char *const *names, int first) {
    return sides->lang == lang && ls_text_is(op, sides->op) &&
           strcmp(sides->names[IMPL], side_identity(names[first])) == 0 &&
           strcmp(sides->names[AGAINST], side_identity(names[!first])) == 0;
}

static report_pair *find_pair(report *self, const language *lang, lockstep_text op,
                              const char *const *names) {
    for (report_pair *sides = self->pairs.items; sides != LIST_END(&self->pairs); sides++)
        if (is_pair(sides, lang, op, names, IMPL) || is_pair(sides, lang, op, names, AGAINST)) return sides;
    return NULL;
}

static report_pair *pair_of(report *self, const language *lang, const char *op, const char *const *names) {
    report_pair *sides = find_pair(self, lang, ls_text_of(op), names);
    if (sides) return sides;
    sides = LIST_ADD(&self->pairs);
    *sides = (report_pair){lang, op, .names = {side_identity(names[IMPL]), side_identity(names[AGAINST])}};
    return sides;
}

// Where `names` has the side that is `sides->names[index]`.
static int place_of(const report_pair *sides, const char *const *names, int index) {
    return strcmp(sides->names[index], side_identity(names[index])) == 0 ? index : !index;
}

const answer *report_answer(const report_pair *sides, const finding *found, int index) {
    return &found->minimal.answers[place_of(sides, found->names, index)];
}

static void merge_run(report *self, const run_summary *run) {
    report_pair *sides = pair_of(self, run->lang, run->op, run->names);
    for (int i = IMPL; i <= AGAINST; i++) {
        const char *version = run->versions[place_of(sides, run->names, i)];
        const char *own_name = run->own_names[place_of(sides, run->names, i)];
        if (version) sides->versions[i] = version;
        if (own_name) sides->own_names[i] = own_name;
    }
    tally_add(&sides->counts, &run->counts);
    tally_add(&self->counts, &run->counts);
    sides->seconds += run->seconds;
    const char *shortfall = run_shortfall(run, &self->arena);
    if (shortfall)
        *LIST_ADD(&self->shortfalls) =
            arena_format(&self->arena, "in %s, %s against %s, %s", report_subject(sides, &self->arena),
                         sides->names[IMPL], sides->names[AGAINST], shortfall);
    if (run->sample_count) *LIST_ADD(&sides->hunts) = *run;
}

static void add_finding(report *self, const finding *found, const char *source) {
    report_pair *sides = find_pair(self, found->lang, found->minimal.asked.op, found->names);
    if (!sides) sides = pair_of(self, found->lang, NULL, found->names);
    *LIST_ADD(&sides->findings) =
        (report_finding){found, found->count, .command = reproducing_command(found, source, &self->arena)};
}

static int compare_sizes(size_t a, size_t b) {
    return (a > b) - (a < b);
}

// Of several reports of one cause, the first is kept: new before known before fixed, then confirmed, then
// short.
static int compare_twins(const void *left, const void *right) {
    const finding *a = ((const report_finding *)left)->found;
    const finding *b = ((const report_finding *)right)->found;
    int order = strcmp(a->id, b->id);
    if (!order) order = compare_sizes(a->state, b->state);
    if (!order) order = b->is_confirmed - a->is_confirmed;
    return order ? order : request_compare(&a->minimal.asked, &b->minimal.asked);
}

static int compare_id(const void *id, const void *element) {
    return strcmp(id, ((const report_finding *)element)->found->id);
}

// By state, and then as finding_list_sort would have one run's. They come sorted by id.
static void sort_for_reading(report *self, report_pair *sides) {
    static const size_t states[] = {FINDING_NEW, STATE_OPEN, FINDING_FIXED, FINDING_KNOWN};
    size_t count = sides->findings.count;
    report_finding *by_id = ls_arena_copy(&self->arena, sides->findings.items, count * sizeof *by_id);
    finding_list borrowed = {harness_allocate(count, sizeof(finding)), .count = count};
    for (size_t i = 0; i < count; i++) {
        borrowed.items[i] = *by_id[i].found;
        borrowed.items[i].count = by_id[i].count;
    }
    finding_list_sort(&borrowed);
    report_finding *next = sides->findings.items;
    for (size_t turn = 0; turn < LS_COUNT(states); turn++)
        for (size_t i = 0; i < count; i++)
            if (report_state_of(&borrowed.items[i]) == states[turn])
                *next++ =
                    *(report_finding *)bsearch(borrowed.items[i].id, by_id, count, sizeof *by_id, compare_id);
    free(borrowed.items);
}

static void merge_findings(report *self, report_pair *sides) {
    report_finding *all = sides->findings.items;
    if (!all) return;
    qsort(all, sides->findings.count, sizeof *all, compare_twins);
    size_t kept = 0;
    for (size_t i = 0; i < sides->findings.count; i++) {
        if (kept > 0 && strcmp(all[kept - 1].found->id, all[i].found->id) == 0) {
            all[kept - 1].count += all[i].count;
            continue;
        }
        sides->states[report_state_of(all[i].found)]++;
        self->states[report_state_of(all[i].found)]++;
        sides->mended += finding_is_mended(all[i].found);
        self->mended += finding_is_mended(all[i].found);
        all[kept++] = all[i];
    }
    sides->findings.count = kept;
    sort_for_reading(self, sides);
}

static void find_leader(report *self, const report_pair *sides, report_finding *each) {
    const ballot *votes = &each->found->votes;
    const char *const names[] = {votes->same_impl, sides->names[AGAINST]};
    const report_pair *theirs =
        votes->same_id ? find_pair(self, sides->lang, ls_text_of(sides->op), names) : NULL;
    for (size_t i = 0; theirs && i < theirs->findings.count; i++) {
        const finding *other = theirs->findings.items[i].found;
        // Runs that are merged may each have chosen the other.
        if (!finding_follows(each->found, other) || other->votes.same_id ||
            other->is_old != each->found->is_old)
            continue;
        each->leader = &theirs->findings.items[i];
        each->leaders_pair = theirs;
        self->repeats[report_state_of(other)]++;
    }
}

static const char *label_among(report *self, const language *lang, const char *name) {
    for (const report_pair *sides = self->pairs.items; sides != LIST_END(&self->pairs); sides++)
        for (int i = IMPL; i <= AGAINST; i++)
            if (sides->lang == lang && strcmp(sides->names[i], side_identity(name)) == 0)
                return sides->labels[i];
    return label_of(name, NULL, &self->arena);
}

static void label_parties(report *self, report_finding *each) {
    const ballot *votes = &each->found->votes;
    const char **labels = ls_arena_array(&self->arena, votes->party_count, sizeof *labels);
    for (size_t i = 0; i < votes->party_count; i++) {
        ls_buffer text = harness_buffer();
        for (size_t k = 0; k < votes->parties[i].count; k++)
            ls_buffer_format(&text, "%s%s", k ? ", " : "",
                             label_among(self, each->found->lang, votes->parties[i].names[k]));
        labels[i] = arena_take(&self->arena, &text).data;
    }
    each->parties = labels;
}

// Two builds of one program would have one label.
static void label_sides(report *self, report_pair *sides) {
    for (int i = IMPL; i <= AGAINST; i++)
        sides->labels[i] = label_of(sides->names[i], sides->own_names[i], &self->arena);
    if (strcmp(sides->labels[IMPL], sides->labels[AGAINST]) == 0)
        sides->labels[AGAINST] = arena_format(&self->arena, "another %s", sides->labels[IMPL]);
}

static void list_languages(report *self) {
    const language **listed = ls_arena_zeroed(&self->arena, self->pairs.count + 1, sizeof(language *));
    // The table's closing NULL gives the users' languages their turn.
    for (const language *const *turn = languages;; turn++) {
        for (const report_pair *sides = self->pairs.items; sides != LIST_END(&self->pairs); sides++) {
            size_t at = 0;
            while (listed[at] && listed[at] != sides->lang) at++;
            if (!*turn || sides->lang == *turn) listed[at] = sides->lang;
        }
        if (!*turn) break;
    }
    self->languages = listed;
}

void report_merge(report *self) {
    for (const results *source = self->sources.items; source != LIST_END(&self->sources); source++) {
        self->was_interrupted |= source->was_interrupted;
        for (size_t i = 0; i < source->runs.count; i++) merge_run(self, &source->runs.items[i]);
    }
    for (size_t source = 0; source < self->sources.count; source++) {
        const finding_list *findings = &self->sources.items[source].findings;
        for (size_t i = 0; i < findings->count; i++)
            add_finding(self, &findings->items[i], self->paths.items[source]);
    }
    for (size_t i = 0; i < self->pairs.count; i++) {
        merge_findings(self, &self->pairs.items[i]);
        label_sides(self, &self->pairs.items[i]);
    }
    for (report_pair *sides = self->pairs.items; sides != LIST_END(&self->pairs); sides++) {
        for (report_finding *each = sides->findings.items; each != LIST_END(&sides->findings); each++) {
            find_leader(self, sides, each);
            label_parties(self, each);
        }
    }
    list_languages(self);
}

const char *report_headline(const report *self, ls_arena *arena) {
    size_t fresh = self->states[FINDING_NEW] - self->repeats[FINDING_NEW];
    size_t open = self->states[STATE_OPEN] - self->repeats[STATE_OPEN];
    size_t stale = self->states[FINDING_FIXED] - self->mended;
    ls_buffer words = harness_buffer();
    if (fresh) ls_buffer_format(&words, "%s new finding%s", grouped(fresh).text, fresh == 1 ? "" : "s");
    if (open)
        ls_buffer_format(&words, "%s%s earlier finding%s still open", fresh ? ", and " : "",
                         grouped(open).text, open == 1 ? " is" : "s are");
    if (stale)
        ls_buffer_format(&words, "%s%s known finding%s fixed", words.length ? ", and " : "",
                         grouped(stale).text, stale == 1 ? " is" : "s are");
    if (words.length) return arena_take(arena, &words).data;
    // A night of fuzz targets compares nothing.
    if (!tally_compared(&self->counts) && !self->states[FINDING_KNOWN] && !self->nights.count)
        return "Nothing was compared";
    if (self->shortfalls.count) return "Too little was examined to pass";
    return self->was_interrupted ? "Nothing unexplained so far" : "Nothing unexplained";
}

const char *report_subject(const report_pair *sides, ls_arena *arena) {
    return sides->op ? arena_format(arena, "%s %s", sides->lang->name, sides->op) : sides->lang->name;
}

const char *report_agreement(const tally *counts, ls_arena *arena) {
    uint64_t compared = tally_compared(counts);
    if (counts->agreed == compared) return compared ? "100%" : "-";
    unsigned hundredths = (unsigned)(10000 * (double)counts->agreed / (double)compared);
    if (hundredths > 9999) hundredths = 9999;
    return arena_format(arena, "%u.%02u%%", hundredths / 100, hundredths % 100);
}

const char *report_explain_fixed(const finding *found) {
    return finding_is_mended(found) ? "it was open, and no longer happens"
                                    : "both now answer alike, so remove it from known.json";
}

const char *report_uncompared(const tally *counts, ls_arena *arena) {
    if (!counts->left_out) return arena_format(arena, "%s", grouped(counts->skipped).text);
    return arena_format(arena, "%s, and %s left out", grouped(counts->skipped).text,
                        grouped(counts->left_out).text);
}

const char *report_explain_lapse(const report_finding *each, ls_arena *arena) {
    return arena_format(
        arena,
        "No single input repeats this failure, which came %s time%s; the first after %s answers, at "
        "about this input. The requests that led to it are in %s" REQUESTS_ENDING ".",
        grouped(each->count).text, each->count == 1 ? "" : "s", grouped(each->found->lapse.answered).text,
        each->found->id);
}

const char *report_title(const finding *found) {
    return found->title ? found->title : report_explain_class(found->minimal.outcome);
}

const char *report_explain_class(verdict outcome) {
    static const char *const explanations[] = {
        [VERDICT_MESSAGE] = "the error messages, or the layouts, differ",
        [VERDICT_VALUE] = "the results differ",
        [VERDICT_STATUS] = "one accepts it and the other rejects it",
        [VERDICT_TIMEOUT] = "one does not answer in time",
        [VERDICT_CRASH] = "a crash",
        [VERDICT_FLAKY] = "one answers differently from run to run",
    };
    return explanations[outcome];
}

const request_file *report_parts(const request *asked, ls_arena *arena, size_t *count) {
    const request_file fixed[] = {
        {"input", asked->input}, {"op", asked->op}, {"context", asked->context}, {"options", asked->options}};
    request_file *parts = ls_arena_array(arena, LS_COUNT(fixed) + asked->file_count, sizeof *parts);
    *count = 0;
    for (size_t i = 0; i < LS_COUNT(fixed); i++)
        if (i == 0 || fixed[i].text.length) parts[(*count)++] = fixed[i];
    for (const request_file *file = asked->files; file && file < asked->files + asked->file_count; file++)
        parts[(*count)++] = (request_file){arena_format(arena, "file %s", file->name), file->text};
    return parts;
}
