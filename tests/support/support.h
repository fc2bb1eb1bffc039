// What the test programs share. Include this instead of <cmocka.h>.
#ifndef LOCKSTEP_TESTS_SUPPORT_H
#define LOCKSTEP_TESTS_SUPPORT_H

#include "base/buffer.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

// The exit status that ctest reports as skipped.
enum { TEST_SKIPPED = 77 };

#define TEST(name) static void name(__attribute__((unused)) void **state)

#define assert_text(actual, expected) test_assert_text((actual), ls_text_of(expected), __FILE__, __LINE__)
#define assert_texts_equal(actual, expected) test_assert_text((actual), (expected), __FILE__, __LINE__)
#define assert_contains(actual, part) test_assert_contains((actual), (part), __FILE__, __LINE__)
void test_assert_text(lockstep_text actual, lockstep_text expected, const char *file, int line);
void test_assert_contains(lockstep_text actual, const char *part, const char *file, int line);

// Both bounds are allowed. cmocka's versions 1 and 2 have no such assertion in common.
#define assert_between(actual, least, most)                                                                  \
    test_assert_between((intmax_t)(actual), (intmax_t)(least), (intmax_t)(most), __FILE__, __LINE__)
void test_assert_between(intmax_t actual, intmax_t least, intmax_t most, const char *file, int line);

// Runs `work` with each of its allocations failing in turn, once and then from there on, until it
// runs undisturbed. `work` returns true for the right result and false for an out-of-memory error.
// A leak, a wrong size given back, or a failure that goes unreported fails the test.
void test_fail_each_allocation(bool (*work)(const lockstep_allocator *allocator, void *context),
                               void *context);

// Runs `work` on a thread with a 512 KB stack. It must not use cmocka's assertions.
void test_on_small_stack(void *(*work)(void *context), void *context);

// The strings below are freed when the program exits.
__attribute__((format(printf, 1, 2))) const char *test_format(const char *format, ...);

// An absolute path in the public suites (LOCKSTEP_SUITES), or NULL if it is not there.
// The first call must come before any change of folder.
const char *test_suite_path(const char *relative);

// A new, empty folder with a space and an accent in its name, removed when the program exits.
const char *test_folder(void);

// Writes `folder`/`name`, making folders as needed, and returns that path.
const char *test_write(const char *folder, const char *name, lockstep_text contents);
lockstep_text test_read(const char *path);

typedef struct test_outcome {
    int status; // the exit status, or 128 plus the signal
    lockstep_text out, err;
} test_outcome;

// Runs a NULL-terminated command in `folder` (NULL: here), with the built commands first on PATH.
test_outcome test_run_in(const char *folder, lockstep_text input, const char *const *arguments);
#define test_run(...) test_run_in(NULL, LS_TEXT(""), (const char *const[]){__VA_ARGS__, NULL})

#endif
