/* Sums times per kernel for `jetcl profile`, which prints them. */
#include "support/arith.h"
#include "tools/profile_table.h"
#include "tools/tools.h"

#include "jetcl/command_buffer.h"
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

static struct jet_profile_table *table;

static const char *map_table(const char *path)
{
    int descriptor = open(path, O_RDWR | O_CLOEXEC | O_NOCTTY | O_NONBLOCK);
    if (descriptor < 0)
        return strerror(errno);
    const char *problem = "Not a table of this release's jetcl profile";
    if (lseek(descriptor, 0, SEEK_END) == sizeof *table) {
        table = mmap(NULL, sizeof *table, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
        problem = table == MAP_FAILED ? strerror(errno) : NULL;
    }
    close(descriptor);
    return problem;
}

static struct jet_profile_row *find_row(const char *name)
{
    const size_t most_probes = 64;
    size_t length = strlen(name);
    uint64_t hash = XXH3_64bits(name, length) | 1ULL << 63;
    for (size_t probe = 0; probe < most_probes; probe++) {
        struct jet_profile_row *row = &table->rows[(hash + probe) % JET_PROFILE_ROWS];
        uint64_t owner = atomic_load(&row->name_hash);
        if (owner == 0 && atomic_compare_exchange_strong(&row->name_hash, &owner, hash)) {
            memcpy(row->name, name, jet_min(length, sizeof row->name - 1));
            return row;
        }
        if (owner == hash)
            return row;
    }
    return &table->kernels_without_a_row;
}

static void raise_to(_Atomic uint64_t *highest, uint64_t value)
{
    uint64_t known = atomic_load_explicit(highest, memory_order_relaxed);
    while (known < value && !atomic_compare_exchange_weak(highest, &known, value))
        continue;
}

static void add(struct jet_profile_sum *sum, cl_ulong nanoseconds)
{
    atomic_fetch_add_explicit(&sum->count, 1, memory_order_relaxed);
    atomic_fetch_add_explicit(&sum->nanoseconds, nanoseconds, memory_order_relaxed);
    raise_to(&sum->longest, nanoseconds);
    raise_to(&sum->shortest_inverted, ~nanoseconds);
}

static void add_to_kind(const cl_command_notice_jetcl *command, cl_ulong duration)
{
    for (struct jet_profile_kind *kind = table->kinds; kind < table->kinds + JET_PROFILE_KINDS; kind++) {
        uint64_t owner = 0;
        if (atomic_compare_exchange_strong(&kind->command_type, &owner, command->command_type) ||
            owner == command->command_type) {
            add(&kind->calls, duration);
            atomic_fetch_add_explicit(&kind->bytes, command->num_bytes, memory_order_relaxed);
            return;
        }
    }
}

static void add_command(const cl_command_notice_jetcl *command)
{
    /* A graph's time is that of its nodes. */
    if (command->status == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST ||
        command->command_type == CL_COMMAND_COMMAND_BUFFER_KHR)
        return;
    cl_ulong duration = command->notice.time - command->start_time;
    if (!command->kernel_name) {
        add(&table->other_commands, duration);
        add_to_kind(command, duration);
        return;
    }
    struct jet_profile_row *row = find_row(command->kernel_name);
    add(&row->calls, duration);
    if (command->quick)
        add(&row->quick_calls, duration);
    atomic_fetch_or_explicit(&row->widths, command->width, memory_order_relaxed);
}

static void add_trial(const cl_trial_notice_jetcl *notice)
{
    const struct jet_profile_row *row = find_row(notice->kernel_name);
    uint32_t index = atomic_fetch_add(&table->trial_count, 1);
    if (index >= JET_PROFILE_TRIALS || row == &table->kernels_without_a_row)
        return;
    struct jet_profile_trial *trial = &table->trials[index];
    trial->percent = (uint32_t)(100 * notice->time_ratio);
    trial->has_won = notice->won;
    memcpy(trial->plan, notice->plan, strnlen(notice->plan, sizeof trial->plan - 1));
    trial->row = (uint32_t)(row - table->rows) + 1;
}

static void CL_CALLBACK take_notice(const cl_notice_jetcl *notice, void *unused)
{
    (void)unused;
    if (notice->kind == CL_NOTICE_COMMAND_ENDED_JETCL) {
        add_command((const cl_command_notice_jetcl *)notice);
    } else if (notice->kind == CL_NOTICE_PLAN_TRIED_JETCL) {
        add_trial((const cl_trial_notice_jetcl *)notice);
    } else if (notice->kind == CL_NOTICE_PROGRAM_BUILT_JETCL) {
        add(&table->builds, notice->time - ((const cl_program_notice_jetcl *)notice)->start_time);
    } else {
        const cl_kernel_notice_jetcl *kernel = (const cl_kernel_notice_jetcl *)notice;
        add(&find_row(kernel->kernel_name)->compiles, notice->time - kernel->start_time);
    }
}

const struct jet_tool jet_profile_tool = {
    .setting = JET_SETTING_PROFILE_TABLE,
    .open = map_table,
    .kinds = CL_NOTICE_COMMAND_ENDED_JETCL | CL_NOTICE_PROGRAM_BUILT_JETCL | CL_NOTICE_KERNEL_COMPILED_JETCL |
             CL_NOTICE_KERNEL_FOUND_IN_CACHE_JETCL | CL_NOTICE_PLAN_TRIED_JETCL,
    .callback = take_notice,
};
