#include "model/digest.h"

#include "base/nettle_digest.h"
#include "model/compare.h"

uint64_t digest_text(lockstep_text text) {
    uint8_t bytes[SHA256_DIGEST_SIZE];
    ls_nettle_digest(&nettle_sha256, text, bytes);
    uint64_t digest = 0;
    for (size_t i = 0; i < sizeof digest; i++) digest = digest << 8 | bytes[i];
    return digest;
}

uint64_t digest_case(const language *lang, const request *asked, const answer *first, const answer *second) {
    ls_arena scratch = harness_arena();
    ls_buffer text = harness_buffer();
    json_writer writer = {.out = &text};
    json_open(&writer, NULL, '{');
    request_write(asked, &writer);
    for (int i = 0; i < 2; i++) {
        answer normal = answer_normalized(lang, asked, i ? second : first, &scratch);
        if (normal.status > ANSWER_ERROR) normal = (answer){.status = normal.status};
        answer_write(&normal, &writer, "answer");
    }
    uint64_t digest = digest_text(ls_buffer_text(&text));
    ls_buffer_free(&text);
    ls_arena_free(&scratch);
    return digest;
}
