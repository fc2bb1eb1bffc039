#include "matrix.h"

#include "base/number.h"
#include "evaluate.h"
#include "expr/context.h"
#include "expr/value.h"
#include "expression.h"
#include "ids.h"
#include "pieces.h"
#include "rules.h"

enum { LONGEST_RUN_ID = 25, LONGEST_RUN_NAME = 100 };

// The runner tests a filter's leaves with expressions, such as `matrix['node']['version'] == 20`. So do we:
// then the loose `==`, the rounding of numbers and the limits of expressions all apply by themselves.
typedef struct test {
    const expr_node *root;
    struct test *next;
} test;

// An item of `include` or `exclude`.
typedef struct filter {
    test *tests;
    lockstep_member *members; // those that name a vector, and then the extra ones
    size_t count, extra_count;
    bool has_matched;
} filter;

typedef struct filters {
    filter *items;
    size_t count;
} filters;

typedef struct expansion {
    wf_engine *engine;
    const wf_node *matrix;
    ls_arena *arena;  // for the runs
    ls_arena scratch; // for the rest
    lockstep_text stem;
    wf_runs *runs; // NULL while loading, when they are only counted
    size_t run_count;
    wf_names ids;

    lockstep_value vectors; // an object of arrays
    filters includes, excludes;
    lockstep_member *members; // of the combination at hand, with room for every extra one
    expr_binding binding;     // `matrix`, in tests
    lockstep_expr_context context;
} expansion;

static bool is_vector(const wf_node *key) {
    return key[1].rule != RULE_MATRIX_FILTERS;
}

static bool check_vectors(wf_engine *engine, const wf_node *matrix) {
    bool has_runs = false;
    WF_EACH_KEY (key, matrix) {
        const wf_node *value = key + 1;
        bool is_empty = value->kind == LOCKSTEP_WORKFLOW_SEQUENCE && wf_is_end(value + 1);
        if (wf_is_literal(key) && is_vector(key) && is_empty)
            return WF_FAIL(engine, WF_AT_NODE, value, "Matrix vector '%' does not contain any values",
                           wf_text(key));
        has_runs |= is_vector(key) || (wf_is_string(key, "include") && !is_empty);
    }
    return has_runs || wf_fail(engine, WF_AT_NODE, matrix, "Matrix must define at least one vector");
}

static bool read_member(expansion *self, const wf_node *key, lockstep_member *member) {
    *member = (lockstep_member){.key = key->as.text, .key_length = key->length};
    return wf_value_of(key + 1, self->arena, &self->scratch, &member->value);
}

static bool read_vectors(expansion *self) {
    lockstep_member *members =
        ls_arena_array(&self->scratch, wf_count_children(self->matrix) / 2, sizeof *members);
    if (!members) return false;
    size_t count = 0;
    WF_EACH_KEY (key, self->matrix)
        if (is_vector(key) && !read_member(self, key, &members[count++])) return false;
    return lockstep_value_object(&self->scratch, members, count, LOCKSTEP_KEYS_IGNORE_CASE, &self->vectors);
}

// ---- Filters ----

static void append_literal(ls_buffer *out, lockstep_value value) {
    expr_digits digits;
    if (value.kind == LOCKSTEP_KIND_STRING) {
        wf_append_quoted(out, ls_text(value.as.string, value.length));
    } else {
        ls_buffer_append_text(out, value.kind == LOCKSTEP_KIND_NULL
                                       ? LS_TEXT("null")
                                       : expr_text_of(value, LOCKSTEP_EXPR_RUNNER, &digits));
    }
}

// Adds a test for each leaf of `node`, which is what `index` selects from the path in the engine's text.
// Returns where the next test is to be linked, or NULL.
static test **add_tests(expansion *self, test **last, lockstep_value index, const wf_node *node) {
    ls_buffer *path = &self->engine->text;
    size_t length = path->length;
    ls_buffer_append_byte(path, '[');
    append_literal(path, index);
    ls_buffer_append_byte(path, ']');
    if (node->kind == LOCKSTEP_WORKFLOW_MAPPING) {
        WF_EACH_KEY (key, node)
            if (!(last = add_tests(self, last, lockstep_workflow_node_value(key), key + 1))) return NULL;
    } else if (node->kind == LOCKSTEP_WORKFLOW_SEQUENCE) {
        size_t position = 0;
        WF_EACH_ITEM (item, node)
            if (!(last = add_tests(self, last, lockstep_value_number((double)position++), item))) return NULL;
    } else {
        ls_buffer_append_string(path, " == ");
        append_literal(path, lockstep_workflow_node_value(node));
        lockstep_text text = ls_arena_text(&self->scratch, ls_buffer_text(path));
        test *added = *last = LS_ARENA_NEW(&self->scratch, test);
        if (path->failed || !text.data || !added ||
            !wf_parse_expression(self->engine, text, NULL, &self->scratch,
                                 (wf_problem){WF_NOWHERE, .node = node}, &added->root))
            return NULL;
        last = &added->next;
    }
    path->length = length;
    return last;
}

