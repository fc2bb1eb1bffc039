// Runs a case through every op, and checks the language's own laws.
#include "base/utf8.h"
#include "model/language.h"
#include "target.h"
#include "template/tree.h"

#include <assert.h>

// Small enough that loops and long values cannot slow the fuzzer down.
static const lockstep_budget roomy = {.max_steps = 300000, .max_bytes = 8 << 20};
static const lockstep_budget tight = {.max_depth = 3, .max_steps = 400, .max_bytes = 30000};

typedef struct trial {
    request asked;
    ls_arena arena;
    lockstep_template_engine *engine; // with the case's delimiters
    char open;
} trial;

static answer run_within(trial *self, const request *asked, lockstep_budget budget) {
    const language *lang = language_named("template");
    void *engine = lang->open(&(engine_setup){.budget = budget});
    answer given = lang->run(engine, asked, &self->arena);
    lang->close(engine);
    assert(given.status != ANSWER_CRASH && ls_utf8_is_valid(given.fields[FIELD_TEXT]) &&
           ls_utf8_is_valid(given.fields[FIELD_MESSAGE]));
    return given;
}

static answer run_op(trial *self, const char *op, lockstep_text input) {
    request asked = self->asked;
    asked.op = ls_text_of(op);
    asked.input = input;
    return run_within(self, &asked, roomy);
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

static tpl_span check_spans(const cJSON *node, tpl_span outer) {
    const cJSON *span = json_member(node, "span");
    tpl_span own = outer;
    if (span) own = (tpl_span){(uint32_t)span->child->valueint, (uint32_t)span->child->next->valueint};
    assert(outer.start <= own.start && own.start <= own.end && own.end <= outer.end);
    // A branch's span is only its tag, which its body follows.
    bool is_branch = span && !json_member(node, "type");
    tpl_span room = own;
    for (const cJSON *child = node->child; child; child = child->next) {
        if (child == span) continue;
        bool is_body = is_branch && strcmp(child->string, "body") == 0;
        tpl_span taken = check_spans(child, is_body ? (tpl_span){own.end, outer.end} : room);
        if (cJSON_IsArray(node) && json_member(child, "span")) room.start = taken.end;
    }
    return own;
}

// ---- Formatting is idempotent and keeps the tree ----

static void strip_spans(cJSON *node) {
    if (cJSON_IsObject(node)) cJSON_DeleteItemFromObjectCaseSensitive(node, "span");
    for (cJSON *child = node->child; child; child = child->next) strip_spans(child);
}

// Empty if it is too deep for cJSON, or too large for the budget.
static lockstep_text tree_without_spans(trial *self, lockstep_text source) {
    answer given = run_op(self, "parse", source);
    assert(given.status != ANSWER_ERROR);
    cJSON *tree = given.status == ANSWER_OK ? json_parse(given.fields[FIELD_TEXT], NULL) : NULL;
    if (!tree) return LS_TEXT("");
    check_spans(tree, (tpl_span){0, (uint32_t)source.length});
    strip_spans(tree);
    lockstep_text compact = json_compact(tree, &self->arena);
    cJSON_Delete(tree);
    return compact;
}

static lockstep_text without_blanks(trial *self, lockstep_text text) {
    ls_buffer kept = harness_buffer();
    for (size_t i = 0; i < text.length; i++)
        if (text.data[i] != ' ' && text.data[i] != '\t') ls_buffer_append_byte(&kept, text.data[i]);
    return arena_take(&self->arena, &kept);
}

static size_t count_comment_ends(lockstep_text text) {
    size_t count = 0;
    for (size_t i = 0; i + 3 <= text.length; i++) count += memcmp(text.data + i, "-->", 3) == 0;
    return count;
}

// Returns the formatted source, whose `data` is NULL if the formatter refused.
static lockstep_text check_format(trial *self, lockstep_template_style style) {
    lockstep_text result;
    if (!lockstep_template_format(self->engine, self->asked.input, &style, &result))
        return (lockstep_text){0};
    lockstep_text once = ls_arena_text(&self->arena, result);
    assert(ls_text_equal(without_blanks(self, once), without_blanks(self, self->asked.input)));
    // The language's own procedure breaks this law where `[:x-- >` becomes `[:x-->` inside an HTML comment.
    if (count_comment_ends(once) != count_comment_ends(self->asked.input)) return once;
    bool again = lockstep_template_format(self->engine, once, &style, &result);
    assert(again ? ls_text_equal(result, once) : lockstep_template_engine_error(self->engine)->stop);
    return once;
}

static void check_formatting(trial *self, answer rendered) {
    lockstep_text before = tree_without_spans(self, self->asked.input);
    check_format(self, (lockstep_template_style){0});
    check_format(self, (lockstep_template_style){.tabs = true, .flat_blocks = true});
    lockstep_text respaced = check_format(self, (lockstep_template_style){.keep_indentation = true});
    if (!respaced.data) return;
    lockstep_text after = tree_without_spans(self, respaced);
    assert(!before.length || !after.length || ls_text_equal(before, after));
    assert_same(rendered, run_op(self, "", respaced), FIELD_COL);
}

// ---- Escaped output holds no markup but the templates' own ----

static bool is_written_in_text(trial *self, const char *mark) {
    bool found = false;
    for (size_t i = 0; !found && i <= self->asked.file_count; i++) {
        // JSON is text only if a template includes it.
        if (i && ls_text_holds(ls_text_of(self->asked.files[i - 1].name), LS_TEXT(".json")) &&
            !any_text_holds(&self->asked, "json"))
            continue;
        lockstep_template *parsed = NULL;
        if (!lockstep_template_parse(self->engine, LS_TEXT(""), text_at(&self->asked, i), &parsed)) {
            found = lockstep_template_engine_error(self->engine)->stop;
            continue;
        }
        for (size_t k = 0; k < parsed->tag_count; k++)
            found |= ls_text_holds(parsed->tags[k].text, ls_text_of(mark));
        lockstep_template_free(parsed);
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
    lockstep_template *parsed = NULL;
    if (ls_text_holds(*source, ls_text_of((char[]){'\\', self->open, '\0'})) ||
        !lockstep_template_parse(self->engine, LS_TEXT(""), *source, &parsed))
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
    lockstep_template_free(parsed);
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
    assert_same(rendered, run_within(self, &other, roomy), FIELD_MESSAGE);
}

static void check_laws(trial *self, answer rendered) {
    assert_same(rendered, run_within(self, &self->asked, tight), FIELD_COUNT);
    if (rendered.status == ANSWER_OK) check_escaping(self, rendered.fields[FIELD_TEXT]);
    check_other_delimiters(self, rendered);
    lockstep_template *parsed = NULL;
    if (!lockstep_template_parse(self->engine, LS_TEXT(""), self->asked.input, &parsed)) {
        assert(rendered.status != ANSWER_OK || request_find_file(&self->asked, LS_TEXT("define.json")) ||
               lockstep_template_engine_error(self->engine)->stop);
        return;
    }
    check_tokens(self, parsed);
    lockstep_template_free(parsed);
    check_formatting(self, rendered);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    trial self = {.arena = harness_arena()};
    self.asked = request_from_text(ls_text((const char *)data, size), &self.arena);
    self.asked.op = LS_TEXT("");
    answer rendered = run_within(&self, &self.asked, roomy);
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
