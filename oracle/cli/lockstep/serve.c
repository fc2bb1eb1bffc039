// lockstep serve: the C engines, as an adapter.
#include "base/file.h"
#include "cli/lockstep/sides.h"
#include "model/engines.h"
#include "sides/link.h"

#include <stdlib.h>
#include <unistd.h>

typedef struct server {
    const char *name;
    LIST(side *) engines;  // opened when first asked
    lockstep_text context; // from `setup`; its `data` is NULL until then
    ls_arena lasting, scratch;
    ls_buffer replies;
    size_t line;
} server;

static void close_engines(server *self) {
    while (self->engines.count) side_close(self->engines.items[--self->engines.count]);
}

static side *engine_for(server *self, const language *lang) {
    for (size_t i = 0; i < self->engines.count; i++)
        if (self->engines.items[i]->setup.lang == lang) return self->engines.items[i];
    side_setup setup = {lang, .context = self->context};
    if (!setup.context.data && !corpus_context(lang, &self->lasting, &setup.context)) return NULL;
    side *opened = side_open(self->name, &setup);
    if (opened) *LIST_ADD(&self->engines) = opened;
    return opened;
}

static answer answer_to(server *self, const cJSON *object) {
    const char *name = json_member_string(object, "lang");
    const language *lang = name ? language_named(name) : NULL;
    request asked;
    const char *fault = request_read(object, &self->scratch, &asked);
    if (fault) return answer_saying(ANSWER_UNSUPPORTED, fault);
    side *engine = lang ? engine_for(self, lang) : NULL;
    answer given;
    if (engine && !engine->lacks_language && side_ask(engine, &asked, &self->scratch, &given)) return given;
    return answer_saying(ANSWER_UNSUPPORTED, "there is no engine for this \"lang\" and set-up");
}

static bool serve_line(server *self, lockstep_text line) {
    self->line++;
    if (line.length == 0 || ls_text_is(line, "\r")) return true;
    cJSON *object = json_parse(line, NULL);
    const cJSON *context = json_member(json_member(object, "setup"), "context");
    bool is_object = cJSON_IsObject(object);
    if (context) {
        close_engines(self);
        ls_arena_reset(&self->lasting);
        self->context = json_compact(context, &self->lasting);
    } else if (is_object && !json_member(object, "setup")) {
        answer given = answer_to(self, object);
        json_writer writer = {.out = &self->replies};
        json_open(&writer, NULL, '{');
        if (json_member(object, "id")) json_write_value(&writer, "id", json_member(object, "id"));
        answer_write_members(&given, &writer);
        json_close(&writer, '}');
        ls_buffer_append_byte(&self->replies, '\n');
    }
    cJSON_Delete(object);
    ls_arena_reset(&self->scratch);
    return is_object || problem("line %zu of the input is not a JSON object in UTF-8", self->line);
}

static bool send_replies(server *self) {
    bool sent = ls_file_write_descriptor(STDOUT_FILENO, ls_buffer_text(&self->replies));
    ls_buffer_clear(&self->replies);
    return sent || file_problem("write", "the output");
}

static bool serve(server *self, ls_buffer *input) {
    for (int source = STDIN_FILENO; source >= 0;) {
        size_t scanned = input->length;
        size_t start = 0;
        if (!send_replies(self)) return false;
        if (!process_read(&source, input)) ls_buffer_append_byte(input, '\n');
        for (const char *end; (end = memchr(input->data + scanned, '\n', input->length - scanned));
             start = scanned) {
            scanned = (size_t)(end - input->data) + 1;
            if (!serve_line(self, ls_text(input->data + start, scanned - 1 - start))) return false;
        }
        memmove(input->data, input->data + start, input->length -= start);
        if (input->length > LINK_MAX_LINE_BYTES)
            return problem("line %zu of the input is longer than 16 MiB", self->line + 1);
    }
    return true;
}

static void queue_hello(server *self) {
    json_writer writer = {.out = &self->replies};
    json_open(&writer, NULL, '{');
    json_write_number(&writer, "protocol", PROTOCOL_VERSION);
    json_write_string(&writer, "name", self->name);
    json_write_string(&writer, "version", LOCKSTEP_VERSION);
    json_open(&writer, "languages", '[');
    for (const language *const *lang = languages; *lang; lang++)
        if ((*lang)->run && oracle_followed_by(*lang, self->name))
            json_write_string(&writer, NULL, (*lang)->name);
    json_close(&writer, ']');
    json_close(&writer, '}');
    ls_buffer_append_byte(&self->replies, '\n');
}

static int run(arguments *given) {
    if (given->word_count && !usage_problem(given, "it takes no arguments")) return EXIT_SETUP;
    bool is_next = flag_given(given, "next");
    server self = {is_next ? NEXT_ENGINE_NAME : ENGINE_NAME, .lasting = harness_arena(),
                   .scratch = harness_arena(), .replies = harness_buffer()};
    ls_buffer input = harness_buffer();
    queue_hello(&self);
    bool served = serve(&self, &input);
    served = send_replies(&self) && served;
    close_engines(&self);
    free((void *)self.engines.items);
    ls_buffer_free(&input);
    ls_buffer_free(&self.replies);
    ls_arena_free(&self.lasting);
    ls_arena_free(&self.scratch);
    return served ? EXIT_CLEAN : EXIT_SETUP;
}

const command serve_command = {
    .name = "serve",
    .usage = "[--next]",
    .summary = "Answer the adapter protocol on stdin and stdout, with the C engines",
    .examples = "echo '{\"id\":1,\"lang\":\"expr\",\"input\":\"1e15\"}' | lockstep serve\n",
    .flags = (const flag[]){{"next", NULL, "Answer as c-next", 0}, {0}},
    .run = run,
};
