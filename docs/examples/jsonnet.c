#include <lockstep/jsonnet.h>

#include <stdio.h>
#include <string.h>

static lockstep_text text(const char *string) {
    return (lockstep_text){string, strlen(string)};
}

static void twice(void *context, const lockstep_jsonnet_value *arguments, lockstep_jsonnet_call *call) {
    (void)context;
    lockstep_jsonnet_value answer = {.type = LOCKSTEP_JSONNET_TYPE_NUMBER, .number = 2 * arguments[0].number};
    if (arguments[0].type == answer.type) {
        lockstep_jsonnet_return(call, &answer);
    } else {
        lockstep_jsonnet_fail(call, text("twice takes a number"));
    }
}

static void show(lockstep_jsonnet *jsonnet, const char *source) {
    const lockstep_jsonnet_result *result =
        lockstep_jsonnet_evaluate(jsonnet, text("app.jsonnet"), text(source), LOCKSTEP_JSONNET_JSON);
    if (result->status == LOCKSTEP_JSONNET_OK) {
        fputs(result->text.data, stdout);
    } else {
        printf("%s: %s\n", result->frame_count ? result->frames[0].place.data : "stopped",
               result->message.data);
    }
}

int main(void) {
    lockstep_jsonnet *jsonnet =
        lockstep_jsonnet_new(&(lockstep_jsonnet_options){.budget.max_steps = 1000000});
    if (!jsonnet) return 1;
    if (lockstep_jsonnet_bind(jsonnet, LOCKSTEP_JSONNET_EXT_STRING, text("zone"), text("eu")) &&
        lockstep_jsonnet_define(jsonnet, "twice", (const char *const[]){"x", NULL}, twice, NULL)) {
        show(jsonnet, "{name: 'web-' + std.extVar('zone'), replicas: std.native('twice')(3)}");
        show(jsonnet, "std.native('twice')('3')");
        show(jsonnet, "local loop() = loop() tailstrict; loop()");
    }
    lockstep_jsonnet_delete(jsonnet);
    return 0;
}
