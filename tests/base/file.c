// Replacing a file changes its contents and nothing else, and never leaves it half written.
#include "base/file.h"
#include "support/support.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <sys/mount.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <sys/xattr.h>
#include <unistd.h>

// What a child exits with, where that is not the errno of its write.
enum { CANNOT_PREPARE = 250 };
enum { NOBODY = 65534, SIZE_LIMIT = 4096 };

static const char *folder, *path;

static const char *beside(const char *name) {
    return test_format("%s/%s", folder, name);
}

static void set_the_scene(const char *contents) {
    folder = test_folder();
    path = test_write(folder, "file", ls_text_of(contents));
}

static struct stat status_of(const char *file) {
    struct stat status;
    assert_int_equal(lstat(file, &status), 0);
    return status;
}

static void assert_file_count(int expected) {
    DIR *listing = opendir(folder);
    int count = 0;
    while (readdir(listing)) count++;
    closedir(listing);
    assert_int_equal(count - 2, expected);
}

// Replaces "file" in a child that `prepare` has changed. Returns 0, errno, or minus the signal that ended it.
// Skips the test where the system does not allow the preparation.
static int replace_after(bool (*prepare)(void), const char *contents) {
    pid_t child = fork();
    if (child == 0) {
        if (chdir(folder) != 0 || !prepare()) _exit(CANNOT_PREPARE);
        _exit(ls_file_replace("file", ls_text_of(contents)) ? 0 : errno);
    }
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    if (WIFSIGNALED(status)) return -WTERMSIG(status);
    if (WEXITSTATUS(status) == CANNOT_PREPARE) skip();
    return WEXITSTATUS(status);
}

static bool give_up_root(void) {
    return geteuid() != 0 || (setgid(NOBODY) == 0 && setuid(NOBODY) == 0);
}

static bool mount_other_on_file(void) {
    return unshare(geteuid() == 0 ? CLONE_NEWNS : CLONE_NEWNS | CLONE_NEWUSER) == 0 &&
           mount("none", "/", NULL, MS_REC | MS_PRIVATE, NULL) == 0 &&
           mount("other", "file", NULL, MS_BIND, NULL) == 0;
}

static bool limit_size_fatally(void) {
    return signal(SIGXFSZ, SIG_DFL) != SIG_ERR && setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0}) == 0 &&
           setrlimit(RLIMIT_FSIZE, &(struct rlimit){SIZE_LIMIT, SIZE_LIMIT}) == 0;
}

static bool limit_size(void) {
    return limit_size_fatally() && signal(SIGXFSZ, SIG_IGN) != SIG_ERR;
}

TEST(a_reader_of_the_old_file_keeps_all_of_it) {
    set_the_scene("old");
    int reader = open(path, O_RDONLY);
    assert_true(ls_file_replace(path, LS_TEXT("new")));
    assert_text(test_read(test_format("/dev/fd/%d", reader)), "old");
    assert_text(test_read(path), "new");
    close(reader);
}

TEST(the_owner_stays) {
    set_the_scene("old");
    if (chown(path, 1234, 4321) != 0) skip();
    assert_int_equal(chmod(path, 02775), 0);
    ino_t old = status_of(path).st_ino;
    assert_true(ls_file_replace(path, LS_TEXT("by root")));
    struct stat after = status_of(path);
    assert_true(after.st_uid == 1234 && after.st_gid == 4321 && (after.st_mode & 07777) == 02775);
    assert_true(after.st_ino != old);

    assert_int_equal(chmod(path, 0666) | chmod(folder, 0777), 0);
    assert_int_equal(replace_after(give_up_root, "by another"), 0);
    assert_int_equal(status_of(path).st_uid, 1234);
    assert_text(test_read(path), "by another");
    assert_file_count(1);
}

TEST(extended_attributes_stay) {
    set_the_scene("old");
    if (setxattr(path, "user.note", "kept", 4, 0) != 0) skip();
    assert_true(ls_file_replace(path, LS_TEXT("new")));
    char note[8] = "";
    assert_int_equal(getxattr(path, "user.note", note, sizeof note), 4);
    assert_string_equal(note, "kept");
}

