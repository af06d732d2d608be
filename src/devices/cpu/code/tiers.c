#include "devices/cpu/code/tiers.h"

#include "core/context.h"
#include "core/memory.h"
#include "core/queue.h"
#include "devices/cpu/code/background.h"
#include "devices/cpu/code/tuning.h"
#include "devices/cpu/pool.h"
#include "jit/cache.h"
#include "support/arith.h"
#include "support/clock.h"
#include "support/futex.h"

enum {
    /* Quick code leaves more in memory, and must not fail a limit that optimised code would keep. */
    MAX_QUICK_PRIVATE_SIZE = 64 << 10,
    /* A launch of this many work-items, or on a buffer of this size, is taken to prove its kernel hot. */
    LARGE_LAUNCH = 1 << 13,
    LARGE_BUFFER_SIZE = 16 << 20,
    MAX_COMPILED_AHEAD = 32,

    /* Optimising takes about 10 ms, and 0.1 ms for each instruction. Own code is needed after an eighth of
     * that on quick code, and wished for, if the CPUs have time to spare, much sooner. */
    NEEDED_HEAT_NS = 1250000,
    NEEDED_HEAT_NS_PER_INSTRUCTION = 12500,
    WISHED_FOR_HEAT_NS = 200000,
    /* After so many times the needed heat, the next process had better wait than start on quick code again.
     */
    OVERDUE_FACTOR = 4,
    /* So short a stretch is worth no locked addition, nor a compiler beside the host's busy thread. */
    TRIFLING_HEAT_NS = 1000,
    TURN_PATIENCE_NS = 1000000,
    /* A failure may be a passing shortage, so it is tried again after sixteen times the heat. */
    RETRY_SHIFT = 4,
    MAX_FAILURES = 6,
};

/* The threads that run quick code, and the compilers that they are waiting for. Only a hint at the load. */
static struct {
    atomic_int generation;
    atomic_int runners;
    atomic_int compilers;
    atomic_int changes;
} load;

static void change_load(atomic_int *count, int step)
{
    if (atomic_exchange(&load.generation, jet_fork_generation()) != jet_fork_generation())
        load.runners = load.compilers = 0;
    bool had_compilers = load.compilers > 0;
    atomic_fetch_add(count, step);
    /* A runner that leaves is mostly back at once, so those that wait look for themselves now and then. */
    if (step < 0 && count == &load.compilers && had_compilers) {
        load.changes++;
        jet_futex_wake(&load.changes, INT_MAX);
    }
}

void jet_begin_quick_turn(struct jet_variant *variant)
{
    int cpus = (int)variant->kernel->program->cpus;
    for (change_load(&load.runners, 1); variant->stage == JET_STAGE_BORROWING;
         change_load(&load.runners, 1)) {
        int changes = load.changes;
        /* One thread always goes on, and one that waits is never the last to have work. */
        if (load.runners <= 1 || load.compilers == 0 || load.runners + load.compilers <= cpus ||
            variant->needed_in == 0)
            return;
        change_load(&load.runners, -1);
        jet_futex_wait_for(&load.changes, changes, TURN_PATIENCE_NS);
    }
}

void jet_end_quick_turn(void)
{
    change_load(&load.runners, -1);
}

static bool has_quick_tier(const struct jet_cpu_kernel *kernel)
{
    return kernel->program->tiering != JET_TIERING_OFF &&
           kernel->base.info->private_size <= MAX_QUICK_PRIVATE_SIZE;
}

static struct jet_code *find_quick_code(struct jet_cpu_kernel *kernel, bool small_ids,
                                        enum jet_urgency urgency)
{
    if (kernel->quick[small_ids])
        return kernel->quick[small_ids];
    struct jet_emit_order order = jet_order_for(kernel, &(struct jet_launch_facts){.small_ids = small_ids});
    order.tier = JET_TIER_QUICK;
    /* What is wrong with the kernel will be said when its own code is made instead. */
    struct jet_bytes log = {0};
    jet_long_lock(&kernel->quick_lock);
    if (!kernel->quick[small_ids]) {
        kernel->quick[small_ids] = jet_make_code(kernel, &order, urgency, &log);
        if (kernel->quick[small_ids])
            jet_print_code_report(kernel->program, kernel->quick[small_ids], "");
    }
    jet_long_unlock(&kernel->quick_lock);
    jet_bytes_free(&log);
    return kernel->quick[small_ids];
}

