// From a path to a file that is ready to render: resolving, loading, the cache, and binding variables.
#include "template/render.h"

// Appends the segments of `path`, each followed by a slash.
static bool walk(ls_buffer *name, lockstep_text path) {
    for (size_t start = 0, end = 0; start < path.length; start = end + 1) {
        for (end = start; end < path.length && path.data[end] != '/';) end++;
        lockstep_text segment = ls_text_slice(path, start, end);
        if (ls_text_equal(segment, LS_TEXT(".."))) {
            if (!name->length) return false;
            do name->length--;
            while (name->length && name->data[name->length - 1] != '/');
        } else if (segment.length && !ls_text_equal(segment, LS_TEXT("."))) {
            ls_buffer_append_text(name, segment);
            ls_buffer_append_byte(name, '/');
        }
    }
    return !name->failed;
}

bool ls_tpl_resolve(tpl_engine *engine, lockstep_text from, lockstep_text path, lockstep_text *name) {
    if (ls_text_starts_with(path, LS_TEXT("/"))) from.length = 0;
    while (from.length && from.data[from.length - 1] != '/') from.length--;
    ls_buffer *text = &engine->text;
    ls_buffer_clear(text);
    if (!tpl_spend(&engine->meter, from.length + path.length) || !walk(text, from) || !walk(text, path))
        return false;
    if (text->length) text->length--;
    *name = ls_buffer_text(text);
    return true;
}

static bool share_cell(tpl_render *self, lockstep_text name, tpl_cell *cell) {
    tpl_cell **shared = ls_table_add(&self->cells, &self->engine->work, name, sizeof(tpl_cell *));
    if (shared) *shared = cell;
    return shared;
}

static bool share_first_cells(tpl_render *self) {
    const tpl_file *first = &self->first_file;
    for (size_t i = self->cells.count; i < first->parsed->variable_count; i++)
        if (!share_cell(self, first->parsed->variables[i], first->cells[i])) return false;
    return true;
}

bool ls_tpl_bind_file(tpl_render *self, const lockstep_template *parsed, tpl_file *file) {
    ls_arena *work = &self->engine->work;
    bool is_first = !self->first_file.parsed;
    tpl_cell **cells = ls_arena_array(work, parsed->variable_count, sizeof(tpl_cell *));
    if (!cells || (!is_first && !share_first_cells(self))) return false;
    const tpl_value *data = &self->request->data;
    for (size_t i = 0; i < parsed->variable_count; i++) {
        lockstep_text name = parsed->variables[i];
        tpl_cell **shared = is_first ? NULL : ls_table_find(&self->cells, name);
        tpl_cell *cell = cells[i] = shared ? *shared : ls_arena_allocate(work, sizeof *cell);
        if (shared) continue;
        if (!cell || (!is_first && !share_cell(self, name, cell))) return false;
        const tpl_value *given = data->kind == TPL_MAP ? ls_tpl_map_find(*data, name) : NULL;
        *cell = (tpl_cell){0};
        if (given) cell->in_data = *given;
    }
    *file = (tpl_file){parsed, cells};
    if (is_first) self->first_file = (tpl_file){parsed, cells};
    return true;
}

static tpl_loaded *add_loaded(tpl_engine *engine, lockstep_text name) {
    name = ls_arena_text(&engine->lasting, name);
    return name.data ? ls_table_add(&engine->loaded, &engine->lasting, name, sizeof(tpl_loaded)) : NULL;
}

// `name` lasts for the call.
static const lockstep_template *fetch(tpl_engine *engine, lockstep_text name, tpl_place place) {
    tpl_loaded *loaded = ls_table_find(&engine->loaded, name);
    bool is_cached = loaded && loaded->parsed;
    lockstep_template_source source = {.version = is_cached ? loaded->version : 0};
    lockstep_template_found found = engine->loader.load
                                        ? engine->loader.load(engine->loader.context, name, &source)
                                        : LOCKSTEP_TEMPLATE_ABSENT;
    if (found == LOCKSTEP_TEMPLATE_UNCHANGED && is_cached) return loaded->parsed;
    if (loaded) {
        lockstep_template_free(loaded->parsed);
        loaded->parsed = NULL;
    }
    if (found == LOCKSTEP_TEMPLATE_FOUND) {
        if (!loaded && !(loaded = add_loaded(engine, name))) return NULL;
        *loaded = (tpl_loaded){ls_tpl_parse(engine, name, source.text), source.version};
        return loaded->parsed;
    }
    if (source.stop) ls_meter_stop(&engine->meter, source.stop);
    if (found == LOCKSTEP_TEMPLATE_ABSENT) {
        ls_tpl_fail(engine, place, TPL_E(LOAD_NOT_FOUND), "there is no template '%.*s'", TPL_QUOTED(name));
    } else {
        ls_tpl_fail(engine, place, TPL_E(LOAD_FAILED), "cannot load '%.*s': %s", TPL_QUOTED(name),
                    source.problem ? source.problem : "the loader failed");
    }
    return NULL;
}

const tpl_file *ls_tpl_load(tpl_render *self, lockstep_text name, tpl_place place) {
    tpl_engine *engine = self->engine;
    tpl_file *file = ls_table_find(&self->files, name);
    if (file) return file;
    // Parsing reuses the buffer that a resolved name is in.
    name = ls_arena_text(&engine->work, name);
    const lockstep_template *parsed = name.data ? fetch(engine, name, place) : NULL;
    file = parsed ? ls_table_add(&self->files, &engine->work, name, sizeof *file) : NULL;
    return file && ls_tpl_bind_file(self, parsed, file) ? file : NULL;
}