TEST(hard_links_stay) {
    set_the_scene("old");
    assert_int_equal(link(path, beside("link")), 0);
    const char *versions[] = {"a longer one", "short", "equal", "", "again"};
    for (size_t i = 0; i < LS_COUNT(versions); i++) {
        assert_true(ls_file_replace(path, ls_text_of(versions[i])));
        assert_text(test_read(beside("link")), versions[i]);
    }
}

TEST(a_link_to_nothing_gets_its_target) {
    set_the_scene("");
    assert_int_equal(symlink("second", beside("first")) | symlink(beside("target"), beside("second")), 0);
    assert_true(ls_file_replace(beside("first"), LS_TEXT("new")));
    assert_true(S_ISLNK(status_of(beside("first")).st_mode));
    assert_text(test_read(beside("target")), "new");

    assert_int_equal(symlink("loop", beside("loop")), 0);
    assert_false(ls_file_replace(beside("loop"), LS_TEXT("new")));
    assert_int_equal(errno, ELOOP);
}

// As in `-o /dev/stdout >file`.
TEST(a_descriptor_keeps_its_file) {
    set_the_scene("old");
    int descriptor = open(path, O_RDWR);
    const char *name = test_format("/dev/fd/%d", descriptor);
    assert_true(ls_file_replace(name, LS_TEXT("new")));
    assert_text(test_read(name), "new");
    assert_int_equal(unlink(path), 0);
    assert_true(ls_file_replace(name, LS_TEXT("newer")));
    assert_text(test_read(name), "newer");
    close(descriptor);
}

TEST(the_files_permissions_decide_and_not_the_folders) {
    set_the_scene("old");
    assert_int_equal(chmod(path, 0666) | chmod(folder, 0555), 0);
    int cause = replace_after(give_up_root, "new");
    assert_int_equal(chmod(path, 0444) | chmod(folder, 0777), 0);
    assert_int_equal(cause, 0);
    assert_int_equal(replace_after(give_up_root, "refused"), EACCES);
    assert_text(test_read(path), "new");
}

TEST(a_mounted_file_is_written) {
    set_the_scene("hidden");
    const char *other = test_write(folder, "other", LS_TEXT("old"));
    assert_int_equal(replace_after(mount_other_on_file, "new"), 0);
    assert_text(test_read(other), "new");
    assert_file_count(2);
}

TEST(a_write_that_fails_changes_nothing) {
    const char *large = test_format("%*s", 2 * SIZE_LIMIT, "new");
    const char *olds[] = {"old", test_format("old%*s", 3 * SIZE_LIMIT, "")};
    for (int linked = 0; linked < 2; linked++) {
        for (size_t i = 0; i < LS_COUNT(olds); i++) {
            set_the_scene(olds[i]);
            if (linked) assert_int_equal(link(path, beside("link")), 0);
            assert_int_equal(replace_after(limit_size, large), EFBIG);
            assert_int_not_equal(replace_after(limit_size_fatally, large), 0);
            assert_text(test_read(path), olds[i]);
            assert_file_count(1 + linked);
        }
    }
}

TEST(a_full_disk_leaves_a_linked_file_whole) {
    set_the_scene("");
    if (unshare(CLONE_NEWNS) != 0 || mount("none", "/", NULL, MS_REC | MS_PRIVATE, NULL) != 0 ||
        mount("none", folder, "tmpfs", 0, "size=64k") != 0)
        skip();
    test_write(folder, "file", LS_TEXT("old"));
    assert_int_equal(link(path, beside("link")), 0);
    assert_false(ls_file_replace(path, ls_text_of(test_format("%*s", 1 << 20, ""))));
    assert_int_equal(errno, ENOSPC);
    assert_text(test_read(path), "old");
    assert_int_equal(umount(folder), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_reader_of_the_old_file_keeps_all_of_it),
        cmocka_unit_test(the_owner_stays),
        cmocka_unit_test(extended_attributes_stay),
        cmocka_unit_test(hard_links_stay),
        cmocka_unit_test(a_link_to_nothing_gets_its_target),
        cmocka_unit_test(a_descriptor_keeps_its_file),
        cmocka_unit_test(the_files_permissions_decide_and_not_the_folders),
        cmocka_unit_test(a_mounted_file_is_written),
        cmocka_unit_test(a_write_that_fails_changes_nothing),
        cmocka_unit_test(a_full_disk_leaves_a_linked_file_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
