#include "store/pattern.h"

#include "model/text.h"
#include "store/stored.h"

static const char *const side_keys[] = {"impl", "against"};

const char *literal_sort(lockstep_text literal) {
    if (text_is_quoted(literal)) return "string";
    size_t at = 0;
    while (at < literal.length && ls_is_one_of(literal.data[at], "+-.")) at++;
    return at < literal.length && ls_is_digit(literal.data[at]) ? "number" : "word";
}

pattern pattern_copy(const pattern *self, ls_arena *arena) {
    hole *holes = ls_arena_array(arena, self->hole_count, sizeof *holes);
    for (size_t i = 0; i < self->hole_count; i++) {
        holes[i] = self->holes[i];
        if (holes[i].rule) holes[i].rule = ls_arena_text(arena, ls_text_of(holes[i].rule)).data;
    }
    return (pattern){request_copy(&self->example, arena), holes, self->hole_count,
                     failure_copy(&self->fails, arena)};
}

lockstep_text pattern_text(const pattern *self, ls_arena *arena) {
    lockstep_text input = self->example.input;
    ls_buffer text = harness_buffer();
    size_t copied = 0;
    for (size_t i = 0; i < self->hole_count; i++) {
        const hole *next = &self->holes[i];
        ls_buffer_append_text(&text, ls_text_slice(input, copied, next->start));
        // A rule of another grammar has that grammar's name before its own.
        const char *dot = next->rule ? strrchr(next->rule, '.') : NULL;
        const char *name = dot ? dot + 1 : next->rule;
        ls_buffer_format(&text, "<%s>",
                         name ? name : literal_sort(ls_text_slice(input, next->start, next->end)));
        copied = next->end;
    }
    ls_buffer_append_text(&text, ls_text_slice(input, copied, input.length));
    return arena_take(arena, &text);
}

static const char *read_holes(const cJSON *array, ls_arena *arena, pattern *out) {
    if (array && !cJSON_IsArray(array)) return "\"holes\" is not a list";
    hole *holes = ls_arena_array(arena, (size_t)cJSON_GetArraySize(array), sizeof *holes);
    out->holes = holes;
    size_t end = 0;
    for (const cJSON *item = array ? array->child : NULL; item; item = item->next) {
        hole next = {stored_count(item, "start"), stored_count(item, "end"),
                     stored_string(item, "rule", arena)};
        if (next.start < end || next.end <= next.start || next.end > out->example.input.length)
            return "a hole lies outside the input, or overlaps the one before it";
        end = next.end;
        holes[out->hole_count++] = next;
    }
    return NULL;
}

static const char *read_failure(const cJSON *object, ls_arena *arena, pattern *out) {
    failure *fails = &out->fails;
    if (!class_named(json_member_string(object, "class"), &fails->outcome)) return "\"class\" is no class";
    const char *how = json_member_string(object, "difference");
    while (how && (!fails->how || strcmp(how, difference_name(fails->how)) != 0))
        if (++fails->how == DIFFERENCE_COUNT) return "\"difference\" is no sort of difference";
    for (int i = IMPL; i <= AGAINST; i++) {
        answer given = {0};
        const cJSON *side = json_member(object, side_keys[i]);
        const char *fault = side ? answer_read(side, arena, &given) : NULL;
        if (fault) return fault;
        fails->gists[i] = gist_make(given.status, given.fields[FIELD_MESSAGE], &out->example);
        fails->excerpts[i] = given.fields[FIELD_TEXT];
        fails->sorts[i] = excerpt_sort(fails->excerpts[i]);
    }
    return NULL;
}

const char *pattern_read(const cJSON *object, ls_arena *arena, pattern *out) {
    *out = (pattern){0};
    if (!cJSON_IsObject(object)) return "it is not an object";
    const char *fault = request_read(object, arena, &out->example);
    if (!fault) fault = read_holes(json_member(object, "holes"), arena, out);
    return fault ? fault : read_failure(object, arena, out);
}

void pattern_write(const pattern *self, json_writer *writer) {
    int indented_depth = writer->indented_depth;
    json_open(writer, NULL, '{');
    writer->indented_depth = 0;
    request_write(&self->example, writer);
    if (self->hole_count) json_open(writer, "holes", '[');
    for (size_t i = 0; i < self->hole_count; i++) {
        json_open(writer, NULL, '{');
        json_write_number(writer, "start", (double)self->holes[i].start);
        json_write_number(writer, "end", (double)self->holes[i].end);
        json_write_string(writer, "rule", self->holes[i].rule);
        json_close(writer, '}');
    }
    if (self->hole_count) json_close(writer, ']');
    json_write_string(writer, "class", verdict_name(self->fails.outcome));
    json_write_string(writer, "difference", difference_name(self->fails.how));
    for (int i = IMPL; i <= AGAINST; i++) {
        const gist *side = &self->fails.gists[i];
        answer given = {.status = side->status};
        if (side->text.length) given.fields[FIELD_MESSAGE] = side->text;
        if (self->fails.excerpts[i].length) given.fields[FIELD_TEXT] = self->fails.excerpts[i];
        if (given.status != ANSWER_OK || given.fields[FIELD_TEXT].data)
            answer_write(&given, writer, side_keys[i]);
    }
    json_close(writer, '}');
    writer->indented_depth = indented_depth;
}
