// Runs a case through every op, and checks the language's own laws.
#include "base/utf8.h"
#include "model/language.h"
#include "target.h"
#include "template/engine.h"

#include <assert.h>

// Small enough that loops and long values cannot slow the fuzzer down.
static const lockstep_budget roomy = {.max_steps = 300000, .max_bytes = 8 << 20};
static const lockstep_budget tight = {.max_depth = 3, .max_steps = 400, .max_bytes = 30000};

typedef struct trial {
    request asked;
    ls_arena arena;
    lockstep_template_engine *engine; // with the case's delimiters
    char open;
    lockstep_template *parsed; // the input, or NULL if it does not parse
} trial;

static answer run_within(trial *self, const request *asked, const lockstep_budget *budget) {
    // These hold no more than a budget: each case gets a new engine.
    static void *runners[2];
    const language *lang = language_named("template");
    void **runner = &runners[budget == &tight];
    if (!*runner) *runner = lang->open(&(engine_setup){.budget = *budget});
    answer given = lang->run(*runner, asked, &self->arena);
    assert(given.status != ANSWER_CRASH && ls_utf8_is_valid(given.fields[FIELD_TEXT]) &&
           ls_utf8_is_valid(given.fields[FIELD_MESSAGE]));
    return given;
}

// Up to `end`, unless a budget ran out.
static void assert_same(answer a, answer b, answer_field end) {
    if (a.status == ANSWER_LIMIT || b.status == ANSWER_LIMIT) return;
    assert(a.status == b.status);
    for (answer_field field = 0; field < end; field++)
        assert(ls_text_equal(a.fields[field], b.fields[field]));
}

// The input, and then the files.
static lockstep_text text_at(const request *asked, size_t index) {
    return index ? asked->files[index - 1].text : asked->input;
}

static bool any_text_holds(const request *asked, const char *part) {
    for (size_t i = 0; i <= asked->file_count; i++)
        if (ls_text_holds(text_at(asked, i), ls_text_of(part))) return true;
    return false;
}

// ---- Tokens are sorted and do not overlap ----

static void check_tokens(trial *self, const lockstep_template *parsed) {
    const lockstep_template_token *tokens = NULL;
    size_t count = 0;
    if (!lockstep_template_tokens(self->engine, parsed, &tokens, &count)) return;
    for (size_t i = 0; i < count; i++) {
        assert(tokens[i].start < tokens[i].end && tokens[i].end <= parsed->source.length);
        assert(!i || tokens[i - 1].end <= tokens[i].start);
    }
}

// ---- Spans nest ----

static tpl_span check_spans(const cJSON *node, const cJSON *span, tpl_span outer) {
    tpl_span own = outer;
    if (span) own = (tpl_span){(uint32_t)span->child->valueint, (uint32_t)span->child->next->valueint};
    assert(outer.start <= own.start && own.start <= own.end && own.end <= outer.end);
    // A branch's span is only its tag, which its body follows.
    bool is_branch = span && !json_member(node, "type");
    tpl_span room = own;
    for (const cJSON *child = node->child; child; child = child->next) {
        if (child == span || !child->child) continue;
        bool is_body = is_branch && strcmp(child->string, "body") == 0;
        const cJSON *inner = json_member(child, "span");
        tpl_span taken = check_spans(child, inner, is_body ? (tpl_span){own.end, outer.end} : room);
        if (cJSON_IsArray(node) && inner) room.start = taken.end;
    }
    return own;
}

// ---- Formatting is idempotent and keeps the tree ----

static bool is_same_string(const char *a, const char *b) {
    return a && b ? strcmp(a, b) == 0 : a == b;
}

static void assert_same_but_for_spans(const cJSON *a, const cJSON *b) {
    assert(a->type == b->type && a->valuedouble == b->valuedouble && is_same_string(a->string, b->string) &&
           is_same_string(a->valuestring, b->valuestring));
    if (a->child && is_same_string(a->string, "span")) return;
    for (a = a->child, b = b->child; a && b; a = a->next, b = b->next) assert_same_but_for_spans(a, b);
    assert(!a && !b);
}

// NULL if it is too deep for cJSON, or too large for the budget.
static const cJSON *checked_tree(trial *self, const lockstep_template *parsed) {
    lockstep_text json;
    if (!lockstep_template_ast_json(self->engine, parsed, &json)) {
        assert(lockstep_template_engine_error(self->engine)->stop);
        return NULL;
    }
    assert(ls_utf8_is_valid(json));
    const cJSON *tree = json_parse_in(&self->arena, json);
    if (tree) check_spans(tree, json_member(tree, "span"), (tpl_span){0, (uint32_t)parsed->source.length});
    return tree;
}

