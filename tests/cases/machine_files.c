/*
 * What the device makes of /proc and /sys, on machines and in containers that this one is not. Each test
 * writes those files into its own folder, and the functions below send the platform there.
 */
#include "harness.h"
#include "support/arith.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#define STAND_IN __attribute__((visibility("default")))
#define REAL(function) ((__typeof__(function) *)dlsym(RTLD_NEXT, #function))

enum {
    CPUS = 8,
    MIB = 1 << 20,
};

static bool pretends;
static atomic_uint threads_with_mask[1 << CPUS];

static const char *redirect(const char *path)
{
    static const char *const folders[] = {"/sys/", "/proc/self/cgroup", "/proc/self/mountinfo", "/groups"};
    for (size_t i = 0; pretends && i < JET_COUNT(folders); i++)
        if (strncmp(path, folders[i], strlen(folders[i])) == 0)
            return path + 1;
    return path;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's names are reserved.
STAND_IN int open(const char *path, int flags, ...)
{
    va_list rest;
    va_start(rest, flags);
    mode_t mode = flags & O_CREAT ? va_arg(rest, mode_t) : 0;
    va_end(rest);
    return REAL(open)(redirect(path), flags, mode);
}

STAND_IN FILE *fopen(const char *path, const char *mode)
{
    return REAL(fopen)(redirect(path), mode);
}

STAND_IN int access(const char *path, int mode)
{
    return REAL(access)(redirect(path), mode);
}

STAND_IN int sched_getaffinity(pid_t thread, size_t size, cpu_set_t *mask)
{
    (void)thread;
    CPU_ZERO_S(size, mask);
    for (int cpu = 0; cpu < CPUS; cpu++)
        CPU_SET_S(cpu, size, mask);
    return 0;
}

STAND_IN int sched_setaffinity(pid_t thread, size_t size, const cpu_set_t *mask)
{
    (void)thread, (void)size, (void)mask;
    return 0;
}

STAND_IN int pthread_setaffinity_np(pthread_t thread, size_t size, const cpu_set_t *mask)
{
    (void)thread;
    unsigned bits = 0;
    for (int cpu = 0; cpu < CPUS; cpu++)
        bits |= CPU_ISSET_S(cpu, size, mask) << cpu;
    threads_with_mask[bits]++;
    return 0;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

struct file {
    const char *path;
    const char *text;
};

static void open_with_files(const struct file *files)
{
    for (; files->path; files++) {
        char folder[256];
        for (const char *slash = files->path; (slash = strchr(slash + 1, '/'));) {
            snprintf(folder, sizeof folder, "%.*s", (int)(slash - files->path), files->path);
            mkdir(folder, S_IRWXU);
        }
        write_file(files->path, files->text);
    }
    pretends = true;
    open_fixture();
}

static const struct {
    cl_uint units;
    cl_ulong memory_mib;
    struct file files[9];
} containers[] = {
    /* Version 2: the tightest of all ancestors, and memory.high below memory.max. */
    {3,
     96,
     {{"proc/self/cgroup", "0::/a/b\n"},
      {"sys/fs/cgroup/a/cpu.max", "250000 100000\n"},
      {"sys/fs/cgroup/a/b/cpu.max", "max 100000\n"},
      {"sys/fs/cgroup/a/memory.high", "100663296\n"},
      {"sys/fs/cgroup/a/b/memory.high", "max\n"},
      {"sys/fs/cgroup/a/b/memory.max", "134217728\n"}}},
    {CPUS,
     64,
     {{"proc/self/cgroup", "0::/\n"},
      {"sys/fs/cgroup/memory.high", "100663296\n"},
      {"sys/fs/cgroup/memory.max", "67108864\n"}}},
    /* Version 1: a sub-group inside a container that mounts only its own part. */
    {2,
     32,
     {{"proc/self/cgroup", "4:memory:/box\\x2d1/job\n3:cpuset:/\n2:cpu,cpuacct:/box\\x2d1/job\n0::/\n"},
      {"proc/self/mountinfo",
       "1 0 0:1 / / rw - overlay overlay rw\n"
       "2 1 0:2 / /sys/fs/cgroup/cpuset ro - cgroup cgroup rw,cpuset\n"
       "3 1 0:3 /box /other ro - cgroup cgroup rw,memory\n"
       "4 1 0:3 /box\\134x2d1 /sys/fs/cgroup/memory ro master:7 - cgroup cgroup rw,memory\n"
       "5 1 0:4 /box\\134x2d1 /groups\\040of/cpu ro - cgroup cgroup rw,cpu,cpuacct\n"},
      {"groups of/cpu/job/cpu.cfs_quota_us", "200000\n"},
      {"groups of/cpu/job/cpu.cfs_period_us", "100000\n"},
      {"sys/fs/cgroup/memory/memory.limit_in_bytes", "134217728\n"},
      {"sys/fs/cgroup/memory/job/memory.limit_in_bytes", "33554432\n"}}},
    /* If the mounts tell nothing, the container's own limit still counts. */
    {CPUS,
     128,
     {{"proc/self/cgroup", "4:memory:/box/job\n"},
      {"proc/self/mountinfo", "1 0\n - cgroup\n2 - cgroup cgroup memory\n"},
      {"sys/fs/cgroup/memory/memory.limit_in_bytes", "134217728\n"}}},
};

DEFINE_TEST(the_device_keeps_to_its_control_groups, JET_COUNT(containers), false)
{
    open_with_files(containers[iteration].files);
    ck_assert_uint_eq(QUERY(cl_uint, clGetDeviceInfo, fixture.device, CL_DEVICE_MAX_COMPUTE_UNITS),
                      containers[iteration].units);
    ck_assert_uint_eq(QUERY(cl_ulong, clGetDeviceInfo, fixture.device, CL_DEVICE_GLOBAL_MEM_SIZE),
                      containers[iteration].memory_mib * MIB);
}

static cl_device_affinity_domain listed_domains(void)
{
    return QUERY(cl_device_affinity_domain, clGetDeviceInfo, fixture.device,
                 CL_DEVICE_PARTITION_AFFINITY_DOMAIN);
}

TEST_BARE(domains_are_found_once_hwloc_can_be_loaded)
{
    ck_assert_int_eq(setenv("HWLOC_SYNTHETIC", "pack:2 [numa] core:4 pu:1", true), 0);
    ck_assert_int_eq(setenv("HWLOC_PLUGINS_PATH", ".", true), 0);
    open_with_files((struct file[]){{0}});
    struct rlimit old;
    ck_assert_int_eq(getrlimit(RLIMIT_NOFILE, &old), 0);
    ck_assert_int_eq(setrlimit(RLIMIT_NOFILE, &(struct rlimit){0, old.rlim_max}), 0);
    cl_device_affinity_domain without_descriptors = listed_domains();
    ck_assert_int_eq(setrlimit(RLIMIT_NOFILE, &old), 0);
    ck_assert_uint_eq(without_descriptors, 0);
    ck_assert(listed_domains() & CL_DEVICE_AFFINITY_DOMAIN_NUMA);
}

static void CL_CALLBACK meet_all_seats(void *unused)
{
    (void)unused;
    static atomic_uint arrived;
    for (arrived++; arrived < CPUS;)
        usleep(200);
}

TEST_BARE(workers_start_with_their_own_node_and_cache)
{
    open_with_files((struct file[]){
        {"sys/devices/system/node/has_cpu", "0,2\n"},
        {"sys/devices/system/node/node0/cpulist", "0-1,4-5\n"},
        {"sys/devices/system/node/node2/cpulist", "2-3,6-7\n"},
        /* A cache may span nodes, and a node may have several. */
        {"sys/devices/system/cpu/cpu0/cache/index3/shared_cpu_list", "0-2,4-6\n"},
        {"sys/devices/system/cpu/cpu3/cache/index3/shared_cpu_list", "3,7\n"},
        {0},
    });
    cl_command_queue queue = make_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    for (int i = 0; i < CPUS; i++)
        EXPECT_OK(clEnqueueNativeKernel(queue, meet_all_seats, NULL, 0, 0, NULL, NULL, 0, NULL, NULL));
    EXPECT_OK(clFinish(queue));
    /* The first seat is the host's, and its deputy may run anywhere. */
    ck_assert_uint_eq(threads_with_mask[0xff], 1);
    ck_assert_uint_eq(threads_with_mask[0x33], 3);
    ck_assert_uint_eq(threads_with_mask[0x44], 2);
    ck_assert_uint_eq(threads_with_mask[0x88], 2);
}
