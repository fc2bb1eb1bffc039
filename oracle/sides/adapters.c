#include "sides/adapters.h"

#include "model/text.h"
#include "os/console.h"
#include "os/files.h"
#include "store/paths.h"
#include "store/stored.h"

static const char *declaration_of(const char *name, ls_arena *arena) {
    return arena_format(arena, "%s/oracle/adapters/%s/adapter.json", path_of_data(arena), name);
}

bool adapter_exists(const char *name) {
    ls_arena arena = harness_arena();
    bool exists = !strchr(name, '/') && path_exists(declaration_of(name, &arena));
    ls_arena_free(&arena);
    return exists;
}

bool adapter_is_installed(const char *name) {
    ls_arena arena = harness_arena();
    bool is_installed = adapter_exists(name) &&
                        path_exists(arena_format(&arena, "%s/%s/ready", path_of_oracles(&arena), name));
    ls_arena_free(&arena);
    return is_installed;
}

const char *const *adapter_names(ls_arena *arena) {
    const char *const *all = path_list(arena_format(arena, "%s/oracle/adapters", path_of_data(arena)), arena);
    size_t count = 0;
    while (all && all[count]) count++;
    const char **names = ls_arena_zeroed(arena, count + 1, sizeof *names);
    for (size_t i = 0, kept = 0; i < count; i++)
        if (adapter_exists(all[i])) names[kept++] = all[i];
    return names;
}

// NULL unless `array` holds strings, and at least one.
static const char *const *read_words(const cJSON *array, const char *home, ls_arena *arena) {
    if (!cJSON_IsArray(array) || !array->child) return NULL;
    const char **words = ls_arena_zeroed(arena, (size_t)cJSON_GetArraySize(array) + 1, sizeof *words);
    size_t count = 0;
    for (const cJSON *item = array->child; item; item = item->next) {
        if (!cJSON_IsString(item)) return NULL;
        words[count++] = text_replace(ls_text_of(item->valuestring), "{home}", home, arena).data;
    }
    return words;
}

bool adapter_find(const char *name, ls_arena *arena, adapter *out) {
    if (!adapter_exists(name))
        return problem("there is no implementation called '%s'; `lockstep oracles` lists them, and a program "
                       "of your own is exec:COMMAND or cli:COMMAND",
                       name);
    const char *path = declaration_of(name, arena);
    cJSON *object = read_json_file(path);
    if (!object) return false;
    const char *home = arena_format(arena, "%s/%s", path_of_oracles(arena), name);
    *out = (adapter){.name = name,
                     .description = stored_string(object, "description", arena),
                     .install = stored_string(object, "install", arena),
                     .languages = read_words(json_member(object, "languages"), home, arena),
                     .command = read_words(json_member(object, "command"), home, arena),
                     .is_installed = adapter_is_installed(name)};
    cJSON_Delete(object);
    return (out->description && out->install && out->languages && out->command) ||
           problem("%s: it needs \"description\", \"install\", \"languages\" and \"command\"", path);
}

bool adapter_has_language(const adapter *self, const char *name) {
    for (const char *const *lang = self->languages; *lang; lang++)
        if (strcmp(*lang, name) == 0) return true;
    return false;
}

bool adapter_require_installed(const adapter *self) {
    return self->is_installed || problem("%s is not installed: %s", self->name, self->install);
}

const char *const *adapter_shell_command(const char *command, ls_arena *arena) {
    const char *arguments[] = {"/bin/sh", "-c", command, NULL};
    return ls_arena_copy(arena, (const void *)arguments, sizeof arguments);
}
