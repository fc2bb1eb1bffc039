#include <lockstep/template.h>

#include <stdio.h>
#include <string.h>

static lockstep_text text(const char *string) {
    return (lockstep_text){string, strlen(string)};
}

static lockstep_template_value euros(const lockstep_template_call *call) {
    if (call->count != 1 || call->arguments[0].kind != LOCKSTEP_TEMPLATE_NUMBER)
        return lockstep_template_failure(call->store, "expected a number of cents");
    return lockstep_template_number(call->arguments[0].as.number / 100);
}

static void show(lockstep_template_engine *engine, const lockstep_template *page, const char *json) {
    lockstep_template_store *store = lockstep_template_store_new(NULL, NULL);
    if (!store) return;
    lockstep_template_request request = {.data = lockstep_template_from_json(store, text(json))};
    lockstep_text html;
    if (lockstep_template_render(engine, page, &request, &html)) {
        fwrite(html.data, 1, html.length, stdout);
    } else {
        const lockstep_template_error *error = lockstep_template_engine_error(engine);
        printf("%s:%zu:%zu: %s\n", error->name.data, error->line, error->column, error->message.data);
    }
    lockstep_template_store_free(store);
}

int main(void) {
    const char *source = "{@ item = items}\n"
                         "<li>{= item.name}: {= item.cents | euros | number(2)}</li>\n"
                         "{/}\n";
    lockstep_template_options options = {.budget = {.max_steps = 1000000, .max_bytes = 8 << 20}};
    lockstep_template_engine *engine = lockstep_template_engine_new(&options);
    lockstep_template *page = NULL;
    if (engine && lockstep_template_engine_register(engine, "euros", euros, NULL) &&
        lockstep_template_parse(engine, text("bill.tpl"), text(source), &page)) {
        show(engine, page, "{\"items\": [{\"name\": \"Tea & cake\", \"cents\": 123450}]}");
        show(engine, page, "{\"items\": [{\"name\": \"Water\"}]}");
    }
    lockstep_template_free(page);
    lockstep_template_engine_free(engine);
    return 0;
}
