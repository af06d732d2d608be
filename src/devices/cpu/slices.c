/* Chooses the code for each slice of the tiles that a thread has claimed, and times it while that matters. */
#include "devices/cpu/code/tiers.h"
#include "devices/cpu/code/tuning.h"
#include "devices/cpu/first_touch.h"
#include "devices/cpu/launch.h"
#include "support/arith.h"
#include "support/clock.h"

enum {
    /* Long enough to time, and short enough that better code is soon taken up. */
    SLICE_NS = 40000,
    /* What borrowing costs a brief launch beside its instructions. Reading the clock would cost more. */
    BRIEF_LAUNCH_NS = 10,
    /* With more tiles than this for each, threads claim enough at once to pair them by themselves. */
    FEW_TILES_PER_THREAD = 32,
};

struct walk {
    struct jet_cpu_launch *launch;
    struct jet_variant *variant;
    struct jet_scratch *scratch;
    size_t next;
    size_t end;
    size_t slice; /* tiles */
    cl_int status;
};

static uint64_t run_timed(struct walk *walk, struct jet_code *code, size_t count)
{
    jet_announce_code(&walk->launch->base, code);
    uint64_t start = jet_clock_ns();
    walk->status = jet_run_tiles(walk->launch, code, walk->next, count, walk->scratch) ?: walk->status;
    uint64_t time = jet_clock_ns() - start;
    walk->next += count;
    walk->slice = jet_min(4 * count, jet_divide_up(SLICE_NS * count, time + 1));
    return time;
}

static struct jet_code *best_code(const struct jet_cpu_launch *launch, const struct jet_variant *variant)
{
    struct jet_code *newest = variant->code;
    /* A checked launch keeps the code that its shadows were made for. */
    bool changes = newest != launch->code && !newest->checked.table && jet_code_fits(launch, newest);
    return changes ? newest : launch->code;
}

static void run_borrowed_slice(struct walk *walk, struct jet_code *code)
{
    if (!jet_is_quick(code)) {
        jet_note_borrowed_time(walk->variant, run_timed(walk, code, walk->end - walk->next));
        return;
    }
    jet_begin_quick_turn(walk->variant);
    if (walk->variant->stage == JET_STAGE_BORROWING)
        jet_note_borrowed_time(walk->variant,
                               run_timed(walk, code, jet_min(walk->slice, walk->end - walk->next)));
    jet_end_quick_turn();
}

/* Tiles that cut through its bundles would be unfair to it. */
static bool suits(const struct jet_cpu_launch *launch, const struct jet_code *code)
{
    for (int d = 0; d < 3 && code->traits.ignores_groups && !launch->groups_per_tile; d++)
        if (launch->tile_count[d] > 1 && launch->tile_size[d] % code->traits.bundle_size[d] != 0)
            return false;
    return jet_code_fits(launch, code);
}

/* Scrambled, so that no pattern in the work falls to one side. */
static unsigned toss(uint64_t seed)
{
    return (unsigned)(seed * UINT64_C(0x9e3779b97f4a7c15) >> 63);
}

/* Its time waits in the launch, with its side in the lowest bit, for a tile of the other side. */
static void try_lone_tile(struct walk *walk, struct jet_code *sides[2])
{
    unsigned side = (walk->next ^ toss(walk->variant->heat)) & 1;
    uint64_t times[2];
    times[side] = run_timed(walk, sides[side], 1);
    uint64_t other = atomic_exchange(&walk->launch->lone_sample, (times[side] + 1) << 1 | side);
    if (other == 0 || (other & 1) == side)
        return;
    times[!side] = other >> 1;
    walk->launch->lone_sample = 0;
    walk->variant->heat++;
    jet_note_sample(&walk->launch->base, walk->variant, sides[1], times[0], times[1]);
}

static void try_pair(struct walk *walk, struct jet_code *champion, struct jet_code *challenger)
{
    struct jet_code *sides[] = {champion, challenger};
    size_t count = jet_min(walk->slice, (walk->end - walk->next) / 2);
    if (count == 0) {
        if (walk->launch->base.base.units <=
            (size_t)FEW_TILES_PER_THREAD * walk->variant->kernel->program->cpus)
            try_lone_tile(walk, sides);
        else
            run_timed(walk, champion, 1);
        return;
    }
    /* The second finds more in the caches. */
    unsigned first = toss(jet_clock_ns());
    uint64_t times[2];
    times[first] = run_timed(walk, sides[first], count);
    times[!first] = run_timed(walk, sides[!first], count);
    /* While slices are still growing, they are too short to say much. */
    if (walk->slice < 4 * count || walk->end - walk->next < 2 * count)
        jet_note_sample(&walk->launch->base, walk->variant, challenger, times[0], times[1]);
}

static void run_slice(struct walk *walk)
{
    struct jet_cpu_launch *launch = walk->launch;
    enum jet_stage stage = walk->variant->stage;
    struct jet_code *code = best_code(launch, walk->variant);
    struct jet_code *challenger = jet_challenger(walk->variant);
    if (stage == JET_STAGE_MIXING) {
        struct jet_code *next =
            walk->variant->mixed[atomic_fetch_add(&walk->variant->heat, 1) % JET_MAX_MIXED];
        run_timed(walk, jet_code_fits(launch, next) ? next : code, 1);
    } else if (stage == JET_STAGE_BORROWING) {
        run_borrowed_slice(walk, code);
    } else if (jet_is_quick(code) && walk->variant == launch->variant) {
        walk->variant = jet_find_unaligned_variant(&launch->base, code) ?: walk->variant;
        if (walk->variant == launch->variant)
            run_timed(walk, code, walk->end - walk->next);
    } else if (challenger && code == walk->variant->code && suits(launch, challenger)) {
        try_pair(walk, code, challenger);
    } else {
        uint64_t time = run_timed(walk, code, walk->end - walk->next);
        if (stage == JET_STAGE_WARMING)
            jet_note_warming_time(walk->variant, time);
    }
}

cl_int jet_run_launch(const struct jet_kernel_event *event, size_t first, size_t count,
                      struct jet_scratch *scratch)
{
    struct jet_cpu_launch *launch = (struct jet_cpu_launch *)event;
    struct jet_variant *variant = launch->variant;
    enum jet_stage stage = variant->stage;
    if (event->base.brief) {
        const size_t *size = event->range.global_size;
        if (stage == JET_STAGE_BORROWING)
            jet_note_borrowed_time(variant, BRIEF_LAUNCH_NS + size[0] * size[1] * size[2] *
                                                                  launch->code->traits.bounded_cost / 4);
        return jet_run_tiles(launch, best_code(launch, variant), first, count, scratch);
    }
    if (launch->meets_new_buffers)
        jet_touch_new_buffers(event);
    if ((stage == JET_STAGE_SETTLED || stage == JET_STAGE_WAITING) && variant->code == launch->code)
        return jet_run_tiles(launch, launch->code, first, count, scratch);

    struct walk walk = {.launch = launch,
                        .variant = variant,
                        .scratch = scratch,
                        .next = first,
                        .end = first + count,
                        .slice = 1};
    while (walk.next < walk.end)
        run_slice(&walk);
    return walk.status;
}
