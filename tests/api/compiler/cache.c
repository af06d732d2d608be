/* The disk cache. A test's folder is also its XDG_CACHE_HOME. */
#include "common.h"

#include "support/arith.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <linux/capability.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static const char including[] = "#include <value.h>\n" STORING("VALUE");

/* Builds and runs the source, and tells whether that took a compiler. */
static bool needs_compiler(const char *source, const char *options, int expected)
{
    EXPECT_OK(clUnloadPlatformCompiler(fixture.platform));
    ck_assert_int_eq(result_of(source, options), expected);
    return compiler_socket() >= 0;
}

TEST(answers_a_repeated_build_and_launch)
{
    ck_assert(needs_compiler(STORING("X"), "-DX=1", 1));
    ck_assert(!needs_compiler(STORING("X"), "-DX=1", 1));
    ck_assert(needs_compiler(STORING("X"), "-DX=2", 2));
    ck_assert(needs_compiler(STORING("-X"), "-DX=2", -2));
    ck_assert(!needs_compiler(STORING("X"), "-DX=1", 1));
}

TEST(keeps_the_log)
{
    for (int i = 0; i < 2; i++)
        EXPECT_CONTAINS(build_log(build_program("#warning look here\n", "")), "look here");
}

TEST(sees_a_header_change_appear_and_go)
{
    ck_assert(mkdir("first", 0700) == 0 && mkdir("second", 0700) == 0);
    const char *options = "-I first -I second";
    write_file("second/value.h", "#define VALUE 1\n");
    ck_assert(needs_compiler(including, options, 1));
    ck_assert(!needs_compiler(including, options, 1));
    write_file("second/value.h", "#define VALUE 2\n");
    ck_assert(needs_compiler(including, options, 2));
    write_file("first/value.h", "#define VALUE 3\n");
    ck_assert(needs_compiler(including, options, 3));
    ck_assert(unlink("first/value.h") == 0 && unlink("second/value.h") == 0);
    expect_build_error(CL_BUILD_PROGRAM_FAILURE, including, options);
}

TEST(follows_the_working_folder)
{
    ck_assert_int_eq(mkdir("other", 0700), 0);
    write_file("value.h", "#define VALUE 1\n");
    write_file("other/value.h", "#define VALUE 2\n");
    ck_assert_int_eq(result_of(including, ""), 1);
    ck_assert_int_eq(chdir("other"), 0);
    ck_assert_int_eq(result_of(including, ""), 2);
}

TEST(keeps_nothing_that_reads_the_clock)
{
    write_file("value.h", "#define VALUE sizeof(__DATE__)\n");
    for (int i = 0; i < 2; i++) {
        ck_assert(needs_compiler(STORING("sizeof(__TIME__)"), "", 9));
        ck_assert(needs_compiler(including, "", 12));
    }
}

TEST(can_be_turned_off)
{
    ck_assert(needs_compiler(STORING("1"), "", 1));
    ck_assert_int_eq(setenv("JETCL_CACHE", "0", true), 0);
    ck_assert(needs_compiler(STORING("1"), "", 1));
    ck_assert(needs_compiler(STORING("2"), "", 2));
    ck_assert_int_eq(unsetenv("JETCL_CACHE"), 0);
    ck_assert(needs_compiler(STORING("2"), "", 2));
}

TEST(makes_its_folder_under_home)
{
    ck_assert_int_eq(setenv("HOME", getenv("XDG_CACHE_HOME"), true), 0);
    ck_assert_int_eq(unsetenv("XDG_CACHE_HOME"), 0);
    ck_assert(needs_compiler(STORING("1"), "", 1));
    ck_assert(!needs_compiler(STORING("1"), "", 1));
    ck_assert_int_eq(access(".cache/jetcl", F_OK), 0);
}

TEST(replaces_damaged_entries)
{
    ck_assert(needs_compiler(STORING("1"), "", 1));
    glob_t entries;
    ck_assert_int_eq(glob("jetcl/[0-9a-f]*", 0, NULL, &entries), 0);
    for (size_t i = 0; i < entries.gl_pathc; i++) {
        int entry = open(entries.gl_pathv[i], O_WRONLY);
        ck_assert_int_eq(pwrite(entry, "damage", 6, 200), 6);
        close(entry);
        ck_assert(needs_compiler(STORING("1"), "", 1));
        ck_assert(!needs_compiler(STORING("1"), "", 1));
    }
    globfree(&entries);
}

