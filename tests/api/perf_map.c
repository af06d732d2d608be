/* The file from which perf takes the names of kernels. */
#include "harness.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static char *map_of(pid_t process)
{
    char *path = allocate(32);
    snprintf(path, 32, "/tmp/perf-%d.map", (int)process);
    return path;
}

/* An earlier process with this number may have left one. */
static char *start_map(const char *setting)
{
    ck_assert_int_eq(setenv("JETCL_PERF", setting, true), 0);
    unlink(map_of(getpid()));
    return map_of(getpid());
}

/* Removes the file too. */
static char *take_text(const char *path)
{
    enum {
        SIZE = 4096
    };
    char *text = allocate(SIZE);
    FILE *file = fopen(path, "r");
    ck_assert_ptr_nonnull(file);
    ck_assert_uint_lt(fread(text, 1, SIZE, file), SIZE);
    fclose(file);
    unlink(path);
    return text;
}

/* NULL unless exactly one line covers the address. */
static const char *name_at(const char *map, uintptr_t address)
{
    const char *name = NULL;
    for (char *rest = (char *)map; *rest; rest = strchr(rest, '\n') + 1) {
        uintptr_t start = strtoul(rest, &rest, 16);
        if (address - start >= strtoul(rest, &rest, 16))
            continue;
        if (name)
            return NULL;
        name = strndup(rest + 1, strcspn(rest + 1, "\n"));
    }
    return name;
}

static void *page;
static volatile uintptr_t stopped_at;

static void note_place(int signal, siginfo_t *details, void *context)
{
    (void)signal, (void)details;
#ifdef __x86_64__
    stopped_at = (uintptr_t)((ucontext_t *)context)->uc_mcontext.gregs[REG_RIP];
#else
    stopped_at = ((ucontext_t *)context)->uc_mcontext.pc;
#endif
    mprotect(page, 1, PROT_READ | PROT_WRITE);
}

/* Builds, runs and releases a kernel, and returns an address in its code, as a profiler would sample it. */
static uintptr_t sample_kernel(const char *name)
{
    char source[128];
    snprintf(source, sizeof source, "kernel void %s(global int *x) { *x = 7; }", name);
    cl_program program = build_program(source, "");
    cl_kernel kernel = make_kernel(program, name);
    page = mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    cl_mem buffer = CREATE(clCreateBuffer, fixture.context, CL_MEM_USE_HOST_PTR, sizeof(int), page);
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = note_place, .sa_flags = SA_SIGINFO}, NULL);
    SET_ARGS(kernel, ARG(buffer));
    launch(kernel, 1, 1);
    EXPECT_BUFFER(buffer, int, 7);
    EXPECT_OK(clReleaseKernel(kernel));
    EXPECT_OK(clReleaseProgram(program));
    return stopped_at;
}

TEST(names_each_kernel_after_what_others_wrote)
{
    char *path = start_map("1");
    write_file(path, "10 20 another\n");
    uintptr_t first = sample_kernel("first");
    uintptr_t second = sample_kernel("second");
    char *map = take_text(path);
    ck_assert_pstr_eq(name_at(map, 0x10), "another");
    ck_assert_pstr_eq(name_at(map, first), "first");
    ck_assert_pstr_eq(name_at(map, second), "second");
}

TEST_LOOP(writes_nothing_unasked, 3)
{
    char *path = start_map(iteration ? "0" : "");
    if (iteration == 2)
        unsetenv("JETCL_PERF");
    sample_kernel("k");
    ck_assert_int_ne(access(path, F_OK), 0);
}

TEST(gives_a_forked_child_a_map_of_its_own)
{
    char *path = start_map("1");
    uintptr_t before = sample_kernel("before");
    pid_t child = fork();
    if (child == 0) {
        sample_kernel("after");
        _exit(0);
    }
    int status;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    char *childs = take_text(map_of(child));
    char *parents = take_text(path);
    ck_assert_int_eq(status, 0);
    ck_assert_pstr_eq(name_at(childs, before), "before");
    EXPECT_CONTAINS(childs, " after\n");
    ck_assert_ptr_null(strstr(parents, "after"));
}

TEST(does_not_write_through_a_link)
{
    char *path = start_map("1");
    char other[] = "/tmp/jetcl-test.XXXXXX";
    close(mkstemp(other));
    ck_assert_int_eq(symlink(other, path), 0);
    sample_kernel("symbolic");
    unlink(path);
    ck_assert_int_eq(link(other, path), 0);
    sample_kernel("hard");
    unlink(path);
    ck_assert_str_eq(take_text(other), "");
}

TEST_LOOP(runs_kernels_where_the_name_is_taken, 2)
{
    char *path = start_map("1");
    ck_assert_int_eq(iteration ? mkfifo(path, 0600) : mkdir(path, 0700), 0);
    sample_kernel("k");
    ck_assert_int_eq(remove(path), 0);
}

TEST(keeps_within_the_limit_on_file_sizes)
{
    const off_t limit = 1 << 20;
    char *path = start_map("1");
    write_file(path, "");
    ck_assert_int_eq(truncate(path, limit), 0);
    ck_assert_int_eq(setrlimit(RLIMIT_FSIZE, &(struct rlimit){limit, limit}), 0);
    sample_kernel("k");
    struct stat status;
    ck_assert_int_eq(stat(path, &status), 0);
    unlink(path);
    ck_assert_int_eq(status.st_size, limit);
}
