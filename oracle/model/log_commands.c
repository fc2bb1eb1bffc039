#include "model/log_commands.h"

bool log_command_is_at(lockstep_text text, size_t at) {
    lockstep_text before = ls_text_slice(text, 0, at);
    if (text.data[at] == '[')
        return ls_text_ends_with(before, LS_TEXT("##")) || ls_text_ends_with(before, LS_TEXT("##vso"));
    if (text.data[at] != ':' || at + 1 == text.length || text.data[at + 1] != ':') return false;
    while (at > 0 && ls_is_one_of(text.data[at - 1], " \t")) at--;
    return at == 0 || text.data[at - 1] == '\n';
}

void log_commands_escape(ls_buffer *text, const char *for_colon, const char *for_bracket) {
    lockstep_text original = ls_buffer_text(text);
    ls_buffer escaped = harness_buffer();
    size_t copied = 0;
    for (size_t at = 0; at < original.length; at++) {
        if (!log_command_is_at(original, at)) continue;
        ls_buffer_append_text(&escaped, ls_text_slice(original, copied, at));
        ls_buffer_append_string(&escaped, original.data[at] == ':' ? for_colon : for_bracket);
        copied = at + 1;
    }
    if (!copied) return;
    ls_buffer_append_text(&escaped, ls_text_slice(original, copied, original.length));
    ls_buffer_free(text);
    *text = escaped;
}
