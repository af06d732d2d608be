#include "devices/cpu/code/variants.h"

#include "core/context.h"
#include "devices/cpu/code/tiers.h"
#include "devices/cpu/code/tuning.h"
#include "devices/cpu/launch_facts.h"
#include "devices/cpu/loader.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* Past this many, a launch of one group, whose size likely follows its data, borrows general code. */
    FEW_VARIANTS = 6,
    /* Past this many, all launches share general code, so that the number of variants is bounded. */
    MAX_VARIANTS = 256,
    MAX_VALUE_VARIANTS = 32,
    /* What a variant must have spent on optimised code with fewer facts before it gets its own. */
    BORROWED_HEAT_NS = 10000000,
};

static struct jet_variant *add_variant(struct jet_cpu_kernel *kernel, struct jet_variant *_Atomic *list,
                                       const struct jet_launch_facts *facts, struct jet_code *borrowed,
                                       uint64_t least_heat)
{
    struct jet_variant *variant = aligned_alloc(_Alignof(struct jet_variant), sizeof *variant);
    if (!variant)
        return NULL;
    *variant = (struct jet_variant){
        .code = borrowed, .facts = *facts, .kernel = kernel, .older = *list, .least_heat = least_heat};
    jet_look_for_own_code(variant);
    *list = variant;
    return variant;
}

void jet_free_variants(struct jet_variant *variant)
{
    while (variant) {
        struct jet_variant *older = variant->older;
        jet_free_variants(variant->with_values);
        jet_free_tuning(variant->tuning);
        free(variant);
        variant = older;
    }
}

static struct jet_variant *search(struct jet_variant *variant, const struct jet_launch_facts *facts,
                                  unsigned *count)
{
    *count = 0;
    /* The usual case, in one comparison. */
    if (variant && memcmp((const char *)&variant->facts, (const char *)facts, sizeof *facts) == 0)
        return variant;
    for (; variant; variant = variant->older, ++*count)
        if (jet_facts_match(&variant->facts, facts,
                            atomic_load_explicit(&variant->ignores_local_size, memory_order_relaxed)))
            return variant;
    return NULL;
}

static struct jet_variant *find_or_add(struct jet_cpu_kernel *kernel, const struct jet_launch_facts *facts,
                                       struct jet_code *borrowed)
{
    unsigned count;
    struct jet_variant *variant = search(kernel->newest_variant, facts, &count);
    if (variant)
        return variant;
    jet_long_lock(&kernel->variants_lock);
    variant = search(kernel->newest_variant, facts, &count)
                  ?: add_variant(kernel, &kernel->newest_variant, facts, borrowed, BORROWED_HEAT_NS);
    jet_long_unlock(&kernel->variants_lock);
    return variant;
}

/* The variant for the launch's loop bounds, if they are small. */
static struct jet_variant *refine(const struct jet_kernel_event *launch, struct jet_variant *general,
                                  struct jet_code *code)
{
    struct jet_cpu_kernel *kernel = general->kernel;
    struct jet_launch_facts facts = general->facts;
    if (!jet_gather_values(launch, code->traits.loop_arguments, &facts))
        return general;
    unsigned count;
    struct jet_variant *variant = search(general->with_values, &facts, &count);
    if (variant || count >= MAX_VALUE_VARIANTS || !jet_long_try_lock(&kernel->variants_lock))
        return variant ?: general;
    /* The more values a program goes through, the less any of them is worth. */
    variant = search(general->with_values, &facts, &count)
                  ?: add_variant(kernel, &general->with_values, &facts, code,
                                 (count + 1) * (uint64_t)BORROWED_HEAT_NS);
    jet_long_unlock(&kernel->variants_lock);
    return variant ?: general;
}

static cl_int refuse_for_code(cl_context context, const struct jet_cpu_kernel *kernel, struct jet_bytes *log)
{
    cl_int error = jet_refuse(context, CL_OUT_OF_RESOURCES, "cannot generate code for kernel '%s': %s",
                              kernel->base.info->name, log->size ? jet_bytes_text(log) : "out of memory");
    jet_bytes_free(log);
    return error;
}

static struct jet_variant *meet_new_facts(const struct jet_kernel_event *launch,
                                          struct jet_launch_facts *facts, unsigned count)
{
    struct jet_cpu_kernel *kernel = (struct jet_cpu_kernel *)launch->device_kernel;
    const size_t *groups = launch->range.group_count;
    if (count < MAX_VARIANTS &&
        (count < FEW_VARIANTS || groups[0] * groups[1] * groups[2] > 1 || !jet_needs_optimized_code(launch)))
        return find_or_add(kernel, facts, NULL);

