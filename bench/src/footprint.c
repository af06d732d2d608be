// Peak resident memory of a process that compiles and runs one small kernel.
#include "measures.h"
#include "report.h"
#include "source.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    COUNT = 1024
};

static const char SOURCE[] = "__kernel void square(__global int *out, int n) {\n"
                             "    int i = get_global_id(0);\n"
                             "    if (i < n) out[i] = i * i;\n"
                             "}\n";

static int *out;

static void setup(Job *job)
{
    out = job_buffer(job, ROLE_OUTPUT, COUNT, sizeof *out);
    JOB_LAUNCH(job, "square", grid_1d(COUNT, 64), arg_mem(out), arg_int(COUNT));
}

static void verify(const Job *job, Check *check)
{
    const int *got = job_result(job, out);
    for (int i = 0; i < COUNT; i++)
        check_exact(check, i, got[i], i * i);
}

// A number from /proc/PID/status; 0 if the process or the field is gone.
static long status_field(long pid, const char *field)
{
    char path[64], line[256];
    snprintf(path, sizeof path, "/proc/%ld/status", pid);
    FILE *status = fopen(path, "r");
    if (!status)
        return 0;
    long value = 0;
    while (fgets(line, sizeof line, status))
        if (strncmp(line, field, strlen(field)) == 0)
            value = strtol(line + strlen(field), NULL, 10);
    fclose(status);
    return value;
}

// The peaks of a process and of its living descendants, added up.
// Not getrusage(RUSAGE_SELF): that figure survives exec, so it includes the launching program.
static long family_peak_kib(long pid)
{
    long kib = status_field(pid, "VmHWM:");
    DIR *processes = opendir("/proc");
    if (!processes)
        fail("cannot list the processes");
    for (const struct dirent *entry; (entry = readdir(processes));) {
        long other = strtol(entry->d_name, NULL, 10);
        if (other > 0 && status_field(other, "PPid:") == pid)
            kib += family_peak_kib(other);
    }
    closedir(processes);
    return kib;
}

// This figure may include the memory of the parent that forked the child, so it is not added to the rest.
static long largest_ended_child_kib(void)
{
    while (waitpid(-1, NULL, WNOHANG) > 0)
        continue;
    struct rusage usage;
    return getrusage(RUSAGE_CHILDREN, &usage) == 0 ? usage.ru_maxrss : 0;
}

void measure_footprint(uint64_t nonce)
{
    // A helper process that a runtime detaches from its host becomes our child all the same.
    if (prctl(PR_SET_CHILD_SUBREAPER, 1) != 0)
        fail("cannot adopt detached processes");

    static const Workload square = {.name = "footprint", .setup = setup, .verify = verify};
    Device device = device_open();
    Job *job = job_create(&device, &square, SCALE_FULL);
    char *source = source_with_nonce(SOURCE, nonce);
    job_build(job, source);
    job_run(job);
    long living = family_peak_kib(getpid()), ended = largest_ended_child_kib();
    if (living == 0)
        fail("the process status has no VmHWM");

    job_validate(job);
    job_destroy(job);
    free(source);
    device_close(&device);
    report_value("mib", (double)(living > ended ? living : ended) / 1024);
}
