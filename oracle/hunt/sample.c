#include "hunt/sample.h"

#include "base/display.h"

#include <errno.h>
#include <stdlib.h>

enum { CAUSE_LENGTH = 36, MAX_CAUSES = 2000, SHOWN_CAUSES = 15 };

// Errors whose messages start alike, digits and quoted text aside.
typedef struct cause {
    char key[CAUSE_LENGTH + 1];
    size_t count;
    lockstep_text message, input;
} cause;

typedef struct tally {
    uint64_t by_status[ANSWER_UNRECORDED], bytes;
    LIST(cause) causes;
    ls_arena arena;
} tally;

static void make_key(lockstep_text message, char *key) {
    size_t length = 0;
    for (size_t i = 0; i < message.length && length < CAUSE_LENGTH; i++) {
        char byte = message.data[i];
        if (length > CAUSE_LENGTH / 3 && (byte == '\'' || byte == '"' || byte == '\n')) break;
        if (ls_is_letter(byte)) key[length++] = byte;
    }
    key[length] = '\0';
}

static void count_cause(tally *self, lockstep_text input, const answer *given) {
    lockstep_text message = given->fields[given->fields[FIELD_CODE].data ? FIELD_CODE : FIELD_MESSAGE];
    cause fresh = {0};
    make_key(message, fresh.key);
    size_t index = 0;
    while (index < self->causes.count && strcmp(self->causes.items[index].key, fresh.key) != 0) index++;
    if (index == MAX_CAUSES) return;
    if (index == self->causes.count) *LIST_ADD(&self->causes) = fresh;
    cause *known = &self->causes.items[index];
    if (known->count++ && known->input.length <= input.length) return;
    known->input = ls_arena_text(&self->arena, input);
    known->message = ls_arena_text(&self->arena, message);
}

static int commonest_first(const void *left, const void *right) {
    const cause *a = left;
    const cause *b = right;
    return a->count == b->count ? strcmp(a->key, b->key) : a->count < b->count ? 1 : -1;
}

static void append_start(ls_buffer *out, lockstep_text text) {
    ls_display_append(out, ls_text_of(text_preview(text).text));
    ls_buffer_append_byte(out, '\n');
}

static void summarize_without_engine(const tally *self, const language *lang, uint64_t count,
                                     ls_buffer *out) {
    if (lang->grammar_path)
        ls_buffer_format(out, "%.1f%% are in the grammar; ",
                         (double)self->by_status[ANSWER_OK] * 100 / (double)count);
    ls_buffer_format(out, "%.0f bytes on average\n", (double)self->bytes / (double)count);
}

static void summarize(tally *self, uint64_t count, ls_buffer *out) {
    double percent = 100.0 / (double)count;
    const uint64_t *by_status = self->by_status;
    ls_buffer_format(out, "%.1f%% evaluate, %.1f%% are rejected, %.1f%% are skipped; %.0f bytes on average\n",
                     (double)by_status[ANSWER_OK] * percent, (double)by_status[ANSWER_ERROR] * percent,
                     (double)(count - by_status[ANSWER_OK] - by_status[ANSWER_ERROR]) * percent,
                     (double)self->bytes / (double)count);
    if (self->causes.count) qsort(self->causes.items, self->causes.count, sizeof(cause), commonest_first);
    for (size_t i = 0; i < self->causes.count && i < SHOWN_CAUSES; i++) {
        ls_buffer_format(out, "%5.1f%%  ", (double)self->causes.items[i].count * percent);
        append_start(out, self->causes.items[i].message);
        ls_buffer_append_string(out, "        ");
        append_start(out, self->causes.items[i].input);
    }
}

static void append_case(const sample_setup *setup, const request *asked, ls_buffer *out) {
    if (setup->as_text) {
        ls_buffer text = harness_buffer();
        request_append_text(asked, &text);
        (setup->is_for_terminal ? ls_display_append_lines : ls_buffer_append_text)(out,
                                                                                   ls_buffer_text(&text));
        ls_buffer_free(&text);
        ls_buffer_append_string(out, setup->count > 1 ? "\n--------\n" : "");
        return;
    }
    json_writer writer = {.out = out};
    json_open(&writer, NULL, '{');
    json_write_string(&writer, "lang", setup->inputs.language->name);
    request_write(asked, &writer);
    json_close(&writer, '}');
    ls_buffer_append_byte(out, '\n');
}

bool sample_print(const sample_setup *setup, FILE *out, ls_buffer *summary) {
    inputs *source = inputs_new(&setup->inputs, summary);
    if (!source) return false;
    tally seen = {.arena = harness_arena()};
    ls_arena arena = harness_arena();
    ls_buffer line = harness_buffer();
    ls_random random = {setup->seed};
    bool written = true;
    for (uint64_t i = 0; i < setup->count && written; i++) {
        ls_arena_reset(&arena);
        lockstep_text text = inputs_generate(source, &random, setup->max_length);
        if (setup->mutates) text = inputs_mutate(source, &random, text, setup->max_length);
        request asked;
        answer given = inputs_run(source, text, &arena, &asked);
        seen.by_status[given.status]++;
        seen.bytes += text.length;
        if (setup->explains && given.status != ANSWER_OK) count_cause(&seen, text, &given);
        ls_buffer_clear(&line);
        append_case(setup, &asked, &line);
        written = fwrite(ls_buffer_text(&line).data, 1, line.length, out) == line.length;
    }
    written = written && fflush(out) == 0;
    if (!written) ls_buffer_format(summary, "cannot write the cases: %s", strerror(errno));
    const language *lang = setup->inputs.language;
    if (written && setup->count && lang->run) summarize(&seen, setup->count, summary);
    if (written && setup->count && !lang->run) summarize_without_engine(&seen, lang, setup->count, summary);

    free(seen.causes.items);
    ls_arena_free(&seen.arena);
    ls_arena_free(&arena);
    ls_buffer_free(&line);
    inputs_delete(source);
    return written;
}
