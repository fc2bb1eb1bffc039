// The hunt's schedule, on a clock that the test sets.
#include "hunt/schedule.h"

#include "support/support.h"

#include <stdlib.h>

static bool admits(schedule *plan, const char *input, double now) {
    return schedule_admits(plan, ls_text_of(input), now);
}

// Inputs with `round` cost `seconds` each and bring nothing new; those with `floor` cost nothing.
static schedule *after_waste(double seconds) {
    schedule *plan = calloc(1, sizeof *plan);
    for (int i = 0; i < 20; i++) {
        assert_true(admits(plan, "1 + std.floor(2)", 1000));
        assert_true(admits(plan, "1 + std.round(2)", 1000));
        schedule_charge(plan, LS_TEXT("1 + std.round(2)"), LS_TEXT("std.round(0)"), seconds);
    }
    return plan;
}

TEST(it_steers_away_from_what_foretells_waste_and_from_nothing_else) {
    schedule *plan = after_waste(0.1);
    assert_false(admits(plan, "[std.round(7.5)]", 10));
    assert_true(admits(plan, "[std.floor(7.5)]", 10));
    assert_true(admits(plan, "1 + std.floor(2)", 10));
    free(plan);
}

TEST(such_inputs_come_back_as_time_passes) {
    schedule *plan = after_waste(0.1);
    // Two seconds are a twentieth of forty.
    assert_false(admits(plan, "std.round(1)", 35));
    assert_true(admits(plan, "std.round(1)", 41));
    free(plan);
}

TEST(what_is_cheap_is_never_avoided) {
    schedule *plan = after_waste(1e-4);
    assert_true(admits(plan, "std.round(1)", 1));
    free(plan);
}

TEST(generating_stops_in_time_for_what_waits) {
    schedule *plan = calloc(1, sizeof *plan);
    for (int i = 0; i < 200; i++) schedule_note_examination(plan, 0.5);
    assert_true(schedule_has_room(plan, 10, 16));
    assert_false(schedule_has_room(plan, 10, 5));
    assert_false(schedule_has_room(plan, 100000, 1e9));
    assert_false(schedule_has_room(plan, 0, 0));
    free(plan);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_steers_away_from_what_foretells_waste_and_from_nothing_else),
        cmocka_unit_test(such_inputs_come_back_as_time_passes),
        cmocka_unit_test(what_is_cheap_is_never_avoided),
        cmocka_unit_test(generating_stops_in_time_for_what_waits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
