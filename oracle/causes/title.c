#include "causes/title.h"

#include "base/display.h"
#include "base/utf8.h"
#include "model/text.h"

enum { MAX_QUOTED_BYTES = 48, MAX_GIST_BYTES = 70 };

static void append_cut(ls_buffer *out, lockstep_text text, size_t limit) {
    lockstep_text head = text_head(text, limit);
    ls_display_append(out, head);
    if (head.length < text.length) ls_buffer_append_string(out, "...");
}

static void append_quoted(ls_buffer *out, lockstep_text text) {
    if (!text.length) {
        ls_buffer_append_string(out, "nothing");
        return;
    }
    ls_buffer_append_byte(out, '`');
    // A document of several lines starts with what every one needs, so its end says more.
    size_t start = 0;
    if (text.length > MAX_QUOTED_BYTES && memchr(text.data, '\n', MAX_QUOTED_BYTES)) {
        start = text.length - MAX_QUOTED_BYTES;
        while (start < text.length && ls_utf8_is_continuation(text.data[start])) start++;
        ls_buffer_append_string(out, "...");
    }
    append_cut(out, ls_text_slice(text, start, text.length), MAX_QUOTED_BYTES);
    ls_buffer_append_byte(out, '`');
}

// The length of the name before the bracket, if the whole input is one call; or 0.
static size_t callee_length(lockstep_text input) {
    size_t name = 0;
    while (name < input.length && (ls_is_word_byte(input.data[name]) || input.data[name] == '.')) name++;
    if (name < 2 || name == input.length || !ls_is_letter(*input.data) || input.data[name] != '(') return 0;
    size_t at = name;
    for (int depth = 0;
         at < input.length && (depth += (input.data[at] == '(') - (input.data[at] == ')')) > 0;)
        at++;
    return at + 1 == input.length ? name : 0;
}

// What the arguments must be, where the pattern has holes: only those that are not free are named.
static void append_arguments(ls_buffer *out, const pattern *shape, size_t start, ls_arena *arena) {
    lockstep_text input = shape->example.input;
    bool is_only_holes = true;
    for (size_t i = 0, at = start; i <= shape->hole_count; i++) {
        size_t end = i < shape->hole_count ? shape->holes[i].start : input.length - 1;
        for (; at < end; at++) is_only_holes &= ls_is_one_of(input.data[at], ", ");
        if (i < shape->hole_count) at = shape->holes[i].end;
    }
    size_t named = 0;
    for (const hole *next = shape->holes; is_only_holes && next && next < shape->holes + shape->hole_count;
         next++)
        if (!next->rule)
            ls_buffer_format(out, "%sa %s", named++ ? " and " : "",
                             literal_sort(ls_text_slice(input, next->start, next->end)));
    lockstep_text text = pattern_text(shape, arena);
    if (!is_only_holes) append_quoted(out, ls_text_slice(text, start, text.length - 1));
    if (is_only_holes && !named)
        ls_buffer_append_string(out, shape->hole_count ? "any arguments" : "no arguments");
}

// Appends "`f` VERB its arguments", or "VERB `the pattern`".
static void append_clause(ls_buffer *out, const pattern *shape, const char *verb, ls_arena *arena) {
    lockstep_text input = shape->example.input;
    size_t name = callee_length(input);
    if (name && (!shape->hole_count || shape->holes->start > name)) {
        append_quoted(out, ls_text_slice(input, 0, name));
        ls_buffer_format(out, " %s ", verb);
        append_arguments(out, shape, name + 1, arena);
        return;
    }
    ls_buffer_format(out, "%c%s ", verb[0] - 'a' + 'A', verb + 1);
    if (input.length) append_quoted(out, pattern_text(shape, arena));
    if (!input.length) ls_buffer_append_string(out, "the empty input");
}

// Two results, on one line each; or, if they are long, the places at which they part.
static void append_results(ls_buffer *out, const finding *found, const failure *fails, ls_arena *arena) {
    const answer *answers = found->minimal.answers;
    bool has_json = answers[IMPL].fields[FIELD_JSON].data && answers[AGAINST].fields[FIELD_JSON].data &&
                    field_differs(&answers[IMPL], &answers[AGAINST], FIELD_JSON);
    lockstep_text texts[2];
    for (int i = IMPL; i <= AGAINST; i++) {
        ls_buffer line = harness_buffer();
        lockstep_text text =
            text_head(answers[i].fields[has_json ? FIELD_JSON : FIELD_TEXT], 20 * MAX_QUOTED_BYTES);
        for (size_t at = 0; at < text.length; at++) {
            if (text.data[at] != '\n') ls_buffer_append_byte(&line, text.data[at]);
            if (text.data[at] == '\n')
                while (at + 1 < text.length && text.data[at + 1] == ' ') at++;
        }
        texts[i] = arena_take(arena, &line);
    }
    bool are_short = texts[IMPL].length <= MAX_QUOTED_BYTES && texts[AGAINST].length <= MAX_QUOTED_BYTES;
    const lockstep_text *shown =
        are_short && !ls_text_equal(texts[IMPL], texts[AGAINST]) ? texts : fails->excerpts;
    if (ls_text_equal(shown[IMPL], shown[AGAINST])) {
        ls_buffer_append_string(out, " gives another result");
        return;
    }
    ls_buffer_append_string(out, shown == texts ? " gives " : " has ");
    append_quoted(out, shown[!found->trusted]);
    ls_buffer_append_string(out, shown == texts ? ", not " : " in its result, not ");
    append_quoted(out, shown[found->trusted]);
}

static void append_breakdown(ls_buffer *out, const finding *found, const pattern *shape, ls_arena *arena) {
    int broken =
        found->minimal.answers[!found->trusted].status >= ANSWER_CRASH ? !found->trusted : found->trusted;
    const char *verb = found->minimal.answers[broken].status == ANSWER_CRASH ? "crashes on" : "hangs on";
    append_clause(out, shape, verb, arena);
    if (broken != found->trusted) return;
    ls_buffer_append_string(out, ", in ");
    append_cut(out, ls_text_of(found->identities[broken]), MAX_GIST_BYTES);
}

const char *finding_title(const finding *found, ls_arena *arena) {
    ls_arena scratch = harness_arena();
    const trial *minimal = &found->minimal;
    failure fails = failure_of(&(comparison){.lang = found->lang}, minimal, &scratch);
    pattern shape = found->pattern_count ? *found->patterns : (pattern){.example = minimal->asked};
    answer_status own = minimal->answers[!found->trusted].status;
    answer_status right = minimal->answers[found->trusted].status;
    ls_buffer title = harness_buffer();
    if (minimal->outcome == VERDICT_FLAKY) {
        append_clause(&title, &shape, "answers at random for", &scratch);
    } else if (own >= ANSWER_CRASH || right >= ANSWER_CRASH) {
        append_breakdown(&title, found, &shape, &scratch);
    } else if (own != right) {
        append_clause(&title, &shape, own == ANSWER_OK ? "accepts" : "refuses", &scratch);
    } else if (own == ANSWER_ERROR) {
        append_clause(&title, &shape, "gives another error for", &scratch);
    } else {
        append_quoted(&title, minimal->asked.input);
        append_results(&title, found, &fails, &scratch);
    }
    if (minimal->asked.op.length) ls_buffer_append_string(&title, ", under ");
    append_cut(&title, minimal->asked.op, MAX_GIST_BYTES);
    ls_arena_free(&scratch);
    return arena_take(arena, &title).data;
}