static bool names_vector(const expansion *self, const wf_node *key) {
    return lockstep_value_get(self->vectors, key->as.text, key->length);
}

static bool check_filter(const expansion *self, const wf_node *item, bool excludes) {
    if (wf_is_end(item + 1)) {
        return wf_fail(self->engine, WF_AT_NODE, item,
                       excludes ? "Matrix exclude filter must not be empty"
                                : "Matrix include mapping does not contain any values");
    }
    WF_EACH_KEY (key, item) {
        if (excludes && !names_vector(self, key))
            return WF_FAIL(self->engine, WF_AT_NODE, key,
                           "Matrix exclude key '%' does not match any key within the matrix", wf_text(key));
    }
    return true;
}

static bool read_filter(expansion *self, const wf_node *item, filter *out) {
    *out = (filter){.members =
                        ls_arena_array(&self->scratch, wf_count_children(item) / 2, sizeof(lockstep_member))};
    if (!out->members) return false;
    ls_buffer_clear(&self->engine->text);
    ls_buffer_append_string(&self->engine->text, "matrix");
    test **last = &out->tests;
    WF_EACH_KEY (key, item) {
        if (!names_vector(self, key)) continue;
        if (!read_member(self, key, &out->members[out->count++]) ||
            !(last = add_tests(self, last, lockstep_workflow_node_value(key), key + 1)))
            return false;
    }
    WF_EACH_KEY (key, item) {
        if (names_vector(self, key)) continue;
        out->extra_count++;
        if (!read_member(self, key, &out->members[out->count++])) return false;
    }
    return true;
}

static bool read_filters(expansion *self, const char *name, filters *out) {
    const wf_node *list = wf_get(self->matrix, name);
    if (!list) return true;
    if (!(out->items = ls_arena_array(&self->scratch, wf_count_children(list), sizeof(filter)))) return false;
    WF_EACH_ITEM (item, list)
        if (!check_filter(self, item, out == &self->excludes) ||
            !read_filter(self, item, &out->items[out->count++]))
            return false;
    return true;
}

static bool run_tests(expansion *self, const filter *tested, bool *matches) {
    lockstep_value result = lockstep_value_boolean(true);
    for (const test *next = tested->tests; next && result.as.boolean; next = next->next) {
        if (!wf_evaluate_expression(self->engine, next->root, &self->context, WF_MATRIX_FILTER,
                                    (wf_problem){WF_NOWHERE, .node = self->matrix}, &result))
            return false;
    }
    *matches = result.as.boolean;
    return ls_meter_step(&self->engine->meter, 1);
}

// ---- Runs ----

static size_t bytes_of(lockstep_value value) {
    size_t bytes = value.kind == LOCKSTEP_KIND_NULL ? WF_REFERENCE_BYTES : WF_OBJECT_BYTES;
    if (value.kind == LOCKSTEP_KIND_STRING)
        return bytes + wf_string_bytes(ls_text(value.as.string, value.length));
    for (size_t i = 0; !expr_is_primitive(value) && i < value.length; i++) {
        if (value.kind == LOCKSTEP_KIND_ARRAY) {
            bytes += bytes_of(value.as.items[i]);
        } else {
            const lockstep_member *member = &value.as.members[i];
            bytes +=
                bytes_of(lockstep_value_string(member->key, member->key_length)) + bytes_of(member->value);
        }
    }
    return bytes;
}

// Appends the text of each leaf that has any: to a name with commas between, and to an id with `_`.
static void append_leaves(ls_buffer *out, size_t start, lockstep_value value, bool is_id) {
    for (size_t i = 0; !expr_is_primitive(value) && i < value.length; i++)
        append_leaves(out, start,
                      value.kind == LOCKSTEP_KIND_ARRAY ? value.as.items[i] : value.as.members[i].value,
                      is_id);
    if (!expr_is_primitive(value)) return;
    expr_digits digits;
    lockstep_text text = expr_text_of(value, LOCKSTEP_EXPR_RUNNER, &digits);
    if (!text.length) return;
    if (!is_id) {
        ls_buffer_append_string(out, out->length > start ? ", " : " (");
        ls_buffer_append_text(out, text);
        return;
    }
    if (out->length > start || ls_is_digit(*text.data) || *text.data == '-') ls_buffer_append_byte(out, '_');
    wf_append_to_id(out, text);
}

