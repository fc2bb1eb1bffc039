// Each function takes the place to read at, and pushes one value. It returns NULL to give up. One that reads
// whole lines returns the next content after them, whose column it leaves in `column`.
//
// Only scalars that lie on one line and need no unescaping are read here. The rest go to scalar.c.
#include "yaml/direct.h"

#include "base/utf8.h"
#include "base/vector.h"
#include "yaml/evaluate.h"
#include "yaml/resolve.h"

// It recurses, so it leaves deep documents alone; and also keys that come near Go's limit.
enum { MAX_DEPTH = 48, MAX_KEY_LENGTH = 1000 };

// What evaluate.c would have counted so far, if every alias were written out.
typedef struct tally {
    size_t nodes;
    size_t text_bytes;
} tally;

typedef struct anchored {
    yaml_value value;
    tally size; // zeros until the value is complete
} anchored;

typedef struct direct {
    yaml_job *job;
    const yaml_document *document;
    yaml_values values;
    const char *line_start;
    ptrdiff_t column; // -1 at the end of the document
    size_t depth_left;
    bool is_tagged; // the plain scalar being read is a string, whatever it spells

    tally seen;
    size_t written_nodes;  // those that are no alias, and come from none
    size_t aliased_nodes;  // those that come from one
    double aliased_share;  // the highest that it has been
    size_t expansion_left; // the job's, which changes only if the document is read
    ls_table anchors;      // of anchored
    ls_arena table_arena;
} direct;

#define INLINE static inline __attribute__((always_inline))

static const char *read_block_node(direct *self, const char *at, ptrdiff_t indent);
static const char *read_flow_collection(direct *self, const char *at);
static const char *read_tagged_node(direct *self, const char *at, ptrdiff_t indent, bool in_flow);

// ---- Gaps ----

INLINE const char *after_spaces(const char *at) {
    if (*at != ' ') return at;
    return at[1] != ' ' ? at + 1 : yaml_after_spaces(at);
}

INLINE bool is_blank(char byte) {
    return byte == ' ' || byte == '\n';
}

INLINE bool at_dash(const char *at) {
    return *at == '-' && is_blank(at[1]);
}

// Whether the line holds nothing more but a comment. `at` is past any spaces.
INLINE bool ends_line(const char *at) {
    return *at == '\n' || (*at == '#' && at[-1] == ' ');
}

// From the start of a line, past those that are empty or comments.
INLINE const char *find_content(direct *self, const char *line) {
    for (;;) {
        const char *at = yaml_after_spaces(line);
        if (*at != '\n' && *at != '#') {
            self->line_start = line;
            self->column = *at ? at - line : -1;
            return at;
        }
        line = *at == '\n' ? at + 1 : strchr(at, '\n') + 1;
    }
}

INLINE const char *finish_line(direct *self, const char *at) {
    if (*at != '\n') {
        at = after_spaces(at);
        if (!ends_line(at)) return NULL;
        at = strchr(at, '\n');
    }
    return find_content(self, at + 1);
}

INLINE const char *skip_flow_gap(direct *self, const char *at) {
    at = after_spaces(at);
    return ends_line(at) ? finish_line(self, at) : at;
}

// ---- Scalars ----

INLINE bool count_node(direct *self, size_t text_length) {
    self->written_nodes++;
    self->seen.nodes++;
    self->seen.text_bytes += text_length;
    return ls_meter_step(self->job->meter, 1);
}

INLINE bool push_scalar(direct *self, lockstep_text text, bool is_plain) {
    if (!count_node(self, text.length) || !YAML_RESERVE(self->job->meter, self->values, 1)) return false;
    yaml_value *value = &self->values.items[self->values.count++];
    *value = yaml_string(text);
    return !is_plain || !yaml_may_be_typed(text) || self->is_tagged || yaml_infer(self->job, value);
}

