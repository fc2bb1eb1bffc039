// The functions that turn a value into text for some destination.
#include "template/escape.h"
#include "template/functions.h"
#include "template/lexer.h"

static tpl_value marked_safe(tpl_value string) {
    string.safe = true;
    return string;
}

tpl_value ls_tpl_escape(const tpl_call *call) {
    if (!tpl_call_spends(call, (size_t)call->arguments[0].length * TPL_SEARCH_WEIGHT)) return TPL_FAILED;
    ls_tpl_append_html(call->out, tpl_text(call->arguments[0]));
    return marked_safe(ls_tpl_built(call));
}

tpl_value ls_tpl_raw(const tpl_call *call) {
    return marked_safe(call->arguments[0]);
}

// For `str` and `num`, whose work is the conversion of their argument.
tpl_value ls_tpl_first_argument(const tpl_call *call) {
    return call->arguments[0];
}

tpl_value ls_tpl_type(const tpl_call *call) {
    return tpl_string(ls_text_of(ls_tpl_kind_name(call->arguments[0])), HOME_LASTING);
}

static bool append_members(tpl_render *self, ls_buffer *out, tpl_value container, tpl_span span) {
    bool is_map = container.kind == TPL_MAP;
    ls_buffer_append_byte(out, is_map ? '{' : '[');
    for (size_t i = 0; i < tpl_member_count(container); i++) {
        if (i) ls_buffer_append_byte(out, is_map && i % 2 ? ':' : ',');
        if (!ls_tpl_append_json(self, out, container.as.members[i], span)) return false;
    }
    ls_buffer_append_byte(out, is_map ? '}' : ']');
    return true;
}

bool ls_tpl_append_json(tpl_render *self, ls_buffer *out, tpl_value value, tpl_span span) {
    if (!ls_meter_step(&self->engine->meter, 1 + value.length) || !ls_tpl_fits(self, out->length, span))
        return false;
    tpl_digits digits;
    lockstep_text text = LS_TEXT("null");
    switch (value.kind) {
    case TPL_LIST:
    case TPL_MAP: return append_members(self, out, value, span);
    case TPL_STRING: ls_tpl_append_json_string(out, tpl_text(value), true); return true;
    case TPL_OBJECT:
        return !tpl_failed(ls_tpl_raise(self, TPL_E(RUNTIME_TYPE), span, "an object has no JSON"));
    default:
        if (value.kind != TPL_NULL && !ls_tpl_need_text(self, value, span, &digits, &text)) return false;
        ls_buffer_append_text(out, text);
        return true;
    }
}

tpl_value ls_tpl_json(const tpl_call *call) {
    bool written = ls_tpl_append_json(call->render, call->out, call->arguments[0], call->node->span);
    return written ? ls_tpl_built(call) : TPL_FAILED;
}

tpl_value ls_tpl_url(const tpl_call *call) {
    static const char hex[] = "0123456789ABCDEF";
    lockstep_text text = tpl_text(call->arguments[0]);
    if (!tpl_call_spends(call, text.length * TPL_SEARCH_WEIGHT)) return TPL_FAILED;
    for (size_t i = 0; i < text.length; i++) {
        char c = text.data[i];
        if (tpl_is_name_part(c) || c == '-' || c == '.' || c == '~') {
            ls_buffer_append_byte(call->out, c);
        } else {
            ls_buffer_append(call->out, (char[]){'%', hex[(unsigned char)c >> 4], hex[c & 15]}, 3);
        }
    }
    return ls_tpl_built(call);
}

tpl_value ls_tpl_nl2br(const tpl_call *call) {
    lockstep_text rest = tpl_text(call->arguments[0]);
    for (const char *line_feed; (line_feed = memchr(rest.data, '\n', rest.length));) {
        size_t length = (size_t)(line_feed - rest.data);
        ls_buffer_append(call->out, rest.data, length && line_feed[-1] == '\r' ? length - 1 : length);
        ls_buffer_append_text(call->out, LS_TEXT("<br>\n"));
        if (!ls_tpl_may_grow(call)) return TPL_FAILED;
        rest = ls_text_slice(rest, length + 1, rest.length);
    }
    ls_buffer_append_text(call->out, rest);
    return ls_tpl_built(call);
}
