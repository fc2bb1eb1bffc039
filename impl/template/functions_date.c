// Dates in the proleptic Gregorian calendar, at a fixed offset from UTC.
#include "base/number.h"
#include "template/functions.h"

#include <math.h>
#include <stdlib.h>

enum { SECONDS_PER_DAY = 86400, DAYS_BEFORE_1970 = 719528, LAST_YEAR = 9999 };

// ---- The calendar, in days since the start of the year 0 ----

static int64_t days_before_year(int64_t year) {
    return 365 * year + (year + 3) / 4 - (year + 99) / 100 + (year + 399) / 400;
}

static int64_t days_before_month(int64_t year, int month) {
    static const int in_common_year[] = {0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334};
    bool leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    return days_before_year(year) + in_common_year[month - 1] + (leap && month > 2);
}

typedef struct moment {
    int64_t unix_seconds;
    int offset; // minutes
    int year, month, day, weekday, second_of_day;
} moment;

// Fills in the fields that follow from the first two. False outside the years 0 to 9999.
static bool break_down(moment *self) {
    int64_t seconds = self->unix_seconds + self->offset * 60 + (int64_t)DAYS_BEFORE_1970 * SECONDS_PER_DAY;
    int64_t days = seconds / SECONDS_PER_DAY;
    if (seconds < 0 || days >= days_before_year(LAST_YEAR + 1)) return false;
    self->second_of_day = (int)(seconds % SECONDS_PER_DAY);
    self->weekday = (int)((days + 6) % 7);
    for (self->year = (int)(days / 366); days_before_year(self->year + 1) <= days;) self->year++;
    for (self->month = 12; days_before_month(self->year, self->month) > days;) self->month--;
    self->day = (int)(days - days_before_month(self->year, self->month)) + 1;
    return true;
}

// ---- Reading ----

// Takes `before`, unless it is NUL, and then `width` digits whose value is at most `most`.
static bool take_field(lockstep_text *rest, char before, size_t width, int most, int *value) {
    size_t start = before != '\0';
    if (rest->length < start + width || (before && rest->data[0] != before)) return false;
    *value = 0;
    for (size_t i = start; i < start + width; i++) {
        if (!ls_is_digit(rest->data[i])) return false;
        *value = *value * 10 + (rest->data[i] - '0');
    }
    *rest = ls_text_slice(*rest, start + width, rest->length);
    return *value <= most;
}

static bool read_offset(lockstep_text text, int *minutes) {
    *minutes = 0;
    if (ls_text_equal(text, LS_TEXT("Z"))) return true;
    char sign = ls_text_starts_with(text, LS_TEXT("-")) ? '-' : '+';
    int hours = 0;
    if (!take_field(&text, sign, 2, 23, &hours) || !take_field(&text, ':', 2, 59, minutes)) return false;
    *minutes = (sign == '-' ? -1 : 1) * (hours * 60 + *minutes);
    return !text.length;
}

static bool read_date(lockstep_text text, int offset, int64_t *unix_seconds) {
    int year = 0;
    int month = 0;
    int day = 0;
    int hour = 0;
    int minute = 0;
    int second = 0;
    if (!take_field(&text, '\0', 4, LAST_YEAR, &year) || !take_field(&text, '-', 2, 12, &month) ||
        !take_field(&text, '-', 2, 31, &day) || !month || !day)
        return false;
    if (text.length && (text.data[0] == ' ' || text.data[0] == 'T') &&
        !(take_field(&text, text.data[0], 2, 23, &hour) && take_field(&text, ':', 2, 59, &minute) &&
          take_field(&text, ':', 2, 59, &second)))
        return false;
    if (text.length && !read_offset(text, &offset)) return false;
    int64_t days = days_before_month(year, month) + day - 1 - DAYS_BEFORE_1970;
    *unix_seconds = days * SECONDS_PER_DAY + (hour * 60 + minute - offset) * 60 + second;
    return true;
}

