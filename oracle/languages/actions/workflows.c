// The expressions of GitHub workflow and action files: ${{ }} bodies, and the conditions that need no braces.
#include "base/go_text.h"
#include "base/utf8.h"
#include "languages/yaml/project.h"
#include "model/request_map.h"
#include "os/clock.h"
#include "os/console.h"
#include "os/files.h"
#include "yaml/layout.h"

static const lockstep_text opener = LS_TEXT_INIT("${{");

typedef struct workflow {
    corpus *into;
    request_map *seen;
    const char *path;
    size_t found; // repeats too
    bool is_faulty;

    lockstep_text source;
    size_t counted, line; // `line` is that of the offset `counted`

    const yaml_node *nodes; // of the document that starts at `offset`
    uint32_t node_count;
    size_t offset;
    bool *is_condition; // for each node
} workflow;

static size_t line_at(workflow *self, size_t offset) {
    for (; self->counted < offset; self->counted++) self->line += self->source.data[self->counted] == '\n';
    for (; self->counted > offset; self->counted--)
        self->line -= self->source.data[self->counted - 1] == '\n';
    return self->line;
}

static bool is_space(char c) {
    return c == ' ' || c == '\t' || c == '\r' || c == '\n';
}

// An expression that is written twice is one case, from its first place.
static void add_expression(workflow *self, lockstep_text text, size_t offset) {
    while (text.length && is_space(*text.data)) text = ls_text_slice(text, 1, text.length);
    while (text.length && is_space(text.data[text.length - 1])) text.length--;
    self->found += text.length > 0;
    if (!text.length || request_map_find(self->seen, &(request){.input = text})) return;
    request *asked = LS_ARENA_NEW(&self->into->arena, request);
    asked->input = ls_arena_text(&self->into->arena, text);
    request_map_add(self->seen, asked, asked);
    *LIST_ADD(&self->into->cases) = (corpus_case){*asked, .file = self->path, .line = line_at(self, offset)};
}

// The offset of the next ${{ in [from, end), or `end`.
static size_t next_opener(const char *text, size_t from, size_t end) {
    const char *found = from < end ? memmem(text + from, end - from, opener.data, opener.length) : NULL;
    return found ? (size_t)(found - text) : end;
}

// As the runner does, this ends an expression at the first }} outside single quotes.
static size_t closer_of(lockstep_text text, size_t body) {
    bool is_quoted = false;
    for (size_t at = body; at + 1 < text.length; at++) {
        is_quoted ^= text.data[at] == '\'';
        if (!is_quoted && text.data[at] == '}' && text.data[at + 1] == '}') return at;
    }
    return text.length;
}

// A scalar's text has lost its layout, so each of its openers is paired with the next one in the source.
// Returns whether it has any.
static bool add_bodies(workflow *self, const yaml_node *scalar) {
    lockstep_text text = ls_text(scalar->text, scalar->length);
    size_t start = self->offset + scalar->start;
    size_t end =
        self->offset + scalar->end < self->source.length ? self->offset + scalar->end : self->source.length;
    size_t written = next_opener(self->source.data, start, end);
    size_t closer = 0;
    size_t first = next_opener(text.data, 0, text.length);
    for (size_t at = first; at < text.length; at = next_opener(text.data, at + 1, text.length)) {
        size_t place = written < end ? written : start;
        written = next_opener(self->source.data, written + 1, end);
        if (at < closer) continue;
        closer = closer_of(text, at + opener.length);
        if (closer < text.length) {
            add_expression(self, ls_text_slice(text, at + opener.length, closer), place);
        } else {
            self->is_faulty = !problem("%s:%zu: this ${{ is never closed", self->path, line_at(self, place));
        }
    }
    return first < text.length;
}

// A collection that was still open at a fault runs to the end.
static uint32_t after(const workflow *self, uint32_t index) {
    uint32_t next = yaml_next_sibling(self->nodes, index);
    return next ? next : self->node_count;
}

static uint32_t resolved(const workflow *self, uint32_t index) {
    return self->nodes[index].kind == NODE_ALIAS ? self->nodes[index].target : index;
}

// The value of a mapping's member, or 0, which is the root and so no member.
static uint32_t member(const workflow *self, uint32_t mapping, const char *key) {
    if (self->nodes[mapping].kind != NODE_MAPPING) return 0;
    uint32_t end = after(self, mapping);
    for (uint32_t child = mapping + 1, value; child < end && (value = after(self, child)) < end;
         child = after(self, value)) {
        const yaml_node *name = &self->nodes[child];
        if (name->kind == NODE_SCALAR && ls_text_is(ls_text(name->text, name->length), key))
            return resolved(self, value);
    }
    return 0;
}

// `owner` is a job, or an action's `runs`. An `if` anywhere else, as under `with`, is plain text.
static void mark_conditions(workflow *self, uint32_t owner) {
    static const char *const keys[] = {"if", "pre-if", "post-if"};
    for (size_t i = 0; i < LS_COUNT(keys); i++) self->is_condition[member(self, owner, keys[i])] = true;
    uint32_t steps = member(self, owner, "steps");
    for (uint32_t step = steps + 1; steps && step < after(self, steps); step = after(self, step))
        self->is_condition[member(self, resolved(self, step), "if")] = true;
}