TEST(stays_within_a_limit_on_file_sizes)
{
    ck_assert_int_eq(setrlimit(RLIMIT_FSIZE, &(struct rlimit){1 << 20, 1 << 20}), 0);
    ck_assert(needs_compiler(STORING("1"), "", 1));
    ck_assert_int_ne(access("jetcl", F_OK), 0);
}

/* The library's calls of write() come here. This is -1, or what is left of a nearly full disk. */
static ssize_t disk_space = -1;

__attribute__((visibility("default"))) ssize_t write_to_disk(int descriptor, const void *data,
                                                             size_t size) __asm__("write");

ssize_t write_to_disk(int descriptor, const void *data, size_t size)
{
    if (disk_space == 0) {
        errno = ENOSPC;
        return -1;
    }
    if (disk_space > 0) {
        size = jet_min(size, disk_space);
        disk_space -= (ssize_t)size;
    }
    return syscall(SYS_write, descriptor, data, size);
}

TEST_LOOP(leaves_nothing_on_a_full_disk, 2)
{
    disk_space = iteration == 0 ? 0 : 100;
    ck_assert(needs_compiler(STORING("1"), "", 1));
    ck_assert_int_eq(disk_space, 0);
    disk_space = -1;
    ck_assert_int_eq(rmdir("jetcl"), 0);
    ck_assert(needs_compiler(STORING("1"), "", 1));
    ck_assert(!needs_compiler(STORING("1"), "", 1));
}

TEST(reads_a_cache_that_it_cannot_write)
{
    ck_assert(needs_compiler(STORING("1"), "", 1));
    /* Root writes anywhere, unless this thread gives up its capabilities. */
    struct __user_cap_header_struct header = {.version = _LINUX_CAPABILITY_VERSION_3};
    ck_assert_int_eq(syscall(SYS_capset, &header, (struct __user_cap_data_struct[2]){0}), 0);
    ck_assert_int_eq(chmod("jetcl", 0500), 0);
    ck_assert(!needs_compiler(STORING("1"), "", 1));
    for (int i = 0; i < 2; i++)
        ck_assert(needs_compiler(STORING("2"), "", 2));
    ck_assert_int_eq(chmod("jetcl", 0700), 0);
}

static void make_sparse_file(const char *path, off_t size, time_t last_use)
{
    write_file(path, "");
    ck_assert_int_eq(truncate(path, size), 0);
    ck_assert_int_eq(utimensat(AT_FDCWD, path, (struct timespec[]){{last_use, 0}, {last_use, 0}}, 0), 0);
}

TEST(removes_the_least_recently_used_entries)
{
    const char *older = "jetcl/00000000000000000000000000000001";
    const char *newer = "jetcl/00000000000000000000000000000002";
    ck_assert_int_eq(mkdir("jetcl", 0700), 0);
    ck_assert_int_eq(mkdir("jetcl/00000000000000000000000000000003", 0700), 0);
    make_sparse_file("jetcl/00000000000000000000000000000003/program.cl", 1, 1500);
    make_sparse_file(older, 150 << 20, 2000);
    make_sparse_file(newer, 150 << 20, 3000);
    make_sparse_file("jetcl/not-an-entry", 150 << 20, 1000);
    /* One block short of the amount written at which the folder is looked over. */
    make_sparse_file("jetcl/tally", 8191, 1000);

    ck_assert(needs_compiler(STORING("1"), "", 1));
    ck_assert_int_ne(access(older, F_OK), 0);
    ck_assert_int_ne(access("jetcl/00000000000000000000000000000003", F_OK), 0);
    ck_assert_int_eq(access(newer, F_OK), 0);
    ck_assert_int_eq(access("jetcl/not-an-entry", F_OK), 0);
    ck_assert(!needs_compiler(STORING("1"), "", 1));
}
