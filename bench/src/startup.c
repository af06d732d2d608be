// Spawn-to-exit time of a process that only finds the platform and device and creates a context.
#include "measures.h"
#include "report.h"
#include "timing.h"

#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    SAMPLES = 5
};

static double time_child(void)
{
    char *argv[] = {"yardstick", STARTUP_CHILD_COMMAND, NULL};
    pid_t child;
    int status;
    double start = now_ms();
    int error = posix_spawn(&child, "/proc/self/exe", NULL, NULL, argv, environ);
    if (error)
        fail("cannot spawn: %s", strerror(error));
    if (waitpid(child, &status, 0) != child)
        fail("cannot wait for the child process");
    double elapsed = now_ms() - start;
    if (status != 0)
        fail("the child process ended with wait status %d", status);
    return elapsed;
}

void measure_startup(void)
{
    time_child(); // brings the runtime's libraries into the page cache
    double samples[SAMPLES];
    for (int i = 0; i < SAMPLES; i++)
        samples[i] = time_child();
    report_value("ms", sort_for_median(samples, SAMPLES));
}
