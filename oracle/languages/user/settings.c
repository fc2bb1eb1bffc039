#include "languages/user/settings.h"

#include "base/file.h"
#include "base/utf8.h"
#include "os/files.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>

enum {
    MAX_SETTINGS_BYTES = 1 << 20,
    MAX_NAME_LENGTH = 40,
    MAX_SAMPLE_MIB = 16,
    MAX_SAMPLES_MIB = 256,
    MAX_SAMPLES = 200000,
};

// A name becomes part of ids, of paths and of a page's classes.
static bool is_name(const char *name, const char *marks) {
    size_t length = 0;
    while (ls_is_word_byte(name[length]) || ls_is_one_of(name[length], marks)) length++;
    return length && length <= MAX_NAME_LENGTH && !name[length];
}

static bool is_ending(const char *ending) {
    return *ending == '.' && is_name(ending + 1, "-.+");
}

// The name of the file or folder at `path`, less `ending`, with hyphens for what a name cannot hold.
static const char *name_after(const char *path, const char *ending, ls_arena *arena) {
    char resolved[PATH_MAX];
    if (!*ending && realpath(path, resolved)) path = resolved;
    const char *base = strrchr(path, '/') + 1;
    size_t length = strlen(base) - strlen(ending);
    char *name = ls_arena_zeroed(arena, MAX_NAME_LENGTH + 1, 1);
    for (size_t i = 0; i < length && i < MAX_NAME_LENGTH; i++)
        name[i] = ls_is_word_byte(base[i]) ? base[i] : '-';
    return length ? name : "language";
}

static const char *grammar_ending(const char *path) {
    static const char *const endings[] = {".abnf", ".grammar"};
    for (size_t i = 0; i < LS_COUNT(endings); i++)
        if (ls_text_ends_with(ls_text_of(path), ls_text_of(endings[i]))) return endings[i];
    return NULL;
}

// Samples

typedef struct census {
    ls_arena arena;
    size_t files, bytes;
    ls_table by_ending; // of counts
    const char *commonest_ending;
    size_t its_count;
} census;

static void count_ending(census *self, const char *path) {
    const char *ending = strrchr(path, '.');
    if (!ending || !is_ending(ending)) return;
    size_t *count = ls_table_find(&self->by_ending, ls_text_of(ending));
    if (!count) count = ls_table_add(&self->by_ending, &self->arena, ls_text_of(ending), sizeof *count);
    if (++*count <= self->its_count) return;
    self->its_count = *count;
    self->commonest_ending = ending;
}

// Samples are held in memory, so their sizes are checked before any is read.
static const char *count_samples(census *self, const char *path, bool is_named) {
    struct stat file;
    bool is_link = !is_named && lstat(path, &file) == 0 && S_ISLNK(file.st_mode);
    if (stat(path, &file) != 0)
        return is_link ? NULL : arena_format(&self->arena, "cannot read %s: %s", path, strerror(errno));
    if (S_ISDIR(file.st_mode)) {
        const char *const *names = is_link ? NULL : path_list(path, &self->arena);
        const char *fault = NULL;
        for (; names && *names && !fault; names++)
            if (**names != '.')
                fault = count_samples(self, arena_format(&self->arena, "%s/%s", path, *names), false);
        return fault;
    }
    if (!S_ISREG(file.st_mode)) return is_named ? arena_format(&self->arena, "%s is not a file", path) : NULL;
    if (file.st_size > MAX_SAMPLE_MIB << 20)
        return arena_format(&self->arena, "%s is larger than the %d MiB that a sample may be", path,
                            MAX_SAMPLE_MIB);
    self->bytes += (size_t)file.st_size;
    if (++self->files > MAX_SAMPLES || self->bytes > MAX_SAMPLES_MIB << 20)
        return arena_format(&self->arena, "%s: with it the samples pass %d files or %d MiB", path,
                            MAX_SAMPLES, MAX_SAMPLES_MIB);
    count_ending(self, path);
    return NULL;
}

static const char *check_samples(language *into, ls_arena *arena) {
    census seen = {.arena = harness_arena()};
    const char *fault = NULL;
    for (const char *const *path = into->seeds; path && *path && !fault; path++)
        fault = count_samples(&seen, *path, true);
    if (fault) fault = arena_format(arena, "%s", fault);
    if (!fault && !seen.files && !into->grammar_path)
        fault = arena_format(arena, "%s has neither a grammar nor a sample", into->path);
    if (!into->file_ending && seen.commonest_ending)
        into->file_ending = arena_format(arena, "%s", seen.commonest_ending);
    ls_arena_free(&seen.arena);
    return fault;
}

// language.json

static const char *beside(const language *into, const char *path, ls_arena *arena) {
    return *path == '/' ? path : arena_format(arena, "%s/%s", into->path, path);
}

