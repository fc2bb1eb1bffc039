// The functions of strings. These are valid UTF-8, so a match of bytes is a match of code points.
#include "base/utf8.h"
#include "base/word.h"
#include "template/functions.h"

static tpl_value change_case(const tpl_call *call, char first, char last) {
    lockstep_text text = tpl_text(call->arguments[0]);
    char *changed = ls_tpl_scratch(call->render, text.length, call->node->span);
    if (!changed || !tpl_call_spends(call, text.length * TPL_SEARCH_WEIGHT)) return TPL_FAILED;
    for (size_t i = 0; i < text.length; i++)
        changed[i] =
            (char)(text.data[i] >= first && text.data[i] <= last ? text.data[i] ^ ('a' - 'A') : text.data[i]);
    return tpl_string(ls_text(changed, text.length), HOME_SCRATCH);
}

tpl_value ls_tpl_upper(const tpl_call *call) {
    return change_case(call, 'a', 'z');
}

tpl_value ls_tpl_lower(const tpl_call *call) {
    return change_case(call, 'A', 'Z');
}

static bool is_trimmed(const tpl_call *call, lockstep_text character) {
    lockstep_text set = tpl_text_argument(call, 1, LS_TEXT(" \t\r\n"));
    return ls_meter_step(&call->render->engine->meter, 2 + set.length) &&
           memmem(set.data, set.length, character.data, character.length);
}

tpl_value ls_tpl_trim(const tpl_call *call) {
    lockstep_text text = tpl_text(call->arguments[0]);
    size_t start = 0;
    size_t end = text.length;
    while (start < end) {
        size_t after = ls_tpl_skip_code_points(text, start, 1);
        if (!is_trimmed(call, ls_text_slice(text, start, after))) break;
        start = after;
    }
    while (start < end) {
        size_t before = end - 1;
        while (ls_utf8_is_continuation(text.data[before])) before--;
        if (!is_trimmed(call, ls_text_slice(text, before, end))) break;
        end = before;
    }
    return tpl_substring(call->arguments[0], start, end);
}

tpl_value ls_tpl_replace(const tpl_call *call) {
    lockstep_text text = tpl_text(call->arguments[0]);
    lockstep_text from = tpl_text(call->arguments[1]);
    if (!from.length) return tpl_substring(call->arguments[0], 0, text.length);
    if (!tpl_call_spends(call, text.length * TPL_SEARCH_WEIGHT)) return TPL_FAILED;
    for (size_t at = 0; ls_tpl_may_grow(call);) {
        size_t found = ls_text_find(text, at, from);
        ls_buffer_append_text(call->out, ls_text_slice(text, at, found));
        if (found == text.length) return ls_tpl_built(call);
        ls_buffer_append_text(call->out, tpl_text(call->arguments[2]));
        at = found + from.length;
    }
    return TPL_FAILED;
}

tpl_value ls_tpl_split(const tpl_call *call) {
    lockstep_text text = tpl_text(call->arguments[0]);
    lockstep_text separator = tpl_text(call->arguments[1]);
    if (!separator.length) return ls_tpl_refuse(call, "needs a separator that is not empty");
    if (!tpl_call_spends(call, text.length * TPL_SEARCH_WEIGHT)) return TPL_FAILED;
    for (size_t at = 0; at <= text.length;) {
        size_t found = ls_text_find(text, at, separator);
        tpl_value piece = tpl_substring(call->arguments[0], at, found);
        ls_buffer_append(call->out, &piece, sizeof piece);
        if (!ls_tpl_may_grow(call)) return TPL_FAILED;
        at = found + separator.length;
    }
    tpl_value *pieces = ls_tpl_scratch(call->render, call->out->length, call->node->span);
    if (!pieces) return TPL_FAILED;
    memcpy(pieces, call->out->data, call->out->length);
    return ls_tpl_list_over(pieces, call->out->length / sizeof *pieces, HOME_SCRATCH);
}

size_t ls_tpl_skip_code_points(lockstep_text text, size_t at, double count) {
    if (count >= (double)(text.length - at)) return text.length;
    size_t left = count > 0 ? (size_t)count : 0;
    for (; left >= 8 && text.length - at >= 8; at += 8)
        left -= ls_word_count_starts(ls_word_load(text.data + at));
    for (; at < text.length; at++)
        if (!ls_utf8_is_continuation(text.data[at]) && !left--) break;
    return at;
}

tpl_value ls_tpl_truncate(const tpl_call *call) {
    lockstep_text text = tpl_text(call->arguments[0]);
    double limit = call->arguments[1].as.number;
    size_t end = ls_tpl_skip_code_points(text, 0, limit);
    if (!tpl_call_spends(call, end)) return TPL_FAILED;
    if (end == text.length && limit >= 0) return tpl_substring(call->arguments[0], 0, end);
    return ls_tpl_concatenate(call->render, ls_text(text.data, end),
                              tpl_text_argument(call, 2, LS_TEXT("...")), call->node->span);
}

tpl_value ls_tpl_starts_with(const tpl_call *call) {
    lockstep_text affix = tpl_text(call->arguments[1]);
    return tpl_bool(tpl_call_spends(call, affix.length) &&
                    ls_text_starts_with(tpl_text(call->arguments[0]), affix));
}

tpl_value ls_tpl_ends_with(const tpl_call *call) {
    lockstep_text affix = tpl_text(call->arguments[1]);
    return tpl_bool(tpl_call_spends(call, affix.length) &&
                    ls_text_ends_with(tpl_text(call->arguments[0]), affix));
}