static bool is_same_but_for_blanks(lockstep_text a, lockstep_text b) {
    for (size_t i = 0, k = 0;; i++, k++) {
        while (i < a.length && (a.data[i] == ' ' || a.data[i] == '\t')) i++;
        while (k < b.length && (b.data[k] == ' ' || b.data[k] == '\t')) k++;
        if (i == a.length || k == b.length) return i == a.length && k == b.length;
        if (a.data[i] != b.data[k]) return false;
    }
}

static size_t count_comment_ends(lockstep_text text) {
    size_t count = 0;
    for (size_t at = 0; (at = ls_text_find(text, at, LS_TEXT("-->"))) < text.length; at++) count++;
    return count;
}

// Returns the formatted source, whose `data` is NULL if the formatter refused.
static lockstep_text check_format(trial *self, lockstep_template_style style) {
    lockstep_text result;
    if (!lockstep_template_format(self->engine, self->asked.input, &style, &result))
        return (lockstep_text){0};
    if (ls_text_equal(result, self->asked.input)) return self->asked.input;
    lockstep_text once = ls_arena_text(&self->arena, result);
    assert(is_same_but_for_blanks(once, self->asked.input));
    // The language's own procedure breaks this law where `[:x-- >` becomes `[:x-->` inside an HTML comment.
    if (count_comment_ends(once) != count_comment_ends(self->asked.input)) return once;
    bool again = lockstep_template_format(self->engine, once, &style, &result);
    assert(again ? ls_text_equal(result, once) : lockstep_template_engine_error(self->engine)->stop);
    return once;
}

static void check_formatting(trial *self, answer rendered) {
    const cJSON *before = checked_tree(self, self->parsed);
    check_format(self, (lockstep_template_style){0});
    check_format(self, (lockstep_template_style){.tabs = true, .flat_blocks = true});
    request respaced = self->asked;
    respaced.input = check_format(self, (lockstep_template_style){.keep_indentation = true});
    if (!respaced.input.data || respaced.input.data == self->asked.input.data) return;
    lockstep_template *parsed = NULL;
    if (lockstep_template_parse(self->engine, LS_TEXT(""), respaced.input, &parsed)) {
        const cJSON *after = checked_tree(self, parsed);
        if (before && after) assert_same_but_for_spans(before, after);
        lockstep_template_free(parsed);
    } else {
        assert(lockstep_template_engine_error(self->engine)->stop);
    }
    assert_same(rendered, run_within(self, &respaced, &roomy), FIELD_COL);
}

// ---- Running tags quickly changes nothing ----

static lockstep_text page_or_message(trial *self, const lockstep_template_request *inputs) {
    lockstep_text page;
    bool is_rendered = lockstep_template_render(self->engine, self->parsed, inputs, &page);
    return is_rendered ? page : lockstep_template_engine_error(self->engine)->message;
}

static void check_quick_runs(trial *self) {
    bool has_plan = false;
    for (size_t i = 0; i < self->parsed->tag_count; i++)
        has_plan |= self->parsed->tags[i].plan.action != ACTION_NONE;
    if (!has_plan) return;
    lockstep_template_store *store = lockstep_template_store_new(NULL, NULL);
    const request_file *data = request_find_file(&self->asked, LS_TEXT("data.json"));
    lockstep_template_request inputs = {.environment =
                                            lockstep_template_from_json(store, LS_TEXT("{\"now\":0}"))};
    if (data) inputs.data = lockstep_template_from_json(store, data->text);
    self->engine->runs_slowly = true;
    lockstep_text slow = ls_arena_text(&self->arena, page_or_message(self, &inputs));
    bool has_stopped = self->engine->error.stop;
    self->engine->runs_slowly = false;
    lockstep_text quick = page_or_message(self, &inputs);
    assert(has_stopped || self->engine->error.stop || ls_text_equal(quick, slow));
    lockstep_template_store_free(store);
}

// ---- Escaped output holds no markup but the templates' own ----

static bool is_written_in_text(trial *self, const char *mark) {
    bool found = false;
    for (size_t i = 0; !found && i <= self->asked.file_count; i++) {
        // JSON is text only if a template includes it.
        if (i && ls_text_holds(ls_text_of(self->asked.files[i - 1].name), LS_TEXT(".json")) &&
            !any_text_holds(&self->asked, "json"))
            continue;
        lockstep_template *parsed = i ? NULL : self->parsed;
        if (!parsed &&
            !lockstep_template_parse(self->engine, LS_TEXT(""), text_at(&self->asked, i), &parsed)) {
            found = lockstep_template_engine_error(self->engine)->stop;
            continue;
        }
        for (size_t k = 0; !found && k < parsed->tag_count; k++)
            found = ls_text_holds(parsed->tags[k].text, ls_text_of(mark));
        if (parsed != self->parsed) lockstep_template_free(parsed);
    }
    return found;
}

