/* Compares what random kernels give on JetCL and as C on the host, and shrinks those that disagree. */
#include "shrink.h"
#include "worker.h"

#include <err.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>

static const char usage[] =
    "usage: generated [OPTION...] FIRST_SEED [COUNT]\n"
    "  --checked         make one build, in checked mode, of kernels in which it should find nothing\n"
    "  --print           print the cases and run nothing\n"
    "  --shrink=SECONDS  the time to spend on shrinking each failure (120)\n"
    "  --source=FILE     run this source, with the seed's arguments and launches\n"
    "  --oracle=NAME     take the results of the platform with NAME in its name as right, not the host's\n";

static struct comparison how;
static int shrink_seconds = 120;
static bool only_prints;

static const char *read_source(const char *path)
{
    char *source = NULL;
    size_t capacity = 0;
    FILE *file = fopen(path, "r");
    if (!file || getdelim(&source, &capacity, '\0', file) < 0)
        err(2, "cannot read %s", path);
    fclose(file);
    return source;
}

static bool parse_options(int count, char **arguments)
{
    static const struct option options[] = {
        {"checked", no_argument, NULL, 'c'},      {"print", no_argument, NULL, 'p'},
        {"shrink", required_argument, NULL, 's'}, {"source", required_argument, NULL, 'f'},
        {"oracle", required_argument, NULL, 'o'}, {0}};
    for (int option; (option = getopt_long(count, arguments, "", options, NULL)) != -1;) {
        if (option == 'c')
            how.is_checked = true;
        else if (option == 'p')
            only_prints = true;
        else if (option == 's')
            shrink_seconds = (int)strtol(optarg, NULL, 10);
        else if (option == 'f')
            how.source = read_source(optarg);
        else if (option == 'o')
            how.oracle_platform = optarg;
        else
            return false;
    }
    return count - optind == 1 || count - optind == 2;
}

static void print_case(const struct recipe *recipe)
{
    const struct test_case *test = generate_case(recipe);
    printf("// Seed %lu, with options %s\n", recipe->seed, test->options);
    for (unsigned launch = 0; launch < LAUNCH_COUNT; launch++)
        print_launch(test, launch);
    puts(test->source);
}

static bool passes(struct recipe *recipe)
{
    static const char *const outcomes[] = {[DIFFERS] = "differs",
                                           [FALLS_BACK] = "falls back",
                                           [IS_REFUSED] = "is refused",
                                           [CRASHES] = "crashes",
                                           [HANGS] = "hangs"};
    struct verdict verdict = judge(recipe, &how);
    if (verdict.outcome == AGREES)
        return true;
    if (!how.source && shrink_seconds > 0)
        shrink(recipe, how, &verdict, shrink_seconds);
    const struct test_case *test = generate_case(recipe);
    printf("/* Seed %lu %s with %s:\n   %s */\n", recipe->seed, outcomes[verdict.outcome],
           describe_build(test, verdict.step.build), verdict.detail);
    print_launch(test, verdict.step.launch);
    puts(how.source ? "" : test->source);
    fflush(stdout);
    return false;
}

int main(int argc, char **argv)
{
    if (!parse_options(argc, argv)) {
        fputs(usage, stderr);
        return 2;
    }
    if (how.is_checked)
        setenv("JETCL_CHECK", "1", 1);
    uint64_t first = strtoull(argv[optind], NULL, 10);
    uint64_t count = optind + 1 < argc ? strtoull(argv[optind + 1], NULL, 10) : 1;
    uint64_t failures = 0;
    for (uint64_t i = 0; i < count; i++) {
        struct recipe recipe = {.seed = first + i, .has_no_faults = how.is_checked};
        if (only_prints)
            print_case(&recipe);
        else
            failures += !passes(&recipe);
    }
    stop_worker();
    if (!only_prints)
        printf("// %lu of %lu seeds failed\n", failures, count);
    return failures > 0;
}