// Other programs' YAML has `jobs` and ${{ }} too, so a file must be named or shaped as GitHub's.
static void add_document(workflow *self, bool is_named_so, ls_arena *scratch) {
    uint32_t jobs = member(self, 0, "jobs");
    uint32_t runs = member(self, 0, "runs");
    if (!is_named_so && !(jobs && member(self, 0, "on")) && !(runs && member(self, runs, "using"))) return;
    self->is_condition = ls_arena_zeroed(scratch, self->node_count, sizeof *self->is_condition);
    if (runs) mark_conditions(self, runs);
    for (uint32_t job = jobs + 1; jobs && job < after(self, jobs); job = after(self, job))
        mark_conditions(self, resolved(self, job));
    for (uint32_t i = 0; i < self->node_count; i++) {
        const yaml_node *node = &self->nodes[i];
        if (node->kind == NODE_SCALAR && !add_bodies(self, node) && i > 0 && self->is_condition[i])
            add_expression(self, ls_text(node->text, node->length), self->offset + node->start);
    }
}

static void add_stream(workflow *self, bool is_named_so) {
    ls_meter meter;
    ls_meter_init(&meter, NULL, NULL, SIZE_MAX);
    ls_arena arena = ls_arena_make(&meter);
    ls_arena scratch = harness_arena();
    yaml_job job = {.meter = &meter, .arena = &arena};
    yaml_stream stream = {.source = self->source, .keeps_offsets = true};
    yaml_layout layout = {.outline.job = &job};
    for (yaml_document document; !job.failed && yaml_stream_next(&stream, &job, &document);) {
        yaml_layout_read(&layout, &document);
        self->nodes = layout.outline.nodes.items;
        self->node_count = (uint32_t)layout.outline.nodes.count;
        self->offset = document.offset;
        if (self->node_count) add_document(self, is_named_so, &scratch);
    }
    if (job.failed && (is_named_so || self->found))
        self->is_faulty = !problem("%s:%zu: not valid YAML", self->path,
                                   line_at(self, self->offset) + (job.line ? job.line - 1 : 0));
    yaml_layout_free(&layout);
    ls_buffer_free(&job.scratch);
    ls_buffer_free(&job.message);
    ls_arena_free(&arena);
    ls_arena_free(&scratch);
}

static bool is_named_as_githubs(const char *path, ls_arena *arena) {
    path = arena_format(arena, "/%s", path);
    return strstr(path, "/.github/workflows/") || strstr(path, "/.gitea/workflows/") ||
           strstr(path, "/.forgejo/workflows/") || path_ends_with(path, "/action.yml") ||
           path_ends_with(path, "/action.yaml");
}

// A file that cannot be parsed at all may be a workflow if it is named so, or holds an opener.
static bool is_readable(const char *path, lockstep_text text, bool is_named_so) {
    bool is_utf16 = ls_text_starts_with(text, LS_TEXT("\xFF\xFE")) ||
                    ls_text_starts_with(text, LS_TEXT("\xFE\xFF")) ||
                    (text.length >= 2 && (!text.data[0] || !text.data[1]));
    if (is_utf16 && (is_named_so || ls_text_holds(text, LS_TEXT("$\0{\0{"))))
        return problem("%s is in UTF-16; save it as UTF-8", path);
    if (text.length > YAML_MAX_INPUT && (is_named_so || ls_text_holds(text, opener)))
        return problem("%s is too large to read as YAML", path);
    return true;
}

static bool read_workflow(corpus *into, request_map *seen, const char *path, bool is_named_so,
                          ls_arena *arena) {
    lockstep_text text;
    if (!read_file(path, arena, &text) || !is_readable(path, text, is_named_so)) return false;
    ls_buffer repaired = harness_buffer();
    ls_go_append_repaired(&repaired, ls_utf8_skip_bom(text));
    workflow file = {into, seen, path, .source = arena_take(arena, &repaired), .line = 1};
    if (file.source.length <= YAML_MAX_INPUT) add_stream(&file, is_named_so);
    into->has_project |= file.found > 0;
    return !file.is_faulty;
}

// It goes on after a faulty file, so that one run names them all.
static bool read_workflows(corpus *into, const corpus_source *from) {
    request_map seen = {0};
    ls_arena arena = harness_arena();
    bool is_read = true;
    for (size_t i = 0; i < from->count && !interrupted(); i++, ls_arena_reset(&arena)) {
        const char *path = from->paths[i];
        is_read &= read_workflow(into, &seen, path, path == from->given || is_named_as_githubs(path, &arena),
                                 &arena);
    }
    ls_arena_free(&arena);
    request_map_free(&seen);
    return is_read;
}

const corpus_reader workflow_reader = {claims_yaml, .read = read_workflows};