// ---- Writing ----

static void append_two_digits(ls_buffer *out, int value) {
    ls_buffer_append(out, (char[]){(char)('0' + value / 10), (char)('0' + value % 10)}, 2);
}

static void append_field(ls_buffer *out, const moment *at, char letter) {
    static const char *const weekdays[] = {"Sunday",   "Monday", "Tuesday", "Wednesday",
                                           "Thursday", "Friday", "Saturday"};
    static const char *const months[] = {"January",   "February", "March",    "April",
                                         "May",       "June",     "July",     "August",
                                         "September", "October",  "November", "December"};
    switch (letter) {
    case 'Y':
        append_two_digits(out, at->year / 100);
        append_two_digits(out, at->year % 100);
        break;
    case 'y': append_two_digits(out, at->year % 100); break;
    case 'm': append_two_digits(out, at->month); break;
    case 'n': ls_number_append_integer(out, at->month); break;
    case 'd': append_two_digits(out, at->day); break;
    case 'j': ls_number_append_integer(out, at->day); break;
    case 'H': append_two_digits(out, at->second_of_day / 3600); break;
    case 'G': ls_number_append_integer(out, at->second_of_day / 3600); break;
    case 'i': append_two_digits(out, at->second_of_day / 60 % 60); break;
    case 's': append_two_digits(out, at->second_of_day % 60); break;
    case 'D': ls_buffer_append(out, weekdays[at->weekday], 3); break;
    case 'l': ls_buffer_append_string(out, weekdays[at->weekday]); break;
    case 'M': ls_buffer_append(out, months[at->month - 1], 3); break;
    case 'F': ls_buffer_append_string(out, months[at->month - 1]); break;
    case 'N': ls_number_append_integer(out, at->weekday ? at->weekday : 7); break;
    case 'w': ls_number_append_integer(out, at->weekday); break;
    case 'U': ls_number_append_integer(out, at->unix_seconds); break;
    case 'P':
        ls_buffer_append_byte(out, at->offset < 0 ? '-' : '+');
        append_two_digits(out, abs(at->offset) / 60);
        ls_buffer_append_byte(out, ':');
        append_two_digits(out, abs(at->offset) % 60);
        break;
    default: ls_buffer_append_byte(out, letter);
    }
}

tpl_value ls_tpl_date(const tpl_call *call) {
    tpl_value when = call->arguments[0];
    if (when.kind == TPL_NULL) return ls_tpl_built(call);
    moment at = {0};
    if (!read_offset(call->render->timezone, &at.offset))
        return ls_tpl_refuse(call, "needs the environment's timezone to be Z, +HH:MM or -HH:MM");
    if (when.kind == TPL_NUMBER) {
        at.unix_seconds = (int64_t)fmax(fmin(when.as.number, 0x1p53), -0x1p53);
    } else if (when.kind != TPL_STRING || !read_date(tpl_text(when), at.offset, &at.unix_seconds)) {
        return ls_tpl_refuse(call, "takes Unix seconds, or YYYY-MM-DD with an optional HH:MM:SS and offset");
    }
    if (call->arguments[1].kind != TPL_STRING) return ls_tpl_refuse(call, "needs a string as its format");
    if (!break_down(&at)) {
        tpl_mark_unspecified(call->render->engine);
        return ls_tpl_refuse(call, "takes only times in the years 0 to 9999");
    }

    lockstep_text format = tpl_text(call->arguments[1]);
    for (size_t i = 0; i < format.length; i++) {
        if (format.data[i] != '\\') {
            append_field(call->out, &at, format.data[i]);
        } else if (++i < format.length) {
            ls_buffer_append_byte(call->out, format.data[i]);
        }
        if (!ls_tpl_may_grow(call)) return TPL_FAILED;
    }
    return ls_tpl_built(call);
}

tpl_value ls_tpl_now(const tpl_call *call) {
    return tpl_number(call->render->now);
}
