#include "support/support.h"

#include "base/arena.h"
#include "base/display.h"
#include "base/file.h"

#include <ftw.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static ls_arena kept;
static const char *scratch_root;

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place) {
    (void)status, (void)type, (void)place;
    return remove(path);
}

__attribute__((destructor)) static void clean_up(void) {
    if (scratch_root) nftw(scratch_root, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    ls_arena_free(&kept);
}

static lockstep_text keep(ls_buffer *buffer) {
    lockstep_text copy = ls_arena_text(&kept, ls_buffer_text(buffer));
    ls_buffer_free(buffer);
    return copy;
}

static const char *shown(lockstep_text text) {
    ls_buffer out = {0};
    ls_display_append(&out, text);
    return keep(&out).data;
}

void test_assert_text(lockstep_text actual, lockstep_text expected, const char *file, int line) {
    if (ls_text_equal(actual, expected)) return;
    (void)fprintf(stderr, "expected: %s\n  actual: %s\n", shown(expected), shown(actual));
    _fail(file, line);
}

void test_assert_contains(lockstep_text actual, const char *part, const char *file, int line) {
    if (actual.data && memmem(actual.data, actual.length, part, strlen(part))) return;
    (void)fprintf(stderr, "expected to find: %s\nin: %s\n", shown(ls_text_of(part)), shown(actual));
    _fail(file, line);
}

void test_assert_between(intmax_t actual, intmax_t least, intmax_t most, const char *file, int line) {
    if (least <= actual && actual <= most) return;
    (void)fprintf(stderr, "%jd is not between %jd and %jd\n", actual, least, most);
    _fail(file, line);
}

typedef struct failing_allocator {
    size_t calls, first_failure, bytes_held;
    bool keeps_failing;
} failing_allocator;

static void *failing_resize(void *context, void *block, size_t old_size, size_t new_size) {
    failing_allocator *self = context;
    if (new_size == 0) {
        self->bytes_held -= old_size;
        free(block);
        return NULL;
    }
    size_t call = self->calls++;
    if (call == self->first_failure || (self->keeps_failing && call > self->first_failure)) return NULL;
    self->bytes_held += new_size - old_size;
    return realloc(block, new_size);
}

void test_fail_each_allocation(bool (*work)(const lockstep_allocator *allocator, void *context),
                               void *context) {
    for (size_t round = 0;; round++) {
        failing_allocator failing = {.first_failure = round / 2, .keeps_failing = round % 2};
        bool succeeded = work(&(lockstep_allocator){failing_resize, &failing}, context);
        bool disturbed = failing.calls > failing.first_failure;
        if (failing.bytes_held) fail_msg("failing allocation %zu leaks memory", failing.first_failure);
        if (succeeded == disturbed)
            fail_msg("with allocation %zu failing, the work %s", failing.first_failure,
                     succeeded ? "did not report it" : "failed before reaching it");
        if (!disturbed) {
            assert_true(round > 0);
            return;
        }
    }
}

void test_on_small_stack(void *(*work)(void *context), void *context) {
    pthread_attr_t attributes;
    pthread_t thread;
    assert_int_equal(pthread_attr_init(&attributes), 0);
    assert_int_equal(pthread_attr_setstacksize(&attributes, (size_t)512 << 10), 0);
    assert_int_equal(pthread_create(&thread, &attributes, work, context), 0);
    assert_int_equal(pthread_join(thread, NULL), 0);
    pthread_attr_destroy(&attributes);
}

const char *test_format(const char *format, ...) {
    ls_buffer out = {0};
    va_list arguments;
    va_start(arguments, format);
    ls_buffer_vformat(&out, format, arguments);
    va_end(arguments);
    return keep(&out).data;
}

const char *test_suite_path(const char *relative) {
    static char suites[PATH_MAX];
    const char *named = getenv("LOCKSTEP_SUITES");
    if (!suites[0] && !realpath(named ? named : "../shared", suites)) return NULL;
    const char *path = test_format("%s/%s", suites, relative);
    return access(path, R_OK) == 0 ? path : NULL;
}

const char *test_folder(void) {
    static unsigned made;
    if (!scratch_root) {
        static char pattern[] = P_tmpdir "/lockstep-test-XXXXXX";
        scratch_root = mkdtemp(pattern);
        assert_non_null(scratch_root);
    }
    const char *folder = test_format("%s/dossier n\xC3\xA9 %u", scratch_root, made++);
    assert_true(ls_file_make_parents(test_format("%s/", folder)));
    return folder;
}

const char *test_write(const char *folder, const char *name, lockstep_text contents) {
    const char *path = test_format("%s/%s", folder, name);
    assert_true(ls_file_make_parents(path) && ls_file_replace(path, contents));
    return path;
}

lockstep_text test_read(const char *path) {
    ls_buffer contents = {0};
    if (!ls_file_read(path, LS_FILE_LIMIT, &contents)) fail_msg("cannot read %s", path);
    return keep(&contents);
}

test_outcome test_run_in(const char *folder, lockstep_text input, const char *const *arguments) {
    const char *streams = test_folder();
    const char *in = test_write(streams, "in", input);
    const char *out = test_format("%s/out", streams);
    const char *err = test_format("%s/err", streams);
    const char *path = test_format("%s:%s", LOCKSTEP_BIN_DIR, getenv("PATH"));

    (void)fflush(NULL);
    pid_t child = fork();
    assert_true(child >= 0);
    if (child == 0) {
        if (freopen(in, "r", stdin) && freopen(out, "w", stdout) && freopen(err, "w", stderr) &&
            (!folder || chdir(folder) == 0) && setenv("PATH", path, 1) == 0)
            execvp(arguments[0], (char *const *)arguments);
        _exit(127);
    }
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    return (test_outcome){WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), test_read(out),
                          test_read(err)};
}