// Returns the length of the run's id, or 0.
static size_t take_id(expansion *self, const lockstep_member *members, size_t count) {
    ls_buffer *text = &self->engine->text;
    ls_buffer_clear(text);
    for (size_t i = 0; i < count; i++) append_leaves(text, 0, members[i].value, true);
    lockstep_text id = text->length ? ls_buffer_text(text) : LS_TEXT("job");
    while (ls_text_starts_with(id, LS_TEXT("__"))) id = ls_text_slice(id, 1, id.length);
    return text->failed ? 0 : wf_take_id(self->engine, &self->ids, id, LONGEST_RUN_ID, self->matrix);
}

// Its `data` is NULL on failure.
static lockstep_text make_name(expansion *self, const lockstep_member *members, size_t count) {
    ls_buffer *name = &self->engine->text;
    ls_buffer_clear(name);
    // Enough of a long stem to be cut below.
    enum { MOST_BYTES = LS_UTF8_MAX * (LONGEST_RUN_NAME + 1) };
    ls_buffer_append(name, self->stem.data, self->stem.length < MOST_BYTES ? self->stem.length : MOST_BYTES);
    size_t start = name->length;
    for (size_t i = 0; i < count; i++) append_leaves(name, start, members[i].value, false);
    if (name->length > start) ls_buffer_append_byte(name, ')');
    if (ls_utf8_utf16_length(ls_buffer_text(name)) > LONGEST_RUN_NAME) {
        wf_cut(name, 0, LONGEST_RUN_NAME - strlen("..."));
        ls_buffer_append_string(name, "...");
    }
    return name->failed ? (lockstep_text){0} : ls_arena_text(self->arena, ls_buffer_text(name));
}

static bool keep_run(expansion *self, lockstep_workflow_run run) {
    wf_runs *runs = self->runs;
    if (runs->count == runs->capacity &&
        !(runs->items = wf_grow(self->arena, runs->items, &runs->capacity, sizeof run)))
        return false;
    runs->items[runs->count++] = run;
    return run.name.data;
}

// The first `named` members give the run its name. Of the others, the last of one key wins.
static bool add_run(expansion *self, const lockstep_member *members, size_t named, size_t count) {
    size_t id_length = take_id(self, members, named);
    if (!id_length) return false;
    lockstep_workflow_run run = {.name = self->runs ? make_name(self, members, named) : LS_TEXT("")};
    // Repeated keys take room, which only the finished object should keep.
    ls_arena merging = ls_arena_make(&self->engine->meter);
    if (count > named + WF_FEW_NAMES) {
        if (!lockstep_value_object(&merging, members, count, LOCKSTEP_KEYS_IGNORE_CASE, &run.matrix))
            return false;
        members = run.matrix.as.members;
        count = run.matrix.length;
    }
    bool is_made = lockstep_value_object(self->arena, members, count, LOCKSTEP_KEYS_IGNORE_CASE, &run.matrix);
    ls_arena_free(&merging);
    if (!is_made) return false;
    size_t bytes = WF_OBJECT_BYTES + WF_STRING_BYTES + 2 * id_length + wf_string_bytes(run.name) +
                   wf_string_bytes(LS_TEXT("matrix")) + bytes_of(run.matrix);
    self->run_count++;
    return wf_charge(self->engine, bytes, WF_NOWHERE, self->matrix) && wf_step(self->engine, bytes) &&
           (!self->runs || keep_run(self, run));
}

static bool try_combination(expansion *self) {
    size_t count = self->vectors.length;
    bool matches = false;
    for (size_t i = 0; i < self->excludes.count; i++) {
        if (!run_tests(self, &self->excludes.items[i], &matches)) return false;
        if (matches) return true;
    }
    for (size_t i = 0; i < self->includes.count; i++) {
        filter *include = &self->includes.items[i];
        if (!run_tests(self, include, &matches)) return false;
        if (!matches) continue;
        include->has_matched = true;
        memcpy(self->members + count, include->members + include->count - include->extra_count,
               include->extra_count * sizeof *self->members);
        count += include->extra_count;
    }
    return ls_meter_step(&self->engine->meter, 4 * count) &&
           add_run(self, self->members, self->vectors.length, count);
}

