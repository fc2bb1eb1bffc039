// Gives the input to each of the harness's own readers. What one of them accepts is written out, and that
// must be accepted too, and written the same again. Any bytes must survive being an answer.
#include "os/files.h"
#include "sides/link.h"
#include "store/fixture.h"
#include "store/known.h"
#include "store/recording.h"
#include "store/results.h"
#include "targets/target.h"

#include <assert.h>
#include <stdlib.h>

// Reads the file `from`, and writes what it holds to `to`. False if it is refused.
typedef bool copier(const char *from, const char *to, ls_arena *arena);

static bool write_buffer(const char *path, ls_buffer *text, ls_arena *arena) {
    bool written = write_file(path, arena_take(arena, text));
    assert(written);
    return true;
}

static bool copy_reply(const char *from, const char *to, ls_arena *arena) {
    lockstep_text line;
    answer given;
    if (!read_file(from, arena, &line) ||
        link_read_reply(line, 1, &(hello){.lacks = "natives"}, arena, &given))
        return false;
    ls_buffer text = harness_buffer();
    json_writer writer = {.out = &text};
    json_open(&writer, NULL, '{');
    json_write_number(&writer, "id", 1);
    answer_write_members(&given, &writer);
    json_close(&writer, '}');
    return write_buffer(to, &text, arena);
}

static bool copy_case(const char *from, const char *to, ls_arena *arena) {
    lockstep_text source;
    if (!read_file(from, arena, &source)) return false;
    request asked = request_from_text(source, arena);
    ls_buffer text = harness_buffer();
    request_append_text(&asked, &text);
    request again = request_from_text(ls_buffer_text(&text), arena);
    assert(request_equal(&asked, &again));
    return write_buffer(to, &text, arena);
}

// `yaml` has no context, so reading its cases opens no other file.
static corpus empty_corpus(void) {
    return corpus_make(language_named("yaml"), LS_TEXT(""));
}

static bool copy_recording(const char *from, const char *to, ls_arena *arena) {
    (void)arena;
    corpus cases = empty_corpus();
    recording_header header;
    bool is_read = recording_read(from, &cases, &header) && cases.cases.count;
    for (size_t i = 0; is_read && i < cases.cases.count; i++) is_read = cases.cases.items[i].recorded;
    bool is_copied = is_read && recording_write(to, &header, &cases);
    corpus_free(&cases);
    return is_copied;
}

static bool copy_fixture(const char *from, const char *to, ls_arena *arena) {
    (void)arena;
    corpus cases = empty_corpus();
    bool is_copied =
        fixture_read(from, &cases) && cases.cases.count && fixture_write(to, cases.lang, cases.cases.items);
    corpus_free(&cases);
    return is_copied;
}

static bool copy_known(const char *from, const char *to, ls_arena *arena) {
    (void)arena;
    finding_list entries = finding_list_make();
    bool is_copied = known_read(from, &entries) && known_write(to, &entries);
    finding_list_free(&entries);
    return is_copied;
}

static bool copy_findings(const char *from, const char *to, ls_arena *arena) {
    results found = results_make();
    bool is_read = results_read(from, &found);
    ls_buffer text = harness_buffer();
    if (is_read) results_append_json(&found, &text);
    results_free(&found);
    return is_read && write_buffer(to, &text, arena);
}

static void check_bytes(lockstep_text input, ls_arena *arena) {
    ls_buffer text = harness_buffer();
    answer_write(&(answer){.fields[FIELD_TEXT] = input}, &(json_writer){.out = &text}, NULL);
    cJSON *object = json_parse(arena_take(arena, &text), NULL);
    answer again;
    const char *fault = answer_read(object, arena, &again);
    assert(!fault && ls_text_equal(again.fields[FIELD_TEXT], input));
    cJSON_Delete(object);
}

// Writing JSON may replace ill-formed text in a name, which can change the order of what is sorted. So it
// is the second and third copies that must be the same.
static void check_copier(copier *copy, const char *const *paths, ls_arena *arena) {
    if (!copy(paths[0], paths[1], arena)) return;
    lockstep_text second;
    lockstep_text third;
    bool is_copied = copy(paths[1], paths[2], arena) && copy(paths[2], paths[1], arena) &&
                     read_file(paths[2], arena, &second) && read_file(paths[1], arena, &third);
    assert(is_copied && ls_text_equal(second, third));
}

static const char *folder;

static void remove_folder(void) {
    path_remove(folder);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static copier *const copiers[] = {copy_reply,   copy_case,  copy_recording,
                                      copy_fixture, copy_known, copy_findings};
    static ls_arena lasting;
    if (!folder) {
        folder = path_make_temporary(&lasting);
        if (!folder || atexit(remove_folder) != 0) abort();
    }
    ls_arena arena = harness_arena();
    lockstep_text input = ls_text((const char *)data, size);
    const char *paths[3];
    for (int i = 0; i < 3; i++) paths[i] = arena_format(&arena, "%s/%d.jsonl", folder, i);
    if (!write_file(paths[0], input)) abort();
    for (size_t i = 0; i < LS_COUNT(copiers); i++) check_copier(copiers[i], paths, &arena);
    check_bytes(input, &arena);
    ls_arena_free(&arena);
    return 0;
}
