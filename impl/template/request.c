// The three inputs of a render: data, definitions and the environment.
#include "template/render.h"

#include <time.h>

#define FIELD(map, key) lockstep_template_get((map), LS_TEXT(key))

static bool is_null_or(tpl_value value, uint8_t kind) {
    return value.kind == TPL_NULL || value.kind == kind;
}

// Returns NULL, or what is wrong.
static const char *read_definition(tpl_engine *engine, tpl_value entry, tpl_definition *definition) {
    tpl_value html = FIELD(entry, "html");
    if (html.kind == TPL_STRING) {
        *definition = (tpl_definition){.is_html = true, .text = tpl_text(html)};
        return NULL;
    }
    tpl_value path = entry.kind == TPL_STRING ? entry : FIELD(entry, "template");
    if (path.kind != TPL_STRING) return "must be a path, or a map with a string \"template\" or \"html\"";
    definition->data = FIELD(entry, "data");
    if (!is_null_or(definition->data, TPL_MAP)) return "has \"data\" that is not a map";
    if (!ls_tpl_resolve(engine, LS_TEXT(""), tpl_text(path), &definition->text)) return "leaves the root";
    definition->text = ls_arena_text(&engine->work, definition->text);
    return NULL;
}

static bool read_definitions(tpl_render *self, tpl_value map, tpl_place place) {
    tpl_engine *engine = self->engine;
    for (size_t i = 0; i < map.length; i++) {
        lockstep_text id = tpl_text(map.as.members[2 * i]);
        tpl_definition *definition = ls_table_add(&self->definitions, &engine->work, id, sizeof *definition);
        if (!definition) return false;
        const char *problem = read_definition(engine, map.as.members[2 * i + 1], definition);
        if (problem)
            return ls_tpl_fail(engine, place, TPL_E(DATA_UNSUPPORTED_TYPE), "the definition '%.*s' %s",
                               TPL_QUOTED(id), problem);
        if (!tpl_spend(&engine->meter, id.length)) return false;
    }
    return true;
}

static bool check_kind(tpl_render *self, tpl_place place, tpl_value value, uint8_t kind, const char *what) {
    return is_null_or(value, kind) ||
           ls_tpl_fail(self->engine, place, TPL_E(DATA_UNSUPPORTED_TYPE), "%s must be a %s, not of type %s",
                       what, ls_tpl_kind_name((tpl_value){.kind = kind}), ls_tpl_kind_name(value));
}

bool ls_tpl_accept_request(tpl_render *self, lockstep_text name) {
    const lockstep_template_request *request = self->request;
    // The usual request has nothing to check.
    if (request->data.kind == TPL_MAP && request->definitions.kind == TPL_NULL &&
        request->environment.kind == TPL_NULL) {
        self->timezone = LS_TEXT("Z");
        self->now = (double)time(NULL);
        return true;
    }
    tpl_place place = {.name = name};
    const tpl_value inputs[] = {request->data, request->definitions, request->environment};
    for (size_t i = 0; i < LS_COUNT(inputs); i++)
        if (tpl_failed(inputs[i])) return ls_tpl_fail_with(self->engine, place, inputs[i]);

    tpl_value zone = FIELD(request->environment, "timezone");
    tpl_value now = FIELD(request->environment, "now");
    self->timezone = zone.kind == TPL_STRING ? tpl_text(zone) : LS_TEXT("Z");
    self->now = now.kind == TPL_NUMBER ? now.as.number : (double)time(NULL);
    return check_kind(self, place, request->data, TPL_MAP, "the data") &&
           check_kind(self, place, request->definitions, TPL_MAP, "the definitions") &&
           read_definitions(self, request->definitions, place) &&
           check_kind(self, place, request->environment, TPL_MAP, "the environment") &&
           check_kind(self, place, zone, TPL_STRING, "the environment's timezone") &&
           check_kind(self, place, now, TPL_NUMBER, "the environment's now");
}
