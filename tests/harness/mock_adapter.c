// usage: mock-adapter [FAULT TRIGGER]...
// The C engines behind the protocol, but misbehaving on inputs that hold TRIGGER. Like the real adapters,
// it holds its replies back while more requests wait.
#include "store/corpus.h"

#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static const char *fault = "";

static bool is(const char *name) {
    return strcmp(fault, name) == 0;
}

static void misbehave(answer *given, double *id) {
    static unsigned asked;
    if (is("die")) {
        fputs("the mock gives up\n", stderr);
        _exit(3);
    }
    if (is("abort")) raise(SIGKILL);
    if (is("close")) close(STDOUT_FILENO);
    while (is("hang") || is("close")) pause();
    while (is("flood")) fprintf(stdout, "%65536s", "x");
    while (is("flood-log")) fprintf(stderr, "%65536s", "x\n");
    while (is("flood-lines")) fputs("\n\n\n\n\n\n\n\n", stdout);
    if (is("garbage")) fputs("Warning: \033[31mred\n", stdout);
    if (is("wrong-id")) ++*id;
    if (is("bad-status")) given->status = ANSWER_UNRECORDED;
    if (is("unsupported")) *given = (answer){.status = ANSWER_UNSUPPORTED};
    if (is("reject")) *given = answer_saying(ANSWER_ERROR, "the mock rejects this");
    if (is("wrong") || (is("flaky") && asked++ % 2 == 0)) given->fields[FIELD_TEXT] = LS_TEXT("wrong");
}

static void reply(const cJSON *object, char **faults, void *engine, ls_arena *arena) {
    request asked;
    if (request_read(object, arena, &asked)) return;
    double id = cJSON_GetNumberValue(json_member(object, "id"));
    answer given = language_named("expr")->run(engine, &asked, arena);
    bool is_triggered = false;
    for (; faults[0] && faults[1] && !is_triggered; faults += 2) {
        fault = faults[0];
        is_triggered = strstr(asked.input.data, faults[1]);
    }
    if (is_triggered) misbehave(&given, &id);

    ls_buffer line = harness_buffer();
    json_writer writer = {.out = &line};
    json_open(&writer, NULL, '{');
    json_write_number(&writer, "id", id);
    answer_write_members(&given, &writer);
    json_close(&writer, '}');
    fprintf(stdout, is("crlf") ? "%s\r\n\r\n" : "%s\n", arena_take(arena, &line).data);
    if (is_triggered && is("die-after")) exit(fflush(stdout));
}

int main(int count, char **words) {
    if (count > 1) fault = words[1];
    if (is("no-hello")) return fputs("cannot find module\n", stderr) > 0;
    printf("{\"protocol\":%d,\"name\":\"mock\",\"version\":\"1.2\",\"languages\":[\"expr\"]}\n",
           is("protocol") ? 2 : 1);
    fflush(stdout);

    const language *lang = language_named("expr");
    void *engine = lang->open(&(engine_setup){0});
    ls_arena arena = harness_arena();
    char *line = NULL;
    size_t capacity = 0;
    for (ssize_t length; (length = getline(&line, &capacity, stdin)) > 0; ls_arena_reset(&arena)) {
        cJSON *object = json_parse(ls_text(line, (size_t)length), NULL);
        const cJSON *context = json_member(json_member(object, "setup"), "context");
        if (context) {
            lang->close(engine);
            engine = lang->open(&(engine_setup){.context = json_compact(context, &arena)});
        }
        reply(object, words + 1, engine, &arena);
        cJSON_Delete(object);
        if (poll(&(struct pollfd){STDIN_FILENO, POLLIN, 0}, 1, 0) == 0) fflush(stdout);
    }
    free(line);
    lang->close(engine);
    ls_arena_free(&arena);
    return 0;
}