// "---" and "..." are left to the full reader wherever they stand.
INLINE bool starts_plain(const char *at) {
    static const bool is_mark[256] = {['-'] = 1, ['.'] = 1,  ['?'] = 1,  [':'] = 1,  [','] = 1, ['['] = 1,
                                      [']'] = 1, ['{'] = 1,  ['}'] = 1,  ['#'] = 1,  ['&'] = 1, ['*'] = 1,
                                      ['!'] = 1, ['|'] = 1,  ['>'] = 1,  ['%'] = 1,  ['@'] = 1, ['`'] = 1,
                                      ['"'] = 1, ['\''] = 1, ['\t'] = 1, ['\n'] = 1, ['\0'] = 1};
    if (!is_mark[(unsigned char)*at]) return true;
    return (*at == '-' || *at == '.') && !is_blank(at[1]) && (at[1] != *at || at[2] != *at);
}

// Where a plain scalar ends on its line: at a colon that makes it a key, a comment, the line's end, a tab, or
// within brackets their marks.
INLINE const char *find_plain_end(const char *at, bool in_flow) {
    for (;;) {
        ls_vector bytes = ls_vector_load(at);
        ls_matches stops = (bytes == ':') | (bytes == '#') | (bytes <= '\n');
        if (in_flow)
            stops |= (bytes == ',') | (bytes == '?') | ((bytes | 0x20) == '{') | ((bytes | 0x20) == '}');
        for (unsigned bits = ls_vector_bits(stops); bits; bits &= bits - 1) {
            const char *stop = at + (unsigned)__builtin_ctz(bits);
            if (*stop == ':' ? is_blank(stop[1]) : *stop != '#' || stop[-1] == ' ') return stop;
        }
        at += LS_VECTOR_SIZE;
    }
}

INLINE lockstep_text trimmed(const char *start, const char *end) {
    while (end[-1] == ' ') end--;
    return ls_text(start, (size_t)(end - start));
}

// Any scalar, through scalar.c. Returns where that stops.
static const char *read_long_scalar(direct *self, const char *at, ptrdiff_t indent) {
    yaml_cursor cursor = {.at = at,
                          .line_start = self->line_start,
                          .counted = self->line_start,
                          .indent = (int)indent,
                          .job = self->job,
                          .document = *self->document};
    yaml_token token;
    bool is_quoted = *at == '"' || *at == '\'';
    bool is_block = *at == '|' || *at == '>';
    bool ends_on_new_line = false;
    bool is_read = is_quoted  ? yaml_read_quoted(&cursor, &token)
                   : is_block ? yaml_read_block_scalar(&cursor, &token)
                              : yaml_read_plain(&cursor, &token, &ends_on_new_line);
    if (!is_read || !push_scalar(self, token.text, !is_quoted && !is_block)) return NULL;
    self->line_start = cursor.line_start;
    if (is_quoted) return cursor.at;
    return is_block || ends_on_new_line ? find_content(self, cursor.line_start)
                                        : finish_line(self, cursor.at);
}

INLINE const char *read_quoted(direct *self, const char *at) {
    for (const char *next = at + 1;; next += LS_VECTOR_SIZE) {
        ls_vector bytes = ls_vector_load(next);
        unsigned stops = ls_vector_bits((bytes == (uint8_t)*at) | (bytes == '\\') | (bytes == '\n'));
        if (!stops) continue;
        const char *close = next + (unsigned)__builtin_ctz(stops);
        if (*close != *at || close[1] == *at) return read_long_scalar(self, at, -1);
        return push_scalar(self, ls_text(at + 1, (size_t)(close - at - 1)), false) ? close + 1 : NULL;
    }
}

// Finishes a plain scalar outside brackets, whose first line stops at `end`.
INLINE const char *finish_plain(direct *self, const char *at, const char *end, ptrdiff_t indent) {
    const char *line_start = self->line_start;
    const char *next = finish_line(self, end);
    if (!next) return NULL;
    if (self->column <= indent) return push_scalar(self, trimmed(at, end), true) ? next : NULL;
    self->line_start = line_start;
    return read_long_scalar(self, at, indent);
}

// ---- Anchors, aliases and merges ----

