#include "languages/template/conform/tree.h"

#include "base/file.h"
#include "languages/template/conform/check.h"
#include "os/console.h"

#include <lockstep/template.h>
#include <unistd.h>

bool tree_is_name(const char *name) {
    for (const char *segment = name;; segment++) {
        size_t length = strcspn(segment, "/");
        if (length <= 2 && strspn(segment, ".") == length) return false;
        segment += length;
        if (!*segment) return request_is_file_name(ls_text_of(name));
    }
}

bool tree_describes_case(const char *name) {
    return strcmp(name, "case.json") == 0 || strcmp(name, "options.json") == 0 ||
           (ls_text_starts_with(ls_text_of(name), LS_TEXT("expected.")) && !strchr(name, '/') &&
            !ls_text_ends_with(ls_text_of(name), LS_TEXT(".tpl")));
}

bool tree_write(const char *root, const request *files, link_list links, ls_arena *arena, launch *out) {
    for (size_t i = 0; i < files->file_count; i++) {
        if (tree_is_name(files->files[i].name)) continue;
        out->unsupported = "a file's name is not a plain path below the root";
        return true;
    }
    if (!per_case_write_files(files, root, ENTRY_FILE, arena, out)) return false;
    if (links.count && !files->input.data) unlink(arena_format(arena, "%s/" ENTRY_FILE, root));
    // Every target lies below the root, so a link leads nowhere else.
    for (const tree_link *each = links.items; each != LIST_END(&links); each++) {
        const char *path = arena_format(arena, "%s/%s", root, each->name);
        bool is_made =
            ls_file_make_parents(path) &&
            (each->is_symbolic ? symlink(each->target, path)
                               : link(arena_format(arena, "%s/%s", root, each->target), path)) == 0;
        if (!is_made) return file_problem("make the link", path);
    }
    return true;
}

bool tree_read_options(const request *asked, ls_arena *arena, tree_options *out) {
    *out = (tree_options){0};
    cJSON *options = asked->options.length ? json_parse(asked->options, NULL) : NULL;
    bool is_valid = true;
    for (const cJSON *option = options ? options->child : NULL; option && is_valid; option = option->next) {
        lockstep_text text =
            cJSON_IsString(option) ? json_text(option->valuestring, arena) : json_compact(option, arena);
        if (strcmp(option->string, "delimiters") == 0) {
            out->delimiters = text.data;
            is_valid = cJSON_IsString(option) && lockstep_template_are_delimiters(text);
        } else {
            out->indent = text.data;
            is_valid = strcmp(option->string, "indent") == 0 &&
                       (ls_text_is(text, "none") || ls_text_is(text, "tab") ||
                        (text.length == 1 && *text.data >= '1' && *text.data <= '8'));
        }
    }
    cJSON_Delete(options);
    return is_valid;
}

lockstep_text tree_fixed_environment(const request *asked, ls_arena *arena) {
    const request_file *own = request_find_file(asked, LS_TEXT("env.json"));
    bool may_ask = ls_text_holds(asked->input, LS_TEXT("now"));
    for (size_t i = 0; i < asked->file_count; i++)
        may_ask |= ls_text_holds(asked->files[i].text, LS_TEXT("now"));
    if (!may_ask) return (lockstep_text){0};

    cJSON *environment = json_parse(own ? own->text : LS_TEXT("null"), NULL);
    const cJSON *now = NULL;
    for (const cJSON *member = cJSON_IsObject(environment) ? environment->child : NULL; member;
         member = member->next)
        if (strcmp(member->string, "now") == 0) now = member;
    ls_buffer fixed = harness_buffer();
    if (cJSON_IsNull(environment)) {
        ls_buffer_append_string(&fixed, "{\"timezone\": \"Z\", \"now\": 0}\n");
    } else if (cJSON_IsObject(environment) && (!now || cJSON_IsNull(now))) {
        // The last of a repeated key counts, and the rest of the text keeps its faults.
        size_t end = own->text.length;
        while (own->text.data[--end] != '}') continue;
        ls_buffer_append(&fixed, own->text.data, end);
        ls_buffer_format(&fixed, "%s\"now\": 0", environment->child ? ", " : "");
        ls_buffer_append_text(&fixed, ls_text_slice(own->text, end, own->text.length));
    }
    cJSON_Delete(environment);
    return fixed.length ? arena_take(arena, &fixed) : (lockstep_text){0};
}
