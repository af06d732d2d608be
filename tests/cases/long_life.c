/* A service outlives its compilers, their limit on CPU time, and the package that it was started from. */
#include "case.h"

#include "../api/compiler/common.h"

#include <fcntl.h>
#include <limits.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/sendfile.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>

enum {
    ROUNDS = 12,
    FEW = 7,
};

static int use_many_compilers(int unused)
{
    open_fixture();
    for (int i = 0; i < ROUNDS; i++) {
        expect_build_error(CL_BUILD_PROGRAM_FAILURE, "#error\n", "");
        /* It leaves when its input ends, which the end of its output then shows. */
        ck_assert_int_eq(shutdown(compiler_socket(), SHUT_WR), 0);
        ck_assert_int_eq(read(compiler_socket(), &(char){0}, 1), 0);
    }
    return unused;
}

/* The process that adopts orphans is the host, or its parent. Neither asks for them. */
TEST_BARE(leaves_few_zombies_to_a_host_that_is_process_1)
{
    ck_assert_int_eq(prctl(PR_SET_CHILD_SUBREAPER, 1), 0);
    use_many_compilers(0);
    int zombies = 0;
    while (wait(NULL) > 0)
        zombies++;
    ck_assert_int_le(zombies, FEW);
}

TEST_BARE(leaves_few_zombies_to_a_process_1_that_ignores_them)
{
    ck_assert_int_eq(prctl(PR_SET_CHILD_SUBREAPER, 1), 0);
    expect_exit(start_child(use_many_compilers, 0), 0);
    int zombies = 0;
    while (wait(NULL) > 0)
        zombies++;
    ck_assert_int_le(zombies, FEW);
}

static ino_t compiler_inode(void)
{
    struct stat status;
    ck_assert_int_eq(fstat(compiler_socket(), &status), 0);
    return status.st_ino;
}

/* A compiler that went on to the limit would be killed, and its build would fail with another log. */
TEST(replaces_a_compiler_before_the_hosts_limit_on_cpu_time)
{
    ck_assert_int_eq(setrlimit(RLIMIT_CPU, &(struct rlimit){2, 2}), 0);
    ino_t first = 0;
    do {
        EXPECT_CONTAINS(expect_build_error(CL_BUILD_PROGRAM_FAILURE, "#error as meant\n", ""), "as meant");
        first = first ? first : compiler_inode();
    } while (compiler_inode() == first);
    run_small_job(1);
}

/* It hangs if no other compiler is started for the kernel's optimised code. */
TEST(optimises_a_kernel_after_a_shortage_of_descriptors)
{
    ck_assert_int_eq(setenv("JETCL_TIERS", "1", true), 0);
    cl_kernel kernel = build_kernel("kernel void k(global int *n) { ++*n; }", "");
    cl_mem count = make_buffer(sizeof(cl_int), NULL);
    SET_ARGS(kernel, ARG(count));
    launch(kernel, 1, 1);
    EXPECT_OK(clUnloadPlatformCompiler(fixture.platform));

    struct rlimit old;
    ck_assert_int_eq(getrlimit(RLIMIT_NOFILE, &old), 0);
    ck_assert_int_eq(setrlimit(RLIMIT_NOFILE, &(struct rlimit){0, old.rlim_max}), 0);
    cl_int launches = 1;
    for (; !strstr(take_fallback(), "keeps slower code"); launches += 100, usleep(100))
        for (int i = 0; i < 100; i++)
            launch(kernel, 1, 1);
    ck_assert_int_eq(setrlimit(RLIMIT_NOFILE, &old), 0);
    for (; compiler_socket() < 0; launches += 1000)
        for (int i = 0; i < 1000; i++)
            launch(kernel, 1, 1);
    EXPECT_BUFFER(count, cl_int, launches);
}

static void copy_file(const char *from, const char *to)
{
    int source = open(from, O_RDONLY), target = open(to, O_WRONLY | O_CREAT, 0700);
    ck_assert(source >= 0 && target >= 0);
    while (sendfile(target, source, NULL, 1 << 30) > 0)
        continue;
    close(source);
    close(target);
}

static int outlive_files(int is_replaced)
{
    open_fixture();
    ck_assert(unlink("libjetcl.so") == 0 && unlink("jetcl/jetcl-compile") == 0);
    if (is_replaced)
        copy_file("/bin/false", "jetcl/jetcl-compile");
    run_small_job(1);
    return 0;
}

TEST_BARE(compiles_after_its_files_are_removed_or_replaced)
{
    char library[PATH_MAX];
    ck_assert(mkdir("jetcl", 0700) == 0 && mkdir("vendors", 0700) == 0);
    for (int is_replaced = 0; is_replaced < 2; is_replaced++) {
        copy_file(BUILD_FOLDER "/icd/libjetcl.so", "libjetcl.so");
        ck_assert_int_eq(symlink(BUILD_FOLDER "/src/compiler/jetcl-compile", "jetcl/jetcl-compile"), 0);
        write_file("vendors/jetcl.icd", realpath("libjetcl.so", library));
        ck_assert_int_eq(setenv("OCL_ICD_VENDORS", realpath("vendors", library), true), 0);
        expect_exit(start_child(outlive_files, is_replaced), 0);
    }
}