// `at` is at the &, * or !.
static lockstep_text name_at(const char *at) {
    const char *end = at + 1;
    while (ls_is_word_byte(*end) || *end == '-') end++;
    return ls_text(at + 1, (size_t)(end - at - 1));
}

static const char *read_alias(direct *self, const char *at) {
    lockstep_text name = name_at(at);
    const anchored *target = ls_table_find(&self->anchors, name);
    if (!target || !target->size.nodes) return NULL;
    size_t cost = target->size.nodes * YAML_VALUE_COST + target->size.text_bytes;
    if (cost > self->expansion_left || !ls_meter_step(self->job->meter, cost / YAML_BYTES_PER_STEP) ||
        !YAML_PUSH(self->job->meter, self->values, target->value))
        return NULL;
    self->expansion_left -= cost;
    self->seen.nodes += 1 + target->size.nodes;
    self->seen.text_bytes += name.length + target->size.text_bytes;
    self->aliased_nodes += target->size.nodes;
    double share = (double)self->aliased_nodes / (double)(self->aliased_nodes + self->written_nodes);
    if (share > self->aliased_share) self->aliased_share = share;
    return name.data + name.length;
}

static bool has_ordinary_keys(const yaml_value *value) {
    if (value->type != TYPE_OBJECT || value->flags) return false;
    for (size_t i = 0; i < value->count; i++)
        if (value->members[i].key.flags) return false;
    return true;
}

// Replaces the last key, "<<", and its value with the members that they bring. That value, at `at`, has to be
// an alias or a list of them. Later members win, so a list is taken last to first.
static bool merge(direct *self, const char *at, size_t written_before) {
    yaml_value given = self->values.items[self->values.count - 1];
    self->values.count -= 2;
    bool is_list = *at == '[';
    if ((!is_list && *at != '*') || self->written_nodes != written_before + is_list) return false;
    // Go counts neither the key nor a list, though the key's cost stays.
    self->written_nodes -= 1 + is_list;
    self->seen.nodes -= 1 + is_list;
    self->seen.text_bytes += YAML_VALUE_COST;
    for (size_t i = is_list ? given.count : 1; i-- > 0;) {
        const yaml_value *mapping = is_list ? &given.items[i] : &given;
        if (!has_ordinary_keys(mapping) ||
            !YAML_RESERVE(self->job->meter, self->values, 2 * (size_t)mapping->count))
            return false;
        memcpy(self->values.items + self->values.count, mapping->members,
               mapping->count * sizeof(yaml_member));
        self->values.count += 2 * (size_t)mapping->count;
    }
    return true;
}

// ---- Collections ----

INLINE bool open_collection(direct *self) {
    return self->depth_left-- && count_node(self, 0);
}

INLINE const char *close_collection(direct *self, bool is_mapping, size_t base, const char *after) {
    self->depth_left++;
    bool is_made = is_mapping ? yaml_make_object(self->job, &self->values, base)
                              : yaml_make_array(self->job, &self->values, base);
    return is_made ? after : NULL;
}

// Returns the place after the colon.
INLINE const char *read_key(direct *self, const char *at, bool in_flow) {
    const char *colon = NULL;
    if (starts_plain(at)) {
        colon = find_plain_end(at, in_flow);
        if (*colon != ':' || !push_scalar(self, trimmed(at, colon), true)) return NULL;
    } else {
        const char *line_start = self->line_start;
        if ((*at != '"' && *at != '\'') || !(colon = read_quoted(self, at))) return NULL;
        colon = after_spaces(colon);
        if (*colon != ':' || self->line_start != line_start || (!in_flow && !is_blank(colon[1]))) return NULL;
    }
    return colon - at <= MAX_KEY_LENGTH ? colon + 1 : NULL;
}

INLINE bool is_merge_key(const direct *self, const char *at) {
    return *at == '<' && at[1] == '<' && YAML_TOP(self->values)->count == 2;
}