static const char *read_seeds(language *into, const cJSON *member, ls_arena *arena) {
    bool is_list = cJSON_IsArray(member);
    size_t count = is_list ? (size_t)cJSON_GetArraySize(member) : 1;
    const char **paths = ls_arena_zeroed(arena, count + 1, sizeof *paths);
    const cJSON *path = is_list ? member->child : member;
    for (size_t i = 0; i < count; i++, path = path->next) {
        if (!cJSON_IsString(path) || !*path->valuestring) return "is a path, or a list of paths";
        paths[i] = beside(into, json_text(path->valuestring, arena).data, arena);
    }
    into->seeds = paths;
    return NULL;
}

// Returns NULL, or the rest of a sentence that starts with the member's name.
static const char *read_member(language *into, const cJSON *member, ls_arena *arena) {
    const char *key = member->string;
    const char *value = cJSON_IsString(member) ? json_text(member->valuestring, arena).data : "";
    if (strcmp(key, "seeds") == 0) return read_seeds(into, member, arena);
    if (strcmp(key, "name") == 0)
        return is_name(into->name = value, "-") ? NULL
                                                : "is up to 40 letters, digits, hyphens and underscores";
    if (strcmp(key, "file_ending") == 0)
        return is_ending(into->file_ending = value) ? NULL : "is a dot and an ending, such as \".toml\"";
    if (strcmp(key, "compare") == 0)
        return output_form_named(value, &into->output) ? NULL
                                                       : "is one of bytes, line, json, json-doubles and none";
    if (strcmp(key, "start") == 0) return *(into->grammar_start = value) ? NULL : "is the name of a rule";
    if (strcmp(key, "grammar") == 0) {
        into->grammar_path = beside(into, value, arena);
        return grammar_ending(value) ? NULL : "is the path of a .abnf or a .grammar file";
    }
    if (strcmp(key, "context") == 0) {
        into->context_path = beside(into, value, arena);
        into->has_context = true;
        return *value ? NULL : "is the path of a JSON file";
    }
    return "is not one of name, grammar, start, seeds, file_ending, compare and context";
}

static const char *read_settings_file(language *into, const char *path, ls_arena *arena) {
    ls_buffer bytes = harness_buffer();
    const char *failure = ls_file_read(path, MAX_SETTINGS_BYTES, &bytes) ? NULL : strerror(errno);
    lockstep_text text = ls_utf8_skip_bom(arena_take(arena, &bytes));
    if (failure) return arena_format(arena, "cannot read %s: %s", path, failure);
    size_t offset = 0;
    cJSON *settings = json_parse(text, &offset);
    size_t line = 1;
    for (size_t at = 0; !settings && at < offset && at < text.length; at++) line += text.data[at] == '\n';
    const char *fault = NULL;
    if (!cJSON_IsObject(settings))
        fault = arena_format(arena, "%s:%zu: not a JSON object in UTF-8", path, line);
    for (const cJSON *member = fault ? NULL : settings->child; member && !fault; member = member->next) {
        const char *wrong = read_member(into, member, arena);
        if (wrong) fault = arena_format(arena, "%s: \"%s\" %s", path, member->string, wrong);
    }
    cJSON_Delete(settings);
    if (!fault && !into->grammar_path && (!into->seeds || into->grammar_start))
        return arena_format(arena, "%s: it needs a \"grammar\"%s", path, into->seeds ? "" : ", or \"seeds\"");
    return fault;
}

// Opening a pipe could wait for ever.
static const char *require_file(const char *path, ls_arena *arena) {
    struct stat file;
    if (stat(path, &file) != 0) return arena_format(arena, "cannot read %s: %s", path, strerror(errno));
    return S_ISREG(file.st_mode) ? NULL : arena_format(arena, "%s is not a file", path);
}

const char *settings_read(language *into, ls_arena *arena) {
    const char *settings = beside(into, SETTINGS_FILE, arena);
    const char *fault = NULL;
    if (!path_is_folder(into->path)) {
        const char *ending = grammar_ending(into->path);
        if (!ending && path_exists(into->path))
            return arena_format(arena, "%s is not a .abnf file, a .grammar file or a folder", into->path);
        into->grammar_path = into->path;
        into->name = name_after(into->path, ending ? ending : "", arena);
    } else if (path_exists(settings)) {
        into->name = name_after(into->path, "", arena);
        if (!(fault = require_file(settings, arena))) fault = read_settings_file(into, settings, arena);
    } else {
        into->name = name_after(into->path, "", arena);
        into->seeds = ls_arena_copy(arena, (const char *[]){into->path, NULL}, 2 * sizeof(char *));
    }
    if (!fault && into->grammar_path) fault = require_file(into->grammar_path, arena);
    if (!fault) fault = check_samples(into, arena);
    if (!into->file_ending) into->file_ending = arena_format(arena, ".%s", into->name);
    return fault;
}

bool settings_restore(language *into, const char *name, const cJSON *stored, ls_arena *arena) {
    const cJSON *ending = json_member(stored, "file_ending");
    const cJSON *compare = json_member(stored, "compare");
    into->name = arena_format(arena, "%s", name);
    return is_name(name, "-") && ending && !read_member(into, ending, arena) && compare &&
           !read_member(into, compare, arena);
}
