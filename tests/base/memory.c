#include "support/support.h"

#include "base/arena.h"

TEST(steps_are_counted_exactly) {
    ls_meter meter;
    ls_meter_init(&meter, NULL, &(lockstep_budget){.max_steps = 10000}, 1);
    for (int round = 0; round < 2; round++) {
        assert_true(ls_meter_step(&meter, 5000));
        for (int i = 0; i < 5000; i++) assert_true(ls_meter_step(&meter, 1));
        assert_false(ls_meter_step(&meter, 1));
        assert_int_equal(meter.stop, LOCKSTEP_STOP_STEPS);
        ls_meter_restart(&meter);
    }
}

static bool read_flag(void *flag) {
    return *(bool *)flag;
}

TEST(cancellation_is_seen_soon) {
    bool cancelled = false;
    ls_meter meter;
    ls_meter_init(&meter, NULL, &(lockstep_budget){.is_cancelled = read_flag, .cancel_context = &cancelled},
                  1);
    assert_true(ls_meter_step(&meter, 1));
    cancelled = true;
    for (int i = 0; i < 5000; i++) ls_meter_step(&meter, 1);
    assert_string_equal(lockstep_stop_message(meter.stop), "cancelled");
}

TEST(the_first_reason_to_stop_is_kept) {
    ls_meter meter;
    ls_meter_init(&meter, NULL, &(lockstep_budget){.max_bytes = 100}, 1);
    assert_true(ls_meter_enter(&meter));
    assert_false(ls_meter_enter(&meter));
    assert_null(ls_allocate(&meter, 101));
    assert_false(ls_meter_step(&meter, 1));
    assert_int_equal(meter.stop, LOCKSTEP_STOP_DEPTH);
}

TEST(freed_bytes_return_to_the_budget) {
    ls_meter meter;
    ls_meter_init(&meter, NULL, &(lockstep_budget){.max_bytes = 100}, 1);
    ls_free(&meter, ls_allocate(&meter, 100), 100);
    void *block = ls_allocate(&meter, 60);
    assert_non_null(block);
    assert_null(ls_allocate(&meter, 41));
    assert_int_equal(meter.stop, LOCKSTEP_STOP_BYTES);
    ls_free(&meter, block, 60);
}

TEST(sizes_that_overflow_are_refused) {
    ls_arena arena = {0};
    assert_null(ls_arena_array(&arena, SIZE_MAX / 2, 4));
    size_t capacity = 0;
    assert_null(ls_reserve(NULL, NULL, &capacity, SIZE_MAX / 2, 4));
    ls_buffer buffer = {0};
    assert_null(ls_buffer_reserve(&buffer, SIZE_MAX));
    ls_buffer_append_byte(&buffer, 'x');
    assert_true(buffer.failed);
    assert_int_equal(buffer.length, 0);
}

static bool fill_arena_and_buffer(const lockstep_allocator *allocator, void *context) {
    (void)context;
    ls_meter meter;
    ls_meter_init(&meter, allocator, NULL, 1);
    uint64_t arena_storage[4];
    char buffer_storage[8];
    ls_arena arena = ls_arena_over(&meter, arena_storage, sizeof arena_storage);
    ls_buffer buffer = ls_buffer_over(&meter, buffer_storage, sizeof buffer_storage);
    for (int i = 0; i < 600; i++) {
        ls_buffer_format(&buffer, "%04d", i);
        lockstep_text copy = ls_arena_text(&arena, ls_buffer_text(&buffer));
        if (!copy.data) break;
        assert_int_equal((uintptr_t)copy.data % LS_ARENA_ALIGNMENT, 0);
        assert_texts_equal(copy, ls_buffer_text(&buffer));
        if (i % 100 == 99) ls_arena_reset(&arena);
    }
    if (!meter.stop) assert_true(buffer.length == 2400 && !strncmp(buffer.data, "000000010002", 12));
    ls_buffer_free(&buffer);
    ls_arena_free(&arena);
    return meter.stop != LOCKSTEP_STOP_OUT_OF_MEMORY;
}

TEST(every_allocation_may_fail) {
    test_fail_each_allocation(fill_arena_and_buffer, NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(steps_are_counted_exactly),
        cmocka_unit_test(cancellation_is_seen_soon),
        cmocka_unit_test(the_first_reason_to_stop_is_kept),
        cmocka_unit_test(freed_bytes_return_to_the_budget),
        cmocka_unit_test(sizes_that_overflow_are_refused),
        cmocka_unit_test(every_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
