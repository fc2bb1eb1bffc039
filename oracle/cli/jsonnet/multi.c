#include "multi.h"

#include "base/file.h"
#include "go_style/go_style.h"
#include "jsonnet/api/path.h"

#include <errno.h>
#include <sys/stat.h>

// Static, so that it is still reachable after an early exit.
static struct {
    ls_buffer list, path, name;
    char root[PATH_MAX + 1];
} held;

static bool already_holds(const char *path, lockstep_text text) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || (size_t)status.st_size != text.length)
        return false;
    ls_buffer contents = {0};
    bool same = ls_file_read(path, text.length, &contents) && ls_text_equal(ls_buffer_text(&contents), text);
    ls_buffer_free(&contents);
    return same;
}

static void open_root(const multi_options *options) {
    jn_path_join(&held.path, ls_text_of(options->folder), LS_TEXT(""));
    ls_buffer_append_byte(&held.path, '/');
    go_need_memory(!held.path.failed);
    bool is_made = !options->makes_folders || ls_file_make_parents(ls_buffer_text(&held.path).data);
    if (is_made && jn_path_resolve_root(ls_buffer_text(&held.path).data, held.root)) return;
    held.path.length--;
    go_fail_on_file("", "open", ls_buffer_text(&held.path).data);
}

// Sets `held.path`, and for a confined file `held.name`, which is its path from the folder.
static void place_file(const multi_options *options, lockstep_text name) {
    lockstep_text folder = ls_text_of(options->folder);
    if (options->is_confined) {
        jn_path_join(&held.name, name, LS_TEXT("."));
        name = ls_buffer_text(&held.name);
        jn_path_join(&held.path, folder, ls_text_slice(name, name.data[0] == '/', name.length));
    } else {
        ls_buffer_clear(&held.path);
        ls_buffer_format(&held.path, "%s%s", folder.data, ls_text_ends_with(folder, LS_TEXT("/")) ? "" : "/");
        ls_buffer_append_text(&held.path, name);
    }
    go_need_memory(!held.path.failed && !held.name.failed);
}

// A link that leads nowhere could be followed to a new file outside.
static void check_confinement(lockstep_text path) {
    lockstep_text name = ls_buffer_text(&held.name);
    char resolved[PATH_MAX];
    int cause = 0;
    struct stat status;
    bool goes_up = ls_text_is(name, "..") || ls_text_starts_with(name, LS_TEXT("../"));
    if (goes_up || !jn_path_is_inside(held.root, path, resolved, &cause) ||
        (cause && lstat(path.data, &status) == 0))
        go_fail("openat %s: path escapes from parent", name.data + (name.data[0] == '/'));
}

static void write_file(const multi_options *options, const lockstep_jsonnet_document *file) {
    place_file(options, file->name);
    lockstep_text path = ls_buffer_text(&held.path);
    ls_buffer_append_text(&held.list, path);
    ls_buffer_append_byte(&held.list, '\n');
    go_need_memory(!held.list.failed);
    if (!options->list_file) {
        go_write_output(NULL, false, ls_buffer_text(&held.list));
        ls_buffer_clear(&held.list);
    }
    errno = EINVAL;
    if (strlen(path.data) != path.length) go_fail_on_file("", "open", path.data);
    if (options->is_confined) check_confinement(path);
    lockstep_text text = ls_text(file->text.data, file->text.length - options->omits_newline);
    if (!already_holds(path.data, text)) go_write_output(path.data, options->makes_folders, text);
}

void multi_write(const multi_options *options, const lockstep_jsonnet_result *result) {
    if (options->list_file) go_write_output(options->list_file, false, LS_TEXT(""));
    if (options->is_confined && result->document_count) open_root(options);
    for (size_t i = 0; i < result->document_count; i++) write_file(options, &result->documents[i]);
    if (options->list_file) go_write_output(options->list_file, false, ls_buffer_text(&held.list));
}
