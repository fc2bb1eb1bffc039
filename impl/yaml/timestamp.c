// Reproduces which texts go-yaml v2 takes for a timestamp, which are those that fit four layouts of Go's
// time.Parse. It decides whether "!!timestamp" is an error.
#include "yaml/resolve.h"

// These take from the front of `rest`.

static bool take_one_of(lockstep_text *rest, const char *characters) {
    if (!rest->length || !rest->data[0] || !strchr(characters, rest->data[0])) return false;
    *rest = ls_text_slice(*rest, 1, rest->length);
    return true;
}

// -1 if there are too few digits.
static int take_number(lockstep_text *rest, size_t min_digits, size_t max_digits) {
    int value = 0;
    size_t digits = 0;
    for (; digits < max_digits && digits < rest->length && ls_is_digit(rest->data[digits]); digits++)
        value = value * 10 + rest->data[digits] - '0';
    *rest = ls_text_slice(*rest, digits, rest->length);
    return digits < min_digits ? -1 : value;
}

static bool take_up_to(lockstep_text *rest, size_t min_digits, int highest) {
    int value = take_number(rest, min_digits, 2);
    return value >= 0 && value <= highest;
}

static bool take_date(lockstep_text *rest) {
    static const int days[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    int year = take_number(rest, 4, 4);
    int month = year >= 0 && take_one_of(rest, "-") ? take_number(rest, 1, 2) : -1;
    if (month < 1 || month > 12 || !take_one_of(rest, "-")) return false;
    bool has_leap_day = month == 2 && year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    int day = take_number(rest, 1, 2);
    return day >= 1 && day <= days[month - 1] + has_leap_day;
}

static bool take_time(lockstep_text *rest) {
    if (!take_up_to(rest, 1, 23) || !take_one_of(rest, ":") || !take_up_to(rest, 1, 59) ||
        !take_one_of(rest, ":") || !take_up_to(rest, 1, 59))
        return false;
    if (!take_one_of(rest, ".,")) return true;
    size_t before = rest->length;
    while (take_one_of(rest, "0123456789")) continue;
    return rest->length < before;
}

static bool take_zone(lockstep_text *rest) {
    return take_one_of(rest, "Z") || (take_one_of(rest, "+-") && take_up_to(rest, 2, 24) &&
                                      take_one_of(rest, ":") && take_up_to(rest, 2, 60));
}

bool yaml_is_timestamp(lockstep_text text) {
    if (!take_date(&text)) return false;
    if (take_one_of(&text, "Tt")) return take_time(&text) && take_zone(&text) && !text.length;
    if (!take_one_of(&text, " ")) return !text.length;
    while (take_one_of(&text, " ")) continue;
    return take_time(&text) && !text.length;
}