static void make_racing_quick_code(void *kernel, bool is_dropped)
{
    if (!is_dropped)
        find_quick_code(kernel, true, JET_AS_SECOND);
}

static void make_quick_code_ahead(void *subject, bool is_dropped)
{
    struct jet_cpu_kernel *kernel = subject;
    if (!is_dropped && !kernel->program->is_unloaded && !kernel->newest_variant && jet_pool_idle_seats() > 0)
        find_quick_code(kernel, true, JET_AT_ONCE);
}

void jet_compile_ahead(struct jet_cpu_kernel *kernel)
{
    struct jet_cpu_program *program = kernel->program;
    if (program->base.module->is_fresh && program->cpus > 1 && has_quick_tier(kernel) && !program->report &&
        !atomic_exchange(&kernel->is_wanted, true) &&
        atomic_fetch_add(&program->compiled_ahead, 1) < MAX_COMPILED_AHEAD)
        jet_add_background_job(kernel, JET_JOB_AHEAD, make_quick_code_ahead, kernel);
}

static void give_code(struct jet_variant *variant, struct jet_code *code)
{
    variant->ignores_local_size = code->traits.any_local_size;
    variant->code = code;
}

static void mix(struct jet_variant *variant, struct jet_code *own)
{
    struct jet_cpu_kernel *kernel = variant->kernel;
    struct jet_code *quick =
        has_quick_tier(kernel) ? find_quick_code(kernel, variant->facts.small_ids, JET_AT_ONCE) : NULL;
    unsigned count = 0;
    while (count < JET_MAX_ALTERNATIVES && own->traits.alternatives[count].lanes)
        count++;

    variant->mixed[0] = quick ?: own;
    variant->mixed[1] = own;
    for (unsigned i = 2; i < JET_MAX_MIXED; i++) {
        struct jet_emit_order order = own->order;
        struct jet_bytes log = {0};
        /* Programs differ in which they take, so that a test of many meets them all. */
        order.plan =
            own->traits.alternatives[count ? (kernel->program->base.module->digest.words[0] + i) % count : 0];
        variant->mixed[i] = (count ? jet_make_code(kernel, &order, JET_AT_ONCE, &log) : NULL) ?: own;
        jet_bytes_append(&own->fault, log.data, log.size);
        jet_bytes_free(&log);
    }
    variant->code = variant->mixed[0];
    variant->stage = JET_STAGE_MIXING;
}

/* Under the variant's lock, or before anyone else knows of it. */
static void adopt(struct jet_variant *variant, struct jet_code *own)
{
    const struct jet_cpu_program *program = variant->kernel->program;
    if (program->tiering == JET_TIERING_MIXED) {
        mix(variant, own);
        return;
    }
    enum jet_stage stage = jet_begin_tuning(variant, &own);
    give_code(variant, own);
    variant->heat = 0;
    variant->stage = stage;
}

void jet_look_for_own_code(struct jet_variant *variant)
{
    const struct jet_cpu_program *program = variant->kernel->program;
    if (program->tiering == JET_TIERING_QUICK_ONLY)
        return;
    struct jet_emit_order order = jet_order_for(variant->kernel, &variant->facts);
    struct jet_bytes log = {0};
    struct jet_code *own = jet_make_code(variant->kernel, &order, JET_IF_CACHED, &log);
    jet_bytes_free(&log);
    if (own)
        adopt(variant, own);
}

/* The variant only borrows this code, so its own is tried again once the time lost so far has paid off. */
static void fall_back(struct jet_variant *variant, struct jet_emit_order order, uint64_t lost_ns,
                      struct jet_bytes *log)
{
    order.width = 1;
    struct jet_code *narrow = jet_make_code(variant->kernel, &order, JET_AT_ONCE, log);
    if (!narrow)
        return;
    jet_bytes_append(&narrow->fault, log->data, log->size);
    variant->least_heat = jet_max(lost_ns, NEEDED_HEAT_NS);
    variant->ignores_local_size &= narrow->traits.any_local_size;
    variant->code = narrow;
    variant->has_fallen_back = true;
}

