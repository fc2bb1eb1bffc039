// The file importer's root, while the folder changes. transcripts/additions.txt has the paths that stand
// still.
#include "support/support.h"

#include <lockstep/jsonnet.h>

#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

typedef struct swapper {
    const char *folder, *link;
    atomic_bool done;
} swapper;

static void *keep_swapping(void *context) {
    swapper *self = context;
    while (!atomic_load(&self->done))
        renameat2(AT_FDCWD, self->folder, AT_FDCWD, self->link, RENAME_EXCHANGE);
    return NULL;
}

TEST(a_link_that_is_swapped_in_leads_nowhere) {
    const char *folder = test_folder();
    const char *path = test_write(folder, "root/lib/file", LS_TEXT("inside"));
    test_write(folder, "other/file", LS_TEXT("outside"));
    swapper swaps = {test_format("%s/root/lib", folder), test_format("%s/root/link", folder), false};
    assert_int_equal(symlink("../other", swaps.link), 0);
    if (renameat2(AT_FDCWD, swaps.folder, AT_FDCWD, swaps.link, RENAME_EXCHANGE) != 0) skip();
    lockstep_jsonnet_files *files = lockstep_jsonnet_files_new(NULL, test_format("%s/root", folder));
    lockstep_jsonnet_importer importer = lockstep_jsonnet_files_importer(files);

    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, keep_swapping, &swaps), 0);
    size_t inside = 0, outside = 0;
    while (inside < 2000 && !outside) {
        lockstep_jsonnet_import found = {0};
        if (importer.import(importer.context, LS_TEXT(""), ls_text_of(path), &found))
            ++*(ls_text_is(found.contents, "inside") ? &inside : &outside);
    }
    atomic_store(&swaps.done, true);
    pthread_join(thread, NULL);
    lockstep_jsonnet_files_delete(files);
    assert_int_equal(outside, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_link_that_is_swapped_in_leads_nowhere)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