INLINE const char *read_flow_node(direct *self, const char *at) {
    if (*at == '"' || *at == '\'') return read_quoted(self, at);
    if (*at == '[' || *at == '{') return read_flow_collection(self, at);
    if (*at == '!') return read_tagged_node(self, at, -1, true);
    if (!starts_plain(at)) return *at == '*' ? read_alias(self, at) : NULL;
    const char *end = find_plain_end(at, true);
    return push_scalar(self, trimmed(at, end), true) ? end : NULL;
}

static const char *read_flow_collection(direct *self, const char *at) {
    bool is_mapping = *at == '{';
    char close = is_mapping ? '}' : ']';
    size_t base = self->values.count;
    if (!open_collection(self)) return NULL;
    for (at = skip_flow_gap(self, at + 1); *at != close;) {
        if (is_mapping) {
            if (*at == '<' || !(at = read_key(self, at, true))) return NULL;
            at = skip_flow_gap(self, at);
        }
        if (!(at = read_flow_node(self, at))) return NULL;
        at = skip_flow_gap(self, at);
        if (*at == close) break;
        if (*at != ',') return NULL;
        at = skip_flow_gap(self, at + 1);
    }
    return close_collection(self, is_mapping, base, at + 1);
}

static const char *read_sequence(direct *self, const char *at);

// What follows a colon or a dash on the lines below. A mapping's sequence need not be indented.
INLINE const char *read_below(direct *self, const char *at, ptrdiff_t indent, bool in_mapping) {
    at = finish_line(self, at);
    if (self->column > indent) return read_block_node(self, at, indent);
    if (in_mapping && self->column == indent && at_dash(at)) return read_sequence(self, at);
    return push_scalar(self, LS_TEXT(""), true) ? at : NULL;
}

// A node that starts on this line, and is no block collection.
INLINE const char *read_inline(direct *self, const char *at, ptrdiff_t indent) {
    if (starts_plain(at)) return finish_plain(self, at, find_plain_end(at, false), indent);
    if (*at == '|' || *at == '>') return read_long_scalar(self, at, indent);
    if (*at == '!') return read_tagged_node(self, at, indent, false);
    at = read_flow_node(self, at);
    return at ? finish_line(self, at) : NULL;
}

// "!!str", or an application's own tag such as "!Ref". Either makes a scalar a string, and no more.
static const char *read_tagged_node(direct *self, const char *at, ptrdiff_t indent, bool in_flow) {
    lockstep_text name = name_at(at[1] == '!' ? at + 1 : at);
    if (!name.length || (at[1] == '!' && !ls_text_is(name, "str")) || !is_blank(name.data[name.length]))
        return NULL;
    at = after_spaces(name.data + name.length);
    if (*at == '!' || *at == '*') return NULL;
    if (ends_line(at)) {
        at = in_flow ? NULL : finish_line(self, at);
        if (!at || self->column <= indent || *at == '!' || *at == '*') return NULL;
        at = read_block_node(self, at, indent);
        return at && YAML_TOP(self->values)->type >= TYPE_ARRAY ? at : NULL;
    }
    self->is_tagged = starts_plain(at);
    at = in_flow ? read_flow_node(self, at) : read_inline(self, at, indent);
    self->is_tagged = false;
    return at;
}

// A name that is given twice is left to the full reader.
static const char *read_anchored(direct *self, const char *at, ptrdiff_t indent, bool in_mapping) {
    lockstep_text name = name_at(at);
    at = name.data + name.length;
    if (!name.length || !is_blank(*at) || ls_table_find(&self->anchors, name)) return NULL;
    anchored *anchor = ls_table_add(&self->anchors, &self->table_arena, name, sizeof *anchor);
    tally before = self->seen;
    size_t written_before = self->written_nodes;
    at = after_spaces(at);
    if (!anchor) return NULL;
    at = ends_line(at) ? read_below(self, at, indent, in_mapping) : read_inline(self, at, indent);
    // An alias cannot have an anchor.
    if (!at || self->written_nodes == written_before) return NULL;
    *anchor = (anchored){*YAML_TOP(self->values),
                         {self->seen.nodes - before.nodes, self->seen.text_bytes - before.text_bytes}};
    return at;
}