static bool starts_entity(lockstep_text text) {
    static const char *const entities[] = {"&amp;", "&lt;", "&gt;", "&quot;", "&#39;"};
    for (size_t i = 0; i < LS_COUNT(entities); i++)
        if (ls_text_starts_with(text, ls_text_of(entities[i]))) return true;
    return false;
}

static void check_escaping(trial *self, lockstep_text output) {
    const request_file *definitions = request_find_file(&self->asked, LS_TEXT("define.json"));
    if (any_text_holds(&self->asked, "raw") ||
        (definitions && (ls_text_holds(definitions->text, LS_TEXT("html")) ||
                         ls_text_holds(definitions->text, LS_TEXT("\\u")))))
        return;
    static const char *const marks[] = {"<", ">", "\"", "'"};
    for (size_t i = 0; i < LS_COUNT(marks); i++)
        assert(!ls_text_holds(output, ls_text_of(marks[i])) || is_written_in_text(self, marks[i]));
    for (size_t at = 0; at < output.length; at++) {
        if (output.data[at] != '&' || starts_entity(ls_text_slice(output, at, output.length))) continue;
        assert(is_written_in_text(self, "&"));
        break;
    }
}

// ---- Other delimiters render the same ----

// False for a source whose meaning would change: it does not parse, or has a directive or an escape.
static bool swap_delimiters(trial *self, lockstep_text *source) {
    lockstep_template *parsed = ls_text_equal(*source, self->asked.input) ? self->parsed : NULL;
    if (ls_text_holds(*source, ls_text_of((char[]){'\\', self->open, '\0'})) ||
        (!parsed && !lockstep_template_parse(self->engine, LS_TEXT(""), *source, &parsed)))
        return false;
    char *copy = ls_arena_copy(&self->arena, source->data, source->length);
    char *text = copy + (source->length - parsed->source.length);
    const tpl_tag *tag = parsed->tags;
    for (; tag->kind != TAG_END && tag->kind != TAG_DIRECTIVE; tag++) {
        size_t width = tag->body.start - tag->span.start > 1 ? 2 : 1;
        memset(text + tag->body.start - width, '`', width);
        memset(text + tag->body.end, '~', width);
    }
    bool swapped = tag->kind == TAG_END;
    if (parsed != self->parsed) lockstep_template_free(parsed);
    source->data = copy;
    return swapped;
}

static void check_other_delimiters(trial *self, answer rendered) {
    request other = self->asked;
    if (any_text_holds(&other, "`") || any_text_holds(&other, "~") || any_text_holds(&other, ".json") ||
        !swap_delimiters(self, &other.input))
        return;
    request_file *files = ls_arena_copy(&self->arena, other.files, other.file_count * sizeof *files);
    for (size_t i = 0; i < other.file_count; i++)
        if (!ls_text_holds(ls_text_of(files[i].name), LS_TEXT(".json")) &&
            !swap_delimiters(self, &files[i].text))
            return;
    other.files = files;
    other.options = LS_TEXT("{\"delimiters\":\"`~\"}");
    assert_same(rendered, run_within(self, &other, &roomy), FIELD_MESSAGE);
}

static void check_laws(trial *self, answer rendered) {
    assert_same(rendered, run_within(self, &self->asked, &tight), FIELD_COUNT);
    if (!lockstep_template_parse(self->engine, LS_TEXT(""), self->asked.input, &self->parsed)) {
        assert(rendered.status != ANSWER_OK || request_find_file(&self->asked, LS_TEXT("define.json")) ||
               lockstep_template_engine_error(self->engine)->stop);
    }
    if (rendered.status == ANSWER_OK) check_escaping(self, rendered.fields[FIELD_TEXT]);
    if (!self->parsed) return;
    check_other_delimiters(self, rendered);
    check_tokens(self, self->parsed);
    check_formatting(self, rendered);
    check_quick_runs(self);
    lockstep_template_free(self->parsed);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    trial self = {.arena = harness_arena()};
    self.asked = request_from_text(ls_text((const char *)data, size), &self.arena);
    self.asked.op = LS_TEXT("");
    answer rendered = run_within(&self, &self.asked, &roomy);
    if (rendered.status != ANSWER_UNSUPPORTED) {
        cJSON *options = self.asked.options.length ? json_parse(self.asked.options, NULL) : NULL;
        const char *delimiters = json_member_string(options, "delimiters");
        self.open = *(delimiters ? delimiters : "{");
        self.engine = lockstep_template_engine_new(
            &(lockstep_template_options){.budget = roomy, .delimiters = delimiters});
        cJSON_Delete(options);
        check_laws(&self, rendered);
        lockstep_template_engine_free(self.engine);
    }
    ls_arena_free(&self.arena);
    return 0;
}
