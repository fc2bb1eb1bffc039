#include "store/known.h"

#include "os/console.h"
#include "os/files.h"
#include "store/paths.h"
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

bool known_read(const char *path, finding_list *into) {
    cJSON *object = read_json_file(path);
    if (!object) return false;
    const char *fault = stored_check_format_up_to(object, KNOWN_FORMAT);
    if (!fault) fault = agreed_read(object, &into->agreed, &into->arena);
    bool read =
        fault ? problem("%s: %s", path, fault) : read_entries(path, json_member(object, "known"), into);
    cJSON_Delete(object);
    return read;
}

bool known_load(const language *lang, const char *choice, finding_list *into) {
    if (choice) return strcmp(choice, "none") == 0 || known_read(choice, into);
    for (const char *const *path = paths_in_corpora(lang, "known.json", &into->arena); *path; path++)
        if (!known_read(*path, into)) return false;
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
