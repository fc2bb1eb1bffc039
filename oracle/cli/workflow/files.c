#include "files.h"

#include "base/display.h"
#include "base/file.h"
#include "base/utf8.h"

#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

// The engine refuses less than this, with the runner's message.
enum { LARGEST_FILE = 64 << 20 };

static lockstep_text keep(workflow_files *self, ls_buffer *text) {
    lockstep_text copy =
        text->failed ? (lockstep_text){0} : ls_arena_text(&self->arena, ls_buffer_text(text));
    ls_buffer_free(text);
    return copy;
}

// A byte order mark belongs to the file, and not to its text. `path` is NULL for standard input.
static bool read_text(workflow_files *self, const char *path, lockstep_text *text) {
    ls_buffer contents = {0};
    bool is_read = path ? ls_file_read(path, LARGEST_FILE, &contents)
                        : ls_file_read_descriptor(STDIN_FILENO, LARGEST_FILE, &contents);
    int cause = is_read ? ENOMEM : errno;
    *text = ls_utf8_skip_bom(keep(self, &contents));
    errno = cause;
    return is_read && text->data;
}

// The real path of `folder` + `name`, with `ending` after it; NULL if there is no such file.
static const char *real_path(workflow_files *self, const char *folder, const char *name, const char *ending) {
    ls_buffer path = {0};
    ls_buffer_format(&path, "%s%s", folder, name);
    char *real = realpath(ls_buffer_text(&path).data, NULL);
    ls_buffer_clear(&path);
    if (real) ls_buffer_format(&path, "%s%s", real, strcmp(real, "/") == 0 ? "" : ending);
    const char *kept = keep(self, &path).data;
    if (!real) kept = NULL;
    free(real);
    return kept;
}

// Messages quote files, and a workflow may be anybody's. So it can name no file outside the root.
static const char *find_called(workflow_files *self, lockstep_text name) {
    if (!self->root || strlen(name.data) != name.length) return NULL;
    const char *path = real_path(self, self->root, name.data, "");
    struct stat about;
    bool is_inside = path && ls_text_starts_with(ls_text_of(path), ls_text_of(self->root));
    return is_inside && stat(path, &about) == 0 && S_ISREG(about.st_mode) ? path : NULL;
}

// Another repository's workflow is out of reach, and so is left unchecked.
static bool read_called(void *data, lockstep_text name, lockstep_text *text) {
    workflow_files *self = data;
    const char *path = find_called(self, name);
    *text = (lockstep_text){0};
    if (!path) return !self->is_in_repository || (memchr(name.data, '@', name.length) && *name.data != '.');
    lockstep_text key = ls_arena_text(&self->arena, name);
    lockstep_text *kept = key.data ? ls_table_add(&self->called, &self->arena, key, sizeof *kept) : NULL;
    if (!kept || !read_text(self, path, kept)) return false;
    *text = *kept;
    return true;
}

static void find_root(workflow_files *self, const char *path) {
    lockstep_text workflows = LS_TEXT("/.github/workflows/");
    char *copy = ls_arena_copy(&self->arena, path, strlen(path) + 1);
    lockstep_text folder = ls_text_of(copy ? real_path(self, dirname(copy), "", "/") : NULL);
    self->is_in_repository = ls_text_ends_with(folder, workflows);
    self->root =
        self->is_in_repository
            ? ls_arena_text(&self->arena, ls_text_slice(folder, 0, folder.length - workflows.length + 1)).data
            : real_path(self, ".", "", "/");
}

bool workflow_files_open(workflow_files *self, const char *path) {
    bool is_input = strcmp(path, "-") == 0;
    *self = (workflow_files){
        .source = {.name = is_input ? "<stdin>" : path, .read = read_called, .read_data = self}};
    find_root(self, path);
    return read_text(self, is_input ? NULL : path, &self->source.text);
}

void workflow_files_close(workflow_files *self) {
    ls_arena_free(&self->arena);
}

// The same error comes again for each run of a matrix.
static bool is_repeated(workflow_files *self, const lockstep_workflow_error *error) {
    ls_buffer description = {0};
    ls_buffer_format(&description, "%zu ", error->offset);
    ls_buffer_append_text(&description, error->full_message);
    bool is_known = ls_table_find(&self->reported, ls_buffer_text(&description));
    lockstep_text key = is_known ? (lockstep_text){0} : keep(self, &description);
    if (key.data) ls_table_add(&self->reported, &self->arena, key, 1);
    ls_buffer_free(&description);
    return is_known;
}

void workflow_files_report(workflow_files *self, const lockstep_workflow_error *error, ls_buffer *err) {
    if (is_repeated(self, error)) return;
    const lockstep_text *called = ls_table_find(&self->called, error->file);
    ls_display_append(err, called ? error->file : ls_text_of(self->source.name));
    if (error->place.line) ls_buffer_format(err, ":%zu:%zu", error->place.line, error->place.column);
    ls_buffer_append_string(err, ": error: ");
    ls_display_append(err, error->message);
    ls_buffer_append_byte(err, '\n');
    if (error->place.line) ls_display_append_caret(err, called ? *called : self->source.text, error->offset);
    if (!called) return;
    ls_buffer_append_string(err, "note: in a workflow that ");
    ls_display_append(err, ls_text_of(self->source.name));
    ls_buffer_append_string(err, " calls\n");
}
