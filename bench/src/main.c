// Command line: runs one measure on the one platform that OCL_ICD_VENDORS selects.
#include "measures.h"
#include "registry.h"
#include "report.h"
#include "source.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    EXIT_USAGE = 2
};

static const char USAGE[] =
    "usage: yardstick COMMAND\n"
    "  list                          name the workloads\n"
    "  describe                      name the platform and device\n"
    "  prebuild [NAME...]            only build, which fills the runtime's disk cache\n"
    "  throughput [NAME...]          steady-state time of workloads (default: all)\n"
    "  tenfold NAME...               the same at ten times the size, for workloads with one size\n"
    "  small [NAME...]               the same at small size, which an interpreter can run\n"
    "  first-result NONCE [NAME...]  build and first run, at small size (default: all)\n"
    "  first-full NONCE [NAME...]    the same at full size\n"
    "  plans NAME PLAN...            on JetCL, the best time with each plan\n"
    "  round-trip                    enqueue an empty kernel and finish\n"
    "  chain                         10,000 tiny dependent kernels\n"
    "  small-read                    blocking 4-byte read\n"
    "  startup                       whole process that creates a context\n"
    "  footprint NONCE               peak RSS after building and running one kernel\n";

static bool equal(const char *a, const char *b)
{
    return strcmp(a, b) == 0;
}

static uint64_t parse_nonce(const char *text)
{
    char *end;
    uint64_t nonce = strtoull(text, &end, 10);
    if (end == text || *end)
        fail("the nonce must be a decimal number, not '%s'", text);
    return nonce;
}

// The workload at this position in a NULL-terminated name list; an empty list means all of them.
static const Workload *selected(char **names, int position)
{
    if (!names[0])
        return registry[position];
    return names[position] ? registry_find(names[position]) : NULL;
}

static void list_workloads(void)
{
    for (int i = 0; registry[i]; i++)
        puts(registry[i]->name);
}

static void open_context(void)
{
    Device device = device_open_without_queue();
    device_close(&device);
}

static void run_on_device(void (*action)(const Device *))
{
    Device device = device_open();
    action(&device);
    device_close(&device);
}

static void run_prebuild(char **names)
{
    Device device = device_open();
    for (int i = 0; selected(names, i); i++) {
        char *source = source_load(selected(names, i)->name);
        REQUIRE_CL(clReleaseProgram(device_build(&device, source, NULL)));
        free(source);
    }
    device_close(&device);
}

static void run_throughput(char **names, Scale scale)
{
    Device device = device_open();
    for (int i = 0; selected(names, i); i++)
        measure_throughput(&device, selected(names, i), scale);
    device_close(&device);
}

static void run_first_result(uint64_t nonce, char **names, Scale scale)
{
    Device device = device_open();
    for (int i = 0; selected(names, i); i++)
        measure_first_result(&device, selected(names, i), nonce, scale);
    device_close(&device);
}

static void run_plans(char **name_and_plans, int count)
{
    Device device = device_open();
    measure_plans(&device, selected(name_and_plans, 0), name_and_plans + 1, count);
    device_close(&device);
}

int main(int argc, char **argv)
{
    const char *command = argc > 1 ? argv[1] : "";
    report_subject(command);
    if (equal(command, "throughput"))
        run_throughput(argv + 2, SCALE_FULL);
    else if (equal(command, "tenfold") && argc >= 3)
        run_throughput(argv + 2, SCALE_TENFOLD);
    else if (equal(command, "small"))
        run_throughput(argv + 2, SCALE_SMALL);
    else if (equal(command, "prebuild"))
        run_prebuild(argv + 2);
    else if (equal(command, "first-result") && argc >= 3)
        run_first_result(parse_nonce(argv[2]), argv + 3, SCALE_SMALL);
    else if (equal(command, "first-full") && argc >= 3)
        run_first_result(parse_nonce(argv[2]), argv + 3, SCALE_FULL);
    else if (equal(command, "plans") && argc >= 4)
        run_plans(argv + 2, argc - 3);
    else if (equal(command, "footprint") && argc == 3)
        measure_footprint(parse_nonce(argv[2]));
    else if (equal(command, "list") && argc == 2)
        list_workloads();
    else if (equal(command, "describe") && argc == 2)
        run_on_device(device_describe);
    else if (equal(command, "round-trip") && argc == 2)
        run_on_device(measure_round_trip);
    else if (equal(command, "chain") && argc == 2)
        run_on_device(measure_chain);
    else if (equal(command, "small-read") && argc == 2)
        run_on_device(measure_small_read);
    else if (equal(command, "startup") && argc == 2)
        measure_startup();
    else if (equal(command, STARTUP_CHILD_COMMAND) && argc == 2)
        open_context();
    else {
        fputs(USAGE, stderr);
        return EXIT_USAGE;
    }
    return EXIT_SUCCESS;
}
