// usage: time-cjson FILE
#include "timer.h"

#include <cJSON.h>

static void load(void *context, bool prints) {
    const lockstep_text *text = context;
    cJSON *value = cJSON_ParseWithLength(text->data, text->length);
    timer_require(value, "reading JSON");
    if (prints) {
        char *json = cJSON_PrintUnformatted(value);
        timer_require(json && puts(json) >= 0, "printing JSON");
        cJSON_free(json);
    }
    cJSON_Delete(value);
}

int main(int argc, char **argv) {
    (void)argc;
    lockstep_text text = timer_input(argv, 1);
    timer_run(load, &text);
    return 0;
}