/* False if the variant still borrows. */
static bool try_own_code(struct jet_variant *variant, struct jet_bytes *log)
{
    jet_long_lock(&variant->making);
    if (variant->stage == JET_STAGE_BORROWING) {
        uint64_t start = jet_clock_ns();
        struct jet_emit_order order = jet_order_for(variant->kernel, &variant->facts);
        struct jet_code *own = jet_make_code(variant->kernel, &order, JET_AT_ONCE, log);
        if (own) {
            adopt(variant, own);
        } else {
            variant->failures += variant->failures < MAX_FAILURES;
            variant->heat = 0;
            if (order.width != 1 && (!variant->code || jet_is_quick(variant->code)))
                fall_back(variant, order, jet_clock_ns() - start, log);
        }
    }
    jet_long_unlock(&variant->making);
    return variant->stage != JET_STAGE_BORROWING;
}

bool jet_make_own_code(struct jet_variant *variant, struct jet_bytes *log)
{
    jet_long_lock(&variant->making);
    bool has_code = variant->has_fallen_back || try_own_code(variant, log) || variant->has_fallen_back;
    jet_long_unlock(&variant->making);
    return has_code;
}

static void make_needed_code(void *subject, bool is_dropped)
{
    struct jet_variant *variant = subject;
    if (is_dropped) {
        variant->needed_in = 0;
        return;
    }
    struct jet_bytes log = {0};
    change_load(&load.compilers, 1);
    if (!try_own_code(variant, &log)) {
        variant->has_failed |= variant->failures == 1 && !variant->has_fallen_back;
        variant->needed_in = variant->failures < MAX_FAILURES ? 0 : jet_fork_generation();
    }
    change_load(&load.compilers, -1);
    jet_bytes_free(&log);
}

/* This takes no lock while it compiles, since whoever needs the code must not wait for one so slow. */
static void make_wished_for_code(void *subject, bool is_dropped)
{
    struct jet_variant *variant = subject;
    if (is_dropped || variant->needed_in || variant->stage != JET_STAGE_BORROWING)
        return;
    struct jet_emit_order order = jet_order_for(variant->kernel, &variant->facts);
    struct jet_bytes log = {0};
    struct jet_code *own = jet_make_code(variant->kernel, &order, JET_AT_LEISURE, &log);
    jet_bytes_free(&log);
    if (!own || !jet_long_try_lock(&variant->making))
        return;
    if (variant->stage == JET_STAGE_BORROWING)
        adopt(variant, own);
    jet_long_unlock(&variant->making);
}

/* False if it could not be ordered. */
static bool order_once(struct jet_variant *variant, atomic_int *ordered_in, enum jet_job_rank rank,
                       jet_background_fn make)
{
    int generation = jet_fork_generation();
    if (*ordered_in == generation || atomic_exchange(ordered_in, generation) == generation ||
        jet_add_background_job(variant->kernel, rank, make, variant))
        return true;
    *ordered_in = 0;
    variant->heat = 0;
    return false;
}

/* Of a mark in the cache, for a process that may end before its optimised code is there. */
static bool find_overdue_key(const struct jet_variant *variant, struct jet_digest *key)
{
    struct jet_emit_order order = jet_order_for(variant->kernel, &variant->facts);
    return jet_compiler_key_beside(variant->kernel->program->base.module, &order, "overdue", key);
}

static void mark_overdue(struct jet_variant *variant)
{
    struct jet_digest key;
    if (!atomic_exchange(&variant->is_overdue, true) && find_overdue_key(variant, &key))
        jet_cache_store(key, &(struct jet_bytes){0});
}

static bool was_overdue(const struct jet_variant *variant)
{
    struct jet_digest key;
    struct jet_bytes file = {0};
    bool is_marked = find_overdue_key(variant, &key) && jet_cache_load(key, &file, &(struct jet_reader){0});
    jet_bytes_free(&file);
    return is_marked;
}

void jet_note_borrowed_time(struct jet_variant *variant, uint64_t nanoseconds)
{
    const struct jet_cpu_program *program = variant->kernel->program;
    if (variant->is_overdue && variant->needed_in == jet_fork_generation())
        return;
    uint64_t heat = variant->heat + nanoseconds;
    bool is_trifling = nanoseconds < TRIFLING_HEAT_NS;
    if (is_trifling)
        atomic_store_explicit(&variant->heat, heat, memory_order_relaxed);
    else
        variant->heat += nanoseconds;
    const struct jet_code *code = variant->code;
    uint64_t needed = jet_is_quick(code)
                          ? NEEDED_HEAT_NS + (uint64_t)code->traits.size * NEEDED_HEAT_NS_PER_INSTRUCTION
                          : variant->least_heat;
    if (program->tiering != JET_TIERING_ON)
        return;
    if (heat >= OVERDUE_FACTOR * needed && jet_is_quick(code) && !is_trifling)
        mark_overdue(variant);
    if (heat >= needed << RETRY_SHIFT * variant->failures)
        order_once(variant, &variant->needed_in, JET_JOB_NEEDED, make_needed_code);
    else if (!is_trifling && heat >= WISHED_FOR_HEAT_NS && heat >= needed / 32 && jet_is_quick(code) &&
             program->cpus > 1)
        order_once(variant, &variant->wished_for_in, JET_JOB_AT_LEISURE, make_wished_for_code);
}

