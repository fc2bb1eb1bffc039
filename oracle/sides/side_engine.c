// `c` and `c-next`: the engines of impl/, in this process.
#include "model/engines.h"
#include "os/console.h"
#include "sides/side.h"

typedef struct engine_state {
    side base;
    void *engine;
} engine_state;

static bool open_engine(side *base, const char *name) {
    engine_state *self = (engine_state *)base;
    const language *lang = base->setup.lang;
    base->is_engine = true;
    base->is_next = strcmp(name, NEXT_ENGINE_NAME) == 0;
    base->follows = oracle_followed_by(lang, name);
    base->version = LOCKSTEP_VERSION;
    base->lacks_language = !lang->run || (base->is_next && !base->follows);
    if (base->lacks_language) return true;
    self->engine = language_open(lang, (engine_setup){.next = base->is_next, .context = base->setup.context});
    return self->engine || problem("the %s engine cannot use this context", lang->name);
}

static bool receive(side *base, ls_arena *arena, answer *out) {
    const language *lang = base->setup.lang;
    const request *asked = side_pending(base, 0);
    *out = language_has_op(lang, asked->op) ? lang->run(((engine_state *)base)->engine, asked, arena)
                                            : answer_saying(ANSWER_UNSUPPORTED, "there is no such op");
    return true;
}

static void close_engine(side *base) {
    engine_state *self = (engine_state *)base;
    if (self->engine) base->setup.lang->close(self->engine);
}

const side_kind engine_side = {sizeof(engine_state), open_engine, receive, .close = close_engine};
