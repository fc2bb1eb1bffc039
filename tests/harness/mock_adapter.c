// usage: mock-adapter [--once CONTEXT_FILE] [FAULT TRIGGER]...
// The C engine of `expr` behind the protocol, but misbehaving at each TRIGGER. Like the real adapters, it
// holds its replies back while more requests wait. With --once it is a plain command, with its input on
// stdin.
//
//     TEXT   inputs that hold it
//     #N     every Nth request of one process
//     %N     every Nth request of all processes, which count in the file `asked`
//     @N     the Nth of those alone
//
// MOCK_HELLO holds more members for its hello. Each misdeed adds a byte to the file that MOCK_WITNESS names.
#include "base/file.h"
#include "store/corpus.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static const char *fault = "";

static bool is(const char *name) {
    return strcmp(fault, name) == 0;
}

// Returns the file's new size.
static long add_byte_to(const char *path) {
    int file = open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600);
    if (file < 0 || write(file, ".", 1) != 1) abort();
    long size = lseek(file, 0, SEEK_CUR);
    close(file);
    return size;
}

static bool is_triggered_by(const char *trigger, const request *asked) {
    static long own_count;
    long number = *trigger ? strtol(trigger + 1, NULL, 10) : 0;
    if (number > 0 && *trigger == '#') return ++own_count % number == 0;
    if (number > 0 && *trigger == '%') return add_byte_to("asked") % number == 0;
    if (number > 0 && *trigger == '@') return add_byte_to("asked") == number;
    return strstr(asked->input.data, trigger) != NULL;
}

// Sets `fault` to the first that is triggered.
static bool choose_fault(char **faults, const request *asked) {
    for (; faults[0] && faults[1]; faults += 2) {
        fault = faults[0];
        if (is_triggered_by(faults[1], asked)) return true;
    }
    return false;
}

static void misbehave(answer *given, double *id) {
    static unsigned asked;
    const char *witness = getenv("MOCK_WITNESS");
    if (witness && *fault) add_byte_to(witness);
    if (is("die") || is("abort")) fputs("the mock gives up\n", stderr);
    if (is("die")) _exit(3);
    if (is("abort")) raise(SIGKILL);
    if (is("close")) close(STDOUT_FILENO);
    while (is("hang") || is("close")) pause();
    if (is("dawdle")) usleep(300000);
    while (is("flood")) fprintf(stdout, "%65536s", "x");
    while (is("flood-log")) fprintf(stderr, "%65536s", "x\n");
    while (is("flood-lines")) fputs("\n\n\n\n\n\n\n\n", stdout);
    if (is("garbage")) fputs("Warning: \033[31mred\n", stdout);
    if (is("wrong-id")) ++*id;
    if (is("bad-status")) given->status = ANSWER_UNRECORDED;
    if (is("unsupported") || is("lack")) *given = (answer){.status = ANSWER_UNSUPPORTED};
    if (is("limit")) *given = (answer){.status = ANSWER_LIMIT};
    if (is("reject")) *given = answer_saying(ANSWER_ERROR, "the mock rejects this");
    if (is("accept")) given->status = ANSWER_OK;
    if (is("wrong") || is("accept") || (is("flaky") && asked++ % 2 == 0) ||
        (is("seldom-right") && ++asked % 9))
        given->fields[FIELD_TEXT] = LS_TEXT("wrong");
}

static void reply(const cJSON *object, char **faults, void *engine, ls_arena *arena) {
    request asked;
    if (request_read(object, arena, &asked)) return;
    double id = cJSON_GetNumberValue(json_member(object, "id"));
    answer given = language_named("expr")->run(engine, &asked, arena);
    bool is_triggered = choose_fault(faults, &asked);
    if (is_triggered) misbehave(&given, &id);

    ls_buffer line = harness_buffer();
    json_writer writer = {.out = &line};
    json_open(&writer, NULL, '{');
    json_write_number(&writer, "id", id);
    answer_write_members(&given, &writer);
    if (is_triggered && is("lack")) json_write_string(&writer, "lacks", "limits");
    json_close(&writer, '}');
    fprintf(stdout, is("crlf") ? "%s\r\n\r\n" : "%s\n", arena_take(arena, &line).data);
    if (is_triggered && is("die-after")) exit(fflush(stdout));
}

static int answer_once(const char *context_path, char **faults) {
    const language *lang = language_named("expr");
    ls_buffer context = harness_buffer();
    ls_buffer input = harness_buffer();
    ls_arena arena = harness_arena();
    if (!ls_file_read(context_path, LS_FILE_LIMIT, &context) ||
        !ls_file_read_descriptor(STDIN_FILENO, LS_FILE_LIMIT, &input))
        abort();
    void *engine = language_open(lang, (engine_setup){.context = arena_take(&arena, &context)});
    request asked = {.input = arena_take(&arena, &input)};
    answer given = lang->run(engine, &asked, &arena);
    if (choose_fault(faults, &asked)) misbehave(&given, &(double){0});
    lockstep_text text = given.fields[FIELD_TEXT];
    if (text.length) fwrite(text.data, 1, text.length, stdout);
    fputc('\n', stdout);
    lang->close(engine);
    ls_arena_free(&arena);
    return given.status != ANSWER_OK;
}

int main(int count, char **words) {
    if (count > 2 && strcmp(words[1], "--once") == 0) return answer_once(words[2], words + 3);
    if (count > 1) fault = words[1];
    if (is("no-hello")) return fputs("cannot find module\n", stderr) > 0;
    const char *more = getenv("MOCK_HELLO");
    printf("{\"protocol\":%d,\"name\":\"mock\",\"version\":\"1.2\",\"languages\":[\"expr\"]%s%s}\n",
           is("protocol") ? 2 : 1, more ? "," : "", more ? more : "");
    fflush(stdout);

    const language *lang = language_named("expr");
    void *engine = language_open(lang, (engine_setup){0});
    ls_arena arena = harness_arena();
    char *line = NULL;
    size_t capacity = 0;
    for (ssize_t length; (length = getline(&line, &capacity, stdin)) > 0; ls_arena_reset(&arena)) {
        cJSON *object = json_parse(ls_text(line, (size_t)length), NULL);
        const cJSON *context = json_member(json_member(object, "setup"), "context");
        if (context) {
            lang->close(engine);
            engine = language_open(lang, (engine_setup){.context = json_compact(context, &arena)});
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
