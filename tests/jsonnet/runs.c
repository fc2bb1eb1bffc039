#include "runs.h"

#include "base/nettle_digest.h"

#include <cJSON.h>
#include <nettle/base16.h>

static void check_run(const cJSON *run, const char *folder) {
    const char *arguments[8] = {"lockstep-jsonnet"};
    size_t count = 1;
    const cJSON *argument = NULL;
    cJSON_ArrayForEach(argument, cJSON_GetObjectItem(run, "args")) {
        assert_true(count + 1 < LS_COUNT(arguments));
        arguments[count++] = argument->valuestring;
    }
    test_outcome outcome = test_run_in(folder, LS_TEXT(""), arguments);
    assert_text(outcome.err, "");

    uint8_t digest[SHA256_DIGEST_SIZE];
    char hex[2 * SHA256_DIGEST_SIZE];
    ls_nettle_digest(&nettle_sha256, outcome.out, digest);
    base16_encode_update(hex, sizeof digest, digest);
    if (!ls_text_is(ls_text(hex, sizeof hex), cJSON_GetObjectItem(run, "stdout_sha256")->valuestring))
        fail_msg("%s does not have go-jsonnet's digest", arguments[count - 1]);
}

size_t check_runs(const char *prefix, const char *folder) {
    const char *next = test_read(test_suite_path("jsonnet/runs.jsonl")).data;
    size_t count = 0;
    for (cJSON *run = NULL; (run = cJSON_ParseWithOpts(next, &next, false)); cJSON_Delete(run)) {
        const char *place = cJSON_GetObjectItem(run, "cwd")->valuestring;
        if (strncmp(place, prefix, strlen(prefix)) != 0) continue;
        check_run(run, test_format("%s%s", folder, place + strlen(prefix)));
        count++;
    }
    return count;
}
