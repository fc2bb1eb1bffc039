#include "store/known.h"

#include "os/console.h"
#include "os/files.h"
#include "store/paths.h"
#include "store/project.h"
#include "store/stored.h"

// Format 2 adds patterns and the cases that agreed. A release that ignored those would accept too much.
enum { KNOWN_FORMAT = 2 };

static bool read_entries(const char *path, const cJSON *entries, finding_list *into) {
    if (!cJSON_IsArray(entries)) return problem("%s: \"known\" is missing, or is not a list", path);
    const char *source = arena_format(&into->arena, "%s", path);
    size_t number = 1;
    for (const cJSON *entry = entries->child; entry; entry = entry->next, number++) {
        const char *reason = json_member_string(entry, "reason");
        const char *fault = reason && *reason ? finding_list_read(into, entry) : "\"reason\" is missing";
        if (fault) return problem("%s: entry %zu: %s", path, number, fault);
        into->items[into->count - 1].state = FINDING_KNOWN;
        into->items[into->count - 1].source = source;
    }
    return true;
}

// An entry from before the project named an implementation has its command.
static void use_project_names(const project *own, const char *identities[2]) {
    for (int i = IMPL; i <= AGAINST; i++) {
        const project_implementation *named = project_find(own, identities[i]);
        if (named) identities[i] = named->name;
    }
}

static bool rename_for_project(finding_list *entries) {
    const project *own = project_current();
    if (!own) return false;
    for (size_t i = 0; i < entries->count; i++) use_project_names(own, entries->items[i].identities);
    agreed_list sets = entries->agreed;
    entries->agreed = (agreed_list){0};
    for (size_t i = 0; i < sets.count; i++) {
        use_project_names(own, sets.items[i].identities);
        agreed_add(&entries->agreed, &sets.items[i], &entries->arena);
    }
    agreed_free(&sets);
    return true;
}

// A project's name hides an adapter's, and so the entries that are shipped for that.
static void drop_hidden(finding_list *entries, size_t first) {
    const project *own = project_current();
    for (size_t i = entries->count; i-- > first;)
        if (project_find(own, entries->items[i].identities[IMPL]) ||
            project_find(own, entries->items[i].identities[AGAINST]))
            finding_list_remove(entries, &entries->items[i]);
}

bool known_read(const char *path, finding_list *into) {
    cJSON *object = read_json_file(path);
    if (!object) return false;
    const char *fault = stored_check_format_up_to(object, KNOWN_FORMAT);
    if (!fault) fault = agreed_read(object, &into->agreed, &into->arena);
    bool read =
        fault ? problem("%s: %s", path, fault) : read_entries(path, json_member(object, "known"), into);
    cJSON_Delete(object);
    return read && rename_for_project(into);
}

bool known_load(const language *lang, const char *choice, finding_list *into) {
    if (choice) return strcmp(choice, "none") == 0 || known_read(choice, into);
    for (const char *const *path = paths_in_corpora(lang, "known.json", &into->arena); *path; path++) {
        size_t first = into->count;
        if (!known_read(*path, into)) return false;
        if (strcmp(*path, path_own(lang, "known.json", &into->arena)) != 0) drop_hidden(into, first);
    }
    return true;
}

bool known_write(const char *path, finding_list *entries) {
    finding_list_sort(entries);
    ls_buffer text = harness_buffer();
    json_writer writer = {.out = &text, .indented_depth = 4};
    json_open(&writer, NULL, '{');
    json_write_number(&writer, "format", KNOWN_FORMAT);
    json_open(&writer, "known", '[');
    for (size_t i = 0; i < entries->count; i++) {
        finding_sort_covers(&entries->items[i]);
        finding_write(&entries->items[i], &writer, true);
    }
    json_close(&writer, ']');
    agreed_write(&entries->agreed, &writer);
    json_close(&writer, '}');
    ls_buffer_append_byte(&text, '\n');
    bool written = write_file(path, ls_buffer_text(&text));
    ls_buffer_free(&text);
    return written;
}