// `colon` is just past the first key, which has been pushed.
static const char *read_mapping(direct *self, const char *at, const char *colon) {
    ptrdiff_t indent = at - self->line_start;
    size_t base = self->values.count - 1;
    if (!open_collection(self)) return NULL;
    for (;;) {
        bool merges = is_merge_key(self, at);
        size_t written_before = self->written_nodes;
        const char *value = after_spaces(colon);
        at = ends_line(value) ? read_below(self, value, indent, true)
             : *value == '&'  ? read_anchored(self, value, indent, true)
                              : read_inline(self, value, indent);
        if (!at || self->column > indent || (merges && !merge(self, value, written_before))) return NULL;
        if (self->column < indent) return close_collection(self, true, base, at);
        if (!(colon = read_key(self, at, false))) return NULL;
    }
}

static const char *read_sequence(direct *self, const char *at) {
    ptrdiff_t indent = at - self->line_start;
    size_t base = self->values.count;
    if (!open_collection(self)) return NULL;
    do {
        at = after_spaces(at + 1);
        at = ends_line(at) ? read_below(self, at, indent, false)
             : *at == '&'  ? read_anchored(self, at, indent, false)
                           : read_block_node(self, at, indent);
        if (!at || self->column > indent) return NULL;
    } while (self->column == indent && at_dash(at));
    return close_collection(self, false, base, at);
}

// A node where a key or a dash may stand. `indent` is the column of the collection around it.
static const char *read_block_node(direct *self, const char *at, ptrdiff_t indent) {
    if (starts_plain(at)) {
        const char *end = find_plain_end(at, false);
        if (*end != ':') return finish_plain(self, at, end, indent);
        if (end - at > MAX_KEY_LENGTH || !push_scalar(self, trimmed(at, end), true)) return NULL;
        return read_mapping(self, at, end + 1);
    }
    if (at_dash(at)) return read_sequence(self, at);
    if (*at != '"' && *at != '\'') return read_inline(self, at, indent);
    const char *line_start = self->line_start;
    const char *end = read_quoted(self, at);
    if (!end) return NULL;
    end = after_spaces(end);
    if (*end != ':') return finish_line(self, end);
    bool is_key = is_blank(end[1]) && self->line_start == line_start && end - at <= MAX_KEY_LENGTH;
    return is_key ? read_mapping(self, at, end + 1) : NULL;
}

static bool read_root(direct *self) {
    const char *at = find_content(self, ls_utf8_skip_bom(self->document->text).data);
    if (self->column == 0 && memcmp(at, "---", 3) == 0) at = finish_line(self, at + 3);
    if (!at || !(at = read_block_node(self, at, -1)) || *at) return false;
    const yaml_value *root = YAML_TOP(self->values);
    return !root->flags && root->depth <= self->depth_left &&
           !yaml_is_aliasing_excessive(self->seen.nodes + 1, self->aliased_share);
}

bool yaml_read_directly(yaml_job *job, const yaml_document *document, yaml_values *values) {
    if (!document->is_ordinary) return false;
    size_t allowed = job->meter->budget.max_depth;
    direct self;
    self.job = job;
    self.document = document;
    self.values = *values;
    self.depth_left = allowed < MAX_DEPTH ? allowed : MAX_DEPTH;
    self.is_tagged = false;
    self.seen = (tally){0};
    self.written_nodes = self.aliased_nodes = 0;
    self.aliased_share = 0;
    self.expansion_left = job->expansion_left;
    self.anchors = (ls_table){0};
    self.table_arena = ls_arena_make(job->meter);

    bool is_read = read_root(&self);
    if (self.anchors.rows) ls_arena_free(&self.table_arena);
    if (is_read) {
        job->expansion_left = self.expansion_left;
    } else {
        // The full reader may come to another fault first.
        self.values.count = values->count;
        job->failed = false;
        job->line = 0;
        ls_buffer_clear(&job->message);
        ls_buffer_clear(&job->scratch);
    }
    *values = self.values;
    return is_read;
}