bool jet_needs_optimized_code(const struct jet_kernel_event *launch)
{
    const struct jet_cpu_kernel *kernel = (const struct jet_cpu_kernel *)launch->device_kernel;
    enum jet_tiering tiering = kernel->program->tiering;
    return !has_quick_tier(kernel) || tiering == JET_TIERING_MIXED ||
           (tiering == JET_TIERING_ON && jet_queue_is_timed(launch->base.queue));
}

/* Has both tiers made side by side, so that the launch starts on whichever is ready first. */
static void race(struct jet_variant *variant)
{
    struct jet_cpu_kernel *kernel = variant->kernel;
    int finished = kernel->finished_jobs;
    if (!order_once(variant, &variant->needed_in, JET_JOB_NEEDED, make_needed_code) || variant->code ||
        find_quick_code(kernel, true, JET_IF_CACHED) ||
        !jet_add_background_job(kernel, JET_JOB_AWAITED, make_racing_quick_code, kernel))
        return;
    /* A job that ends without either has failed, or was another's. The caller then makes the code itself. */
    for (int ended = 0; ended < 2 && !variant->code && !kernel->quick[true];
         ended = kernel->finished_jobs - finished)
        jet_futex_wait(&kernel->finished_jobs, finished + ended);
}

static bool is_large(const struct jet_kernel_event *launch)
{
    const size_t *size = launch->range.global_size;
    size_t work_items = size[0] * size[1] * size[2];
    for (uint32_t i = 0; i < launch->kernel->info->arg_count && work_items > JET_MAX_LANES; i++)
        if (launch->memories[i] && launch->memories[i]->size >= LARGE_BUFFER_SIZE)
            return true;
    return work_items >= LARGE_LAUNCH;
}

bool jet_provide_code(const struct jet_kernel_event *launch, struct jet_variant *variant,
                      struct jet_bytes *log)
{
    struct jet_cpu_kernel *kernel = variant->kernel;
    const struct jet_cpu_program *program = kernel->program;
    struct jet_code *borrowed = variant->code;
    if (variant->has_failed && borrowed && atomic_exchange(&variant->has_failed, false))
        jet_refuse(launch->base.context, CL_SUCCESS, "kernel '%s' keeps slower code, as optimising it failed",
                   kernel->base.info->name);

    if (borrowed && !jet_is_quick(borrowed)) {
        bool is_due = program->tiering == JET_TIERING_MIXED ||
                      (program->tiering == JET_TIERING_OFF &&
                       variant->heat >= variant->least_heat << RETRY_SHIFT * variant->failures);
        if (is_due && !try_own_code(variant, log) && variant->failures == MAX_FAILURES)
            variant->stage = JET_STAGE_SETTLED;
        return true;
    }
    if (jet_needs_optimized_code(launch) ||
        (!borrowed && program->tiering == JET_TIERING_ON && was_overdue(variant)))
        return jet_make_own_code(variant, log);

    if (is_large(launch) && program->tiering == JET_TIERING_ON) {
        if (!borrowed && (program->cpus == 1 || !variant->facts.small_ids))
            return jet_make_own_code(variant, log);
        race(variant);
    }
    if (variant->code)
        return true;
    struct jet_code *quick = find_quick_code(kernel, variant->facts.small_ids, JET_AT_ONCE);
    /* A kernel that is not to be optimised, as for a debugger, has one tier. */
    if (!quick || !jet_is_quick(quick))
        return jet_make_own_code(variant, log);
    if (atomic_compare_exchange_strong(&variant->code, &(struct jet_code *){NULL}, quick))
        variant->ignores_local_size |= quick->traits.any_local_size;
    return true;
}
