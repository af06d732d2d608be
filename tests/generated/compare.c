#include "compare.h"

#include "host/program.h"
#include "platform.h"
#include "text.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/time.h>

/* Of this process's own processor time, which goes to kernels. A busy machine does not add to it. */
enum {
    SPIN_SECONDS = 2,
    ORACLE_SECONDS = 60, /* another platform may compile in this process */
};

void note_failure(struct verdict *verdict, enum outcome outcome, const char *detail)
{
    if (verdict->outcome != AGREES)
        return;
    verdict->outcome = outcome;
    snprintf(verdict->detail, sizeof verdict->detail, "%.*s", MAX_DETAIL, detail);
}

/* Empty leaves the choice to the platform. */
static const char *forced_width(const struct test_case *test, enum build build)
{
    static const char *const widths[] = {"8", "32", "4", "32", "1", "8", "16"};
    return build == BUILD_FORCED ? widths[test->seed % JET_COUNT(widths)] : "";
}

/* Now and then, code for a processor without masked loads and gathers. */
static const char *forced_cpu(const struct test_case *test, enum build build)
{
#ifdef __x86_64__
    const char *oldest = "x86-64-v2";
#else
    const char *oldest = "";
#endif
    return build == BUILD_FORCED && test->seed % 5 == 0 ? oldest : "";
}

/* Tiles then take turns on quick code, optimised code and two other plans. */
static const char *tiers(enum build build)
{
    return build == BUILD_DEFAULT ? "mixed" : "0";
}

static const char *options_for(const struct test_case *test, enum build build)
{
    /* Code for a debugger crosses barriers in a way of its own. */
    const char *plain = test->seed % 4 == 0 ? " -cl-opt-disable -g" : " -cl-opt-disable";
    return text("%s%s", test->options, build <= BUILD_UNOPTIMISED ? plain : "");
}

const char *describe_build(const struct test_case *test, enum build build)
{
    if (build == BUILD_ORACLE)
        return "the oracle";
    return text("JETCL_TIERS=%s JETCL_WIDTH=%s JETCL_CPU=%s and options %s", tiers(build),
                forced_width(test, build), forced_cpu(test, build), options_for(test, build));
}

/* One of the two is set, unless the build failed. */
struct program {
    struct host_program *on_host;
    cl_program on_platform;
};

static struct program build_program(const struct test_case *test, const struct comparison *how,
                                    enum build build, struct verdict *verdict)
{
    const char *source = how->source ? how->source : test->source;
    const char *peer_name = build == BUILD_ORACLE ? how->oracle_platform : NULL;
    if (build == BUILD_ORACLE && !peer_name) {
        const char *log;
        struct host_program *program = build_on_host(test, source, &log);
        if (!program)
            note_failure(verdict, IS_REFUSED, log);
        return (struct program){.on_host = program};
    }
    setenv("JETCL_CACHE", "0", 1);
    setenv("JETCL_TIERS", tiers(build), 1);
    setenv("JETCL_WIDTH", forced_width(test, build), 1);
    setenv("JETCL_CPU", forced_cpu(test, build), 1);
    return (struct program){.on_platform =
                                build_on_platform(peer_name, source, options_for(test, build), verdict)};
}

static bool is_wanted(const struct test_case *test, const struct comparison *how, struct step step)
{
    if (how->has_one_step)
        return step.launch == how->step.launch &&
               (step.build == BUILD_ORACLE || step.build == how->step.build);
    if (how->is_checked)
        return (step.build == BUILD_ORACLE || step.build == BUILD_DEFAULT) &&
               step.launch / 2 == test->seed % 2;
    /* Compiling takes most of the time, so each build under test gets one pair of launches. */
    unsigned pair = step.build == BUILD_UNOPTIMISED ? test->seed / 4 % 2 : step.build == BUILD_FORCED;
    return step.build == BUILD_ORACLE || step.launch / 2 == pair;
}

/* The oracle fills `expected`. */
static void check_build(const struct test_case *test, const struct comparison *how, enum build build,
                        struct buffers expected[LAUNCH_COUNT], struct verdict *verdict)
{
    struct program program = {0};
    for (unsigned launch = 0; launch < LAUNCH_COUNT && verdict->outcome == AGREES; launch++) {
        if (!is_wanted(test, how, (struct step){build, launch}))
            continue;
        verdict->step = (struct step){build, launch};
        time_t limit = build == BUILD_ORACLE ? ORACLE_SECONDS : SPIN_SECONDS;
        setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_sec = limit}, NULL);
        if (!program.on_host && !program.on_platform)
            program = build_program(test, how, build, verdict);
        if (verdict->outcome != AGREES)
            break;

        struct buffers found;
        create_buffers(&found, test, launch);
        if (program.on_host)
            run_on_host(program.on_host, test, launch, &found);
        else
            run_on_platform(program.on_platform, test, launch, &found);
        if (build == BUILD_ORACLE) {
            expected[launch] = found;
            continue;
        }
        const char *difference = find_difference(test, &expected[launch], &found);
        if (difference)
            note_failure(verdict, DIFFERS, difference);
        destroy_buffers(&found);
    }
    if (program.on_host)
        release_host_program(program.on_host);
    if (program.on_platform)
        clReleaseProgram(program.on_platform);
}

void compare(const struct test_case *test, const struct comparison *how, struct verdict *verdict)
{
    struct buffers expected[LAUNCH_COUNT] = {0};
    *verdict = (struct verdict){.outcome = AGREES};
    for (enum build build = BUILD_ORACLE; build < BUILD_COUNT; build++)
        check_build(test, how, build, expected, verdict);
    for (unsigned launch = 0; launch < LAUNCH_COUNT; launch++)
        destroy_buffers(&expected[launch]);
}
