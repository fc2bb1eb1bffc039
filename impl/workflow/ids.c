#include "ids.h"

#include "base/number.h"

static bool is_id_byte(char c) {
    return ls_is_word_byte(c) || c == '-';
}

bool wf_check_id(wf_engine *engine, const wf_node *id, wf_names *taken) {
    lockstep_text text = wf_text(id);
    size_t length = 0;
    while (length < text.length && is_id_byte(text.data[length])) length++;
    if (length < text.length || length >= WF_LONGEST_ID || ls_is_digit(*text.data) || *text.data == '-') {
        return WF_FAIL(
            engine, WF_AT_NODE, id,
            "The identifier '%' is invalid. IDs may only contain alphanumeric characters, '_', and '-'. "
            "IDs must start with a letter or '_' and must be less than 100 characters.",
            text);
    }
    if (ls_text_starts_with(text, LS_TEXT("__")))
        return WF_FAIL(engine, WF_AT_NODE, id,
                       "The identifier '%' is invalid. IDs starting with '__' are reserved.", text);
    if (!taken) return true;
    uint32_t *count = wf_names_entry(taken, text);
    return count &&
           (++*count == 1 ||
            WF_FAIL(engine, WF_AT_NODE, id,
                    "The identifier '%' may not be used more than once within the same scope.", text));
}

void wf_append_to_id(ls_buffer *id, lockstep_text part) {
    char *start = ls_buffer_reserve(id, part.length);
    if (!start) return;
    char *to = start;
    for (size_t at = 0; at < part.length;) {
        size_t length = ls_utf8_decode(part.data + at, part.length - at).length;
        *to++ = (char)(is_id_byte(part.data[at]) ? part.data[at] : '_');
        if (length == 4) *to++ = '_'; // two UTF-16 units
        at += length;
    }
    id->length += (size_t)(to - start);
}

static uint32_t *entry_of(wf_names *taken, lockstep_text id, size_t longest, uint32_t number,
                          size_t *length) {
    char digits[16];
    ls_buffer suffix = ls_buffer_over(NULL, digits, sizeof digits);
    if (number > 1 && !ls_text_is(id, "_")) ls_buffer_append_byte(&suffix, '_');
    if (number > 1) ls_number_append_integer(&suffix, number);
    size_t kept = id.length < longest - suffix.length ? id.length : longest - suffix.length;
    char *text = ls_arena_allocate(taken->arena, *length = kept + suffix.length);
    if (!text) return NULL;
    memcpy(text, id.data, kept);
    memcpy(text + kept, digits, suffix.length);
    return wf_names_entry(taken, ls_text(text, *length));
}

size_t wf_take_id(wf_engine *engine, wf_names *taken, lockstep_text id, size_t longest,
                  const wf_node *place) {
    // A taken id's number is the last suffix that was tried for it.
    size_t length = 0;
    uint32_t *tried = entry_of(taken, id, longest, 1, &length);
    if (!tried) return 0;
    if (++*tried == 1) return length;
    for (; *tried <= WF_MOST_ALIKE_IDS; ++*tried) {
        uint32_t *entry =
            ls_meter_step(&engine->meter, 32) ? entry_of(taken, id, longest, *tried, &length) : NULL;
        if (!entry) return 0;
        if (*entry) continue;
        *entry = 1;
        return length;
    }
    return wf_fail(engine, WF_NOWHERE, place, "Unable to create a unique name");
}