// The last vector turns fastest.
static bool try_product(expansion *self) {
    const lockstep_member *vectors = self->vectors.as.members;
    size_t count = self->vectors.length;
    uint64_t product = count > 0;
    for (size_t i = 0; i < count; i++) {
        if ((product *= vectors[i].value.length) > INT32_MAX)
            return wf_fail(self->engine, WF_NOWHERE, self->matrix,
                           "Arithmetic operation resulted in an overflow.");
    }
    size_t room = count;
    for (size_t i = 0; i < self->includes.count; i++) room += self->includes.items[i].extra_count;
    self->members = ls_arena_array(&self->scratch, room, sizeof *self->members);
    uint32_t *positions = ls_arena_zeroed(&self->scratch, count, sizeof *positions);
    // Tests see one object, whose values change: its keys, and so the way that they are found, do not.
    lockstep_value *tested = &self->binding.value;
    if (!self->members || !positions ||
        !lockstep_value_object(&self->scratch, vectors, count, LOCKSTEP_KEYS_IGNORE_CASE, tested))
        return false;
    lockstep_member *seen = (lockstep_member *)tested->as.members;
    for (; product > 0; product--) {
        for (size_t i = 0; i < count; i++) {
            seen[i].value = vectors[i].value.as.items[positions[i]];
            self->members[i] = seen[i];
        }
        if (!ls_meter_step(&self->engine->meter, 1 + count / 4) || !try_combination(self)) return false;
        for (size_t i = count; i-- > 0 && ++positions[i] == vectors[i].value.length;) positions[i] = 0;
    }
    return true;
}

static bool expand_matrix(expansion *self) {
    wf_names_init(&self->ids, &self->scratch);
    self->binding =
        (expr_binding){.name = LS_TEXT("matrix"), .hash = lockstep_key_hash("matrix", strlen("matrix"))};
    self->context.values = &self->binding;
    if (!read_vectors(self) || !read_filters(self, "include", &self->includes) ||
        !read_filters(self, "exclude", &self->excludes) || !try_product(self))
        return false;
    for (size_t i = 0; i < self->includes.count; i++) {
        const filter *include = &self->includes.items[i];
        if (!include->has_matched && !add_run(self, include->members, include->count, include->count))
            return false;
    }
    // Each run's `strategy`: its name, and an object of four keys and values.
    size_t bytes = wf_string_bytes(LS_TEXT("strategy")) + 9 * (size_t)WF_OBJECT_BYTES +
                   4 * (size_t)WF_STRING_BYTES +
                   2 * strlen("fail-fast"
                              "job-index"
                              "job-total"
                              "max-parallel");
    return wf_charge(self->engine, self->run_count * bytes, WF_NOWHERE, self->matrix);
}

// ---- Strategies ----

static bool describe_runs(const wf_node *strategy, bool has_matrix, ls_arena *arena, const wf_runs *runs) {
    const wf_node *fail_fast = wf_get(strategy, "fail-fast");
    const wf_node *limit = wf_get(strategy, "max-parallel");
    // .NET makes a number that is too large for 32 bits negative, which is no limit.
    bool is_limited = has_matrix && limit && limit->as.number >= 1 && limit->as.number < INT32_MAX + 1.0;
    lockstep_member members[] = {
        {"fail-fast", 9, 0, lockstep_value_boolean(!fail_fast || fail_fast->as.boolean)},
        {"job-index", 9, 0, lockstep_value_number(0)},
        {"job-total", 9, 0, lockstep_value_number((double)runs->count)},
        {"max-parallel", 12, 0,
         lockstep_value_number(is_limited ? (int32_t)limit->as.number : (double)runs->count)},
    };
    for (size_t i = 0; i < runs->count; i++, members[1].value.as.number++)
        if (!lockstep_value_object(arena, members, LS_COUNT(members), LOCKSTEP_KEYS_IGNORE_CASE,
                                   &runs->items[i].strategy))
            return false;
    return true;
}

static bool expand(wf_engine *engine, const wf_node *strategy, lockstep_text stem, ls_arena *arena,
                   wf_runs *runs) {
    uint64_t storage[1024];
    expansion self = {.engine = engine, .matrix = wf_get(strategy, "matrix"), .stem = stem, .runs = runs};
    self.scratch = ls_arena_over(&engine->meter, storage, sizeof storage);
    self.arena = arena ? arena : &self.scratch;
    bool succeeded = !self.matrix || expand_matrix(&self);
    if (succeeded && runs) {
        succeeded =
            (self.run_count || keep_run(&self, (lockstep_workflow_run){.name = make_name(&self, NULL, 0)})) &&
            describe_runs(strategy, self.run_count > 0, arena, runs);
    }
    ls_arena_free(&self.scratch);
    return succeeded;
}

bool wf_check_strategy(wf_engine *engine, const wf_node *strategy) {
    const wf_node *matrix = wf_get(strategy, "matrix");
    if (!matrix || !wf_is_collection(matrix)) return true;
    return check_vectors(engine, matrix) &&
           (strategy->flags & WF_HAS_EXPRESSION || expand(engine, strategy, LS_TEXT(""), NULL, NULL));
}

bool wf_expand_strategy(wf_engine *engine, const wf_node *strategy, lockstep_text stem, ls_arena *arena,
                        wf_runs *runs) {
    const wf_node *matrix = wf_get(strategy, "matrix");
    *runs = (wf_runs){0};
    return (!matrix || check_vectors(engine, matrix)) && expand(engine, strategy, stem, arena, runs);
}