    struct jet_launch_facts few = *facts;
    jet_generalize_facts(&few);
    struct jet_variant *general = find_or_add(kernel, &few, NULL);
    struct jet_bytes log = {0};
    bool lends = general && count < MAX_VARIANTS && jet_make_own_code(general, &log);
    jet_bytes_free(&log);
    return lends ? find_or_add(kernel, facts, general->code) : general;
}

static void gather_all_facts(const struct jet_kernel_event *launch, struct jet_launch_facts *facts)
{
    struct jet_cpu_kernel *kernel = (struct jet_cpu_kernel *)launch->device_kernel;
    jet_gather_facts(launch, facts);
    if (kernel->program->order.checked)
        jet_add_check_facts(launch, &kernel->history, facts);
}

cl_int jet_find_variant(const struct jet_kernel_event *launch, struct jet_variant **found)
{
    struct jet_cpu_kernel *kernel = (struct jet_cpu_kernel *)launch->device_kernel;
    struct jet_launch_facts facts;
    gather_all_facts(launch, &facts);
    unsigned count;
    struct jet_variant *variant =
        search(kernel->newest_variant, &facts, &count) ?: meet_new_facts(launch, &facts, count);

    struct jet_bytes log = {0};
    if (!variant || (variant->stage == JET_STAGE_BORROWING && !jet_provide_code(launch, variant, &log)))
        return refuse_for_code(launch->base.context, kernel, &log);
    struct jet_code *code = variant->code;
    *found = code->traits.loop_arguments && code->fault.size == 0 ? refine(launch, variant, code) : variant;
    if (*found != variant && (*found)->stage == JET_STAGE_BORROWING)
        jet_provide_code(launch, *found, &log);
    if (log.data)
        jet_bytes_free(&log);
    return CL_SUCCESS;
}

struct jet_variant *jet_find_ready_variant(const struct jet_kernel_event *launch)
{
    struct jet_cpu_kernel *kernel = (struct jet_cpu_kernel *)launch->device_kernel;
    struct jet_launch_facts facts;
    gather_all_facts(launch, &facts);
    unsigned count;
    struct jet_variant *variant = search(kernel->newest_variant, &facts, &count);
    if (!variant && count >= MAX_VARIANTS) {
        jet_generalize_facts(&facts);
        variant = search(kernel->newest_variant, &facts, &count);
    }
    const struct jet_code *code = variant ? variant->code : NULL;
    if (!code ||
        (variant->stage == JET_STAGE_BORROWING && jet_is_quick(code) && jet_needs_optimized_code(launch)))
        return NULL;
    facts = variant->facts;
    if (code->fault.size > 0 || !jet_gather_values(launch, code->traits.loop_arguments, &facts))
        return variant;
    return search(variant->with_values, &facts, &count) ?: (count >= MAX_VALUE_VARIANTS ? variant : NULL);
}

struct jet_variant *jet_find_unaligned_variant(const struct jet_kernel_event *launch, struct jet_code *quick)
{
    struct jet_launch_facts facts;
    jet_gather_facts(launch, &facts);
    facts.no_offset = false;
    struct jet_cpu_kernel *kernel = (struct jet_cpu_kernel *)launch->device_kernel;
    struct jet_variant *variant = find_or_add(kernel, &facts, quick);
    if (variant)
        atomic_compare_exchange_strong(&variant->code, &(struct jet_code *){NULL}, quick);
    return variant;
}

cl_int jet_cpu_find_events(cl_context context, struct jet_device_kernel *base, cl_bitfield *events,
                           const cl_bitfield **by_argument)
{
    struct jet_cpu_kernel *kernel = (struct jet_cpu_kernel *)base;
    struct jet_launch_facts usual = jet_usual_facts(1, (uint16_t[3]){0});
    jet_generalize_facts(&usual);
    struct jet_variant *variant = kernel->newest_variant ?: find_or_add(kernel, &usual, NULL);
    struct jet_bytes log = {0};
    if (!variant || !jet_make_own_code(variant, &log))
        return refuse_for_code(context, kernel, &log);
    jet_bytes_free(&log);

    const struct jet_code *code = variant->code;
    *events = code->traits.events;
    *by_argument = jet_orc_find(code->object, JET_ARGUMENT_EVENTS_SYMBOL);
    return CL_SUCCESS;
}
