// The loader of files.
#include "rig.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct site {
    const char *root;
    lockstep_template_folder *folder;
    lockstep_template_engine *engine;
} site;

static site open_site(void) {
    site self = {.root = test_folder()};
    self.folder = lockstep_template_folder_new(self.root, NULL);
    self.engine = lockstep_template_engine_new(
        &(lockstep_template_options){.loader = lockstep_template_folder_loader(self.folder)});
    test_write(self.root, "parts/a.tpl", LS_TEXT("a"));
    return self;
}

static void close_site(const site *self) {
    lockstep_template_engine_free(self->engine);
    lockstep_template_folder_free(self->folder);
}

static const char *in(const site *self, const char *name) {
    return test_format("%s/%s", self->root, name);
}

static const char *render(const site *self, const char *name) {
    lockstep_text output;
    bool rendered = lockstep_template_render_named(self->engine, ls_text_of(name), NULL, &output);
    return rendered ? test_format("%s", output.data) : describe_error(self->engine);
}

TEST(only_regular_files_are_found) {
    site self = open_site();
    assert_int_equal(mkfifo(in(&self, "pipe"), 0600), 0);
    assert_string_equal(render(&self, "/parts/./a.tpl"), "a");
    const char *absent[] = {"", "none", "parts", "pipe", "pipe/a", "parts/a.tpl/b", repeat("", "n", 300, "")};
    for (size_t i = 0; i < LS_COUNT(absent); i++)
        assert_string_equal(render(&self, absent[i]), test_format("LOAD_NOT_FOUND %s:0:0", absent[i]));
    test_write(self.root, "nul", LS_TEXT("{+ 'parts/a.tpl\\u0000'}"));
    assert_string_equal(render(&self, "nul"), "LOAD_NOT_FOUND nul:1:1");

    // A host may call the loader itself.
    lockstep_template_loader loader = lockstep_template_folder_loader(self.folder);
    assert_int_equal(loader.load(loader.context, LS_TEXT("parts/../nul"), &(lockstep_template_source){0}),
                     LOCKSTEP_TEMPLATE_ABSENT);
    close_site(&self);
}

TEST(links_are_refused) {
    site self = open_site();
    assert_int_equal(symlink("parts", in(&self, "folder")) | symlink("none", in(&self, "dangling")) |
                         link(in(&self, "parts/a.tpl"), in(&self, "hard")),
                     0);
    assert_string_equal(render(&self, "folder/a.tpl"), "LOAD_FAILED folder/a.tpl:0:0");
    assert_string_equal(render(&self, "dangling"), "LOAD_FAILED dangling:0:0");
    assert_string_equal(render(&self, "hard"), "a");
    assert_string_equal(render(&self, "parts/a.tpl"), "LOAD_FAILED parts/a.tpl:0:0");
    assert_string_equal(render(&self, "hard"), "a");
    close_site(&self);
}

TEST(changes_are_seen) {
    site self = open_site();
    assert_string_equal(render(&self, "parts/a.tpl"), "a");
    test_write(self.root, "parts/a.tpl", LS_TEXT("bb"));
    assert_string_equal(render(&self, "parts/a.tpl"), "bb");
    assert_int_equal(rename(in(&self, "parts/a.tpl"), in(&self, "moved")), 0);
    assert_string_equal(render(&self, "moved"), "bb");
    assert_string_equal(render(&self, "parts/a.tpl"), "LOAD_NOT_FOUND parts/a.tpl:0:0");
    assert_int_equal(truncate(in(&self, "moved"), 300 << 20), 0);
    assert_string_equal(render(&self, "moved"), "LOAD_FAILED moved:0:0");
    close_site(&self);
}

static bool render_from_files(const lockstep_allocator *allocator, void *root) {
    lockstep_template_folder *folder = lockstep_template_folder_new(root, allocator);
    if (!folder) return false;
    site self = {root, folder,
                 lockstep_template_engine_new(
                     &(lockstep_template_options){.loader = lockstep_template_folder_loader(folder)})};
    const char *result = render(&self, "page");
    close_site(&self);
    if (strcmp(result, "out of memory") == 0) return false;
    assert_string_equal(result, repeat("", "x", 300, ""));
    return true;
}

TEST(failed_allocations) {
    const char *root = test_folder();
    ls_buffer page = {0};
    for (int i = 0; i < 100; i++) {
        const char *name = repeat(test_format("%d", i), "n", 40, ".tpl");
        test_write(root, name, LS_TEXT("xxx"));
        ls_buffer_format(&page, "{+ %s}", name);
    }
    test_write(root, "page", ls_buffer_text(&page));
    ls_buffer_free(&page);
    test_fail_each_allocation(render_from_files, (void *)root);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_regular_files_are_found),
        cmocka_unit_test(links_are_refused),
        cmocka_unit_test(changes_are_seen),
        cmocka_unit_test(failed_allocations),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
