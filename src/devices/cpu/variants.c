#include "devices/cpu/variants.h"

#include "abi/sub_group_size.h"
#include "core/context.h"
#include "core/watcher.h"
#include "devices/cpu/launch_facts.h"
#include "devices/cpu/loader.h"
#include "jit/client.h"
#include "support/arith.h"
#include "support/clock.h"
#include "support/settings.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* Past this many variants of a kernel, new ones rely on fewer facts, so that their number is bounded. */
    MAX_SPECIAL_VARIANTS = 6,
    /* A variant is compiled again for the values of its loop bounds once it has run this long with them. */
    HOT_NS = 40000000,
    MAX_VALUE_VARIANTS = 3,
    /* A group's private memory is kept below this by allowing smaller groups only. */
    GROUP_PRIVATE_BUDGET = 64 << 20,
    PREFERRED_GROUP_MULTIPLE = 32,
};

struct cpu_kernel {
    struct jet_device_kernel base;
    struct cpu_program *program;
    pthread_mutex_t compile_lock;
    struct jet_variant *_Atomic newest; /* read without the lock */
    unsigned variant_count;
    atomic_uint value_variant_count;
    struct jet_reported_faults reported;
};

struct cpu_program {
    struct jet_device_program base;
    struct jet_emit_order order; /* the part that the environment sets */
    enum jet_product report;     /* that is printed for each variant, or 0 */
    pthread_mutex_t variables_lock;
    struct jet_linked_object *variables;
    struct cpu_kernel kernels[];
};

struct jet_device_program *jet_cpu_load_program(cl_device_id device, const struct jet_module *module)
{
    struct cpu_program *program =
        calloc(1, sizeof *program + module->kernel_count * sizeof(struct cpu_kernel));
    if (!program)
        return NULL;
    program->base.module = module;
    pthread_mutex_init(&program->variables_lock, NULL);

    program->order = jet_order_from_environment();
    const char *explains = jet_setting(JET_SETTING_EXPLAIN);
    if (explains)
        program->report = strcmp(explains, "json") == 0 ? JET_PRODUCT_JSON_REPORT : JET_PRODUCT_REPORT;

    for (uint32_t i = 0; i < module->kernel_count; i++) {
        struct cpu_kernel *kernel = &program->kernels[i];
        const struct jet_kernel_info *info = &module->kernels[i];
        size_t required = (size_t)info->required_group_size[0] * info->required_group_size[1] *
                          info->required_group_size[2];
        size_t group_size = device->info.max_group_size;
        while (group_size / 2 >= jet_max(required, 1) &&
               info->private_size > GROUP_PRIVATE_BUDGET / group_size)
            group_size /= 2;
        kernel->base = (struct jet_device_kernel){
            .info = info,
            .max_group_size = group_size,
            .preferred_group_multiple = jet_min(PREFERRED_GROUP_MULTIPLE, group_size),
            .sub_group_size = info->required_sub_group_size ?: JET_DEFAULT_SUB_GROUP_SIZE,
        };
        kernel->program = program;
        pthread_mutex_init(&kernel->compile_lock, NULL);
    }
    return &program->base;
}

static void free_variants(struct jet_variant *variant)
{
    while (variant) {
        struct jet_variant *older = variant->older;
        free_variants(atomic_load(&variant->with_values));
        jet_unload_object(variant->object);
        free(variant);
        variant = older;
    }
}

void jet_cpu_unload_program(struct jet_device_program *base)
{
    struct cpu_program *program = (struct cpu_program *)base;
    for (uint32_t i = 0; i < base->module->kernel_count; i++) {
        free_variants(atomic_load(&program->kernels[i].newest));
        jet_bytes_free(&program->kernels[i].reported.keys);
        pthread_mutex_destroy(&program->kernels[i].compile_lock);
    }
    if (program->variables)
        jet_unload_object(program->variables);
    pthread_mutex_destroy(&program->variables_lock);
    free(program);
}

struct jet_device_kernel *jet_cpu_find_kernel(struct jet_device_program *program, size_t index)
{
    return &((struct cpu_program *)program)->kernels[index].base;
}

static struct jet_linked_object *compile(struct cpu_program *program, const struct jet_emit_order *order,
                                         bool *from_cache, struct jet_bytes *log);

/* They are made when a kernel first imports one. NULL on failure. */
static const struct jet_linked_object *find_variables(struct cpu_program *program, struct jet_bytes *log)
{
    struct jet_emit_order order = program->order;
    order.kernel = JET_ORDER_VARIABLES;
    pthread_mutex_lock(&program->variables_lock);
    if (!program->variables)
        program->variables = compile(program, &order, &(bool){false}, log);
    const struct jet_linked_object *variables = program->variables;
    pthread_mutex_unlock(&program->variables_lock);
    return variables;
}

static struct jet_linked_object *compile(struct cpu_program *program, const struct jet_emit_order *order,
                                         bool *from_cache, struct jet_bytes *log)
{
    struct jet_bytes object = {0};
    struct jet_linked_object *linked = NULL;
    if (jet_compiler_emit(program->base.module, order, &object, from_cache, log) == CL_SUCCESS) {
        bool imports = order->kernel != JET_ORDER_VARIABLES &&
                       memmem(object.data, object.size, JET_VARIABLE_PREFIX, strlen(JET_VARIABLE_PREFIX));
        const struct jet_linked_object *variables = imports ? find_variables(program, log) : NULL;
        if (variables || !imports)
            linked = jet_load_object(&object, variables, log);
    }
    jet_bytes_free(&object);
    return linked;
}

static void print_report(const struct cpu_program *program, struct jet_emit_order order)
{
    struct jet_bytes text = {0};
    order.product = program->report;
    jet_compiler_emit(program->base.module, &order, &text, &(bool){false}, &text);
    fputs(jet_bytes_text(&text), stderr);
    jet_bytes_free(&text);
}

/* Under the kernel's lock. The log may hold a warning even when a variant is returned. */
static struct jet_variant *add_variant(struct cpu_kernel *kernel, const struct jet_launch_facts *facts,
                                       bool may_fall_back, struct jet_variant *_Atomic *list,
                                       struct jet_bytes *log)
{
    struct cpu_program *program = kernel->program;
    struct jet_emit_order order = program->order;
    order.kernel = (int32_t)(kernel - program->kernels);
    order.facts = *facts;

    bool from_cache;
    struct jet_linked_object *object = compile(program, &order, &from_cache, log);
    bool falls_back = !object && may_fall_back && order.width != 1;
    if (falls_back) {
        order.width = 1;
        object = compile(program, &order, &from_cache, log);
    }
    struct jet_variant *variant = object ? malloc(sizeof *variant) : NULL;
    if (!variant) {
        if (object)
            jet_unload_object(object);
        return NULL;
    }
    *variant = (struct jet_variant){
        .facts = order.facts,
        .entry = (jet_entry_fn)jet_orc_find(object, JET_ENTRY_PREFIX),
        .traits = *(const struct jet_kernel_traits *)jet_orc_find(object, JET_TRAITS_SYMBOL),
        .fell_back = falls_back,
        .from_cache = from_cache,
        .checked = {.table = jet_orc_find(object, JET_CHECKS_SYMBOL), .reported = &kernel->reported},
        .object = object,
        .older = atomic_load(list),
    };
    variant->checked.local_size = variant->traits.local_size;
    if (variant->traits.any_local_size)
        memset(variant->facts.local_size, 0, sizeof variant->facts.local_size);
    atomic_store(list, variant);
    if (program->report)
        print_report(program, order);
    return variant;
}

static void tell_of_code(const struct jet_kernel_event *launch, const struct jet_variant *variant,
                         uint64_t start)
{
    struct jet_code_report report = {.device = launch->base.queue->device,
                                     .kernel = launch->kernel,
                                     .from_cache = variant->from_cache,
                                     .start = start,
                                     .end = jet_clock_ns(),
                                     .width = jet_variant_width(variant),
                                     .events = variant->traits.events};
    JET_TELL_WATCHER(code_made, &report);
}

/* An exact match, or once the kernel has many variants, the general one for these facts. */
static struct jet_variant *search(struct cpu_kernel *kernel, const struct jet_launch_facts *facts)
{
    unsigned count = 0;
    struct jet_variant *newest = atomic_load(&kernel->newest);
    for (struct jet_variant *variant = newest; variant; variant = variant->older, count++)
        if (jet_facts_match(&variant->facts, facts, variant->traits.any_local_size))
            return variant;
    if (count < MAX_SPECIAL_VARIANTS)
        return NULL;

    struct jet_launch_facts general = *facts;
    jet_generalize_facts(&general);
    for (struct jet_variant *variant = newest; variant; variant = variant->older)
        if (jet_facts_match(&variant->facts, &general, false))
            return variant;
    return NULL;
}

/* The variant for the launch's loop bounds if there is one or it has proved hot, and otherwise `general`. */
static struct jet_variant *refine(struct cpu_kernel *kernel, const struct jet_kernel_event *launch,
                                  struct jet_variant *general)
{
    struct jet_launch_facts facts = general->facts;
    uint64_t hash = jet_gather_values(launch, general->traits.loop_arguments, &facts);
    for (struct jet_variant *known = atomic_load(&general->with_values); known; known = known->older)
        if (memcmp(known->facts.values, facts.values, sizeof facts.values) == 0)
            return known;
    if (atomic_exchange(&general->last_values, hash) != hash)
        atomic_store(&general->busy_ns, 0);
    if (hash == 0 || atomic_load(&general->busy_ns) < HOT_NS || general->fell_back ||
        atomic_load(&kernel->value_variant_count) >= MAX_VALUE_VARIANTS ||
        pthread_mutex_trylock(&kernel->compile_lock) != 0)
        return general;

    struct jet_bytes log = {0};
    uint64_t start = jet_clock_ns();
    atomic_fetch_add(&kernel->value_variant_count, 1);
    struct jet_variant *added = add_variant(kernel, &facts, false, &general->with_values, &log);
    pthread_mutex_unlock(&kernel->compile_lock);
    if (added)
        tell_of_code(launch, added, start);
    else
        jet_refuse(launch->base.context, CL_SUCCESS,
                   "kernel '%s' keeps its general code, as specializing it failed: %s",
                   kernel->base.info->name, jet_bytes_text(&log));
    jet_bytes_free(&log);
    return added ? added : general;
}

static cl_int refuse_for_code(cl_context context, const struct cpu_kernel *kernel,
                              const struct jet_bytes *log)
{
    return jet_refuse(context, CL_OUT_OF_RESOURCES, "cannot generate code for kernel '%s': %s",
                      kernel->base.info->name, jet_bytes_text(log));
}

cl_int jet_find_variant(const struct jet_kernel_event *launch, struct jet_variant **variant)
{
    struct cpu_kernel *kernel = (struct cpu_kernel *)launch->device_kernel;
    struct jet_launch_facts facts;
    jet_gather_facts(launch, &facts);
    *variant = search(kernel, &facts);
    if (*variant && (*variant)->traits.loop_arguments)
        *variant = refine(kernel, launch, *variant);
    if (*variant)
        return CL_SUCCESS;

    struct jet_bytes log = {0};
    pthread_mutex_lock(&kernel->compile_lock);
    uint64_t start = jet_clock_ns();
    *variant = search(kernel, &facts);
    bool is_new = !*variant;
    if (is_new) {
        if (kernel->variant_count >= MAX_SPECIAL_VARIANTS)
            jet_generalize_facts(&facts);
        *variant = add_variant(kernel, &facts, true, &kernel->newest, &log);
        kernel->variant_count += *variant != NULL;
    }
    pthread_mutex_unlock(&kernel->compile_lock);

    if (is_new && *variant)
        tell_of_code(launch, *variant, start);

    cl_int error = CL_SUCCESS;
    const char *name = kernel->base.info->name;
    if (!*variant)
        error = refuse_for_code(launch->base.context, kernel, &log);
    else if ((*variant)->fell_back)
        jet_refuse(launch->base.context, CL_SUCCESS,
                   "kernel '%s' runs at width 1, as vectorizing it failed: %s", name, jet_bytes_text(&log));
    jet_bytes_free(&log);
    return error;
}

cl_int jet_cpu_find_events(cl_context context, struct jet_device_kernel *base, cl_bitfield *events,
                           const cl_bitfield **by_argument)
{
    struct cpu_kernel *kernel = (struct cpu_kernel *)base;
    struct jet_bytes log = {0};
    pthread_mutex_lock(&kernel->compile_lock);
    const struct jet_variant *variant = atomic_load(&kernel->newest);
    if (!variant) {
        struct jet_launch_facts usual = jet_usual_facts(1, (uint16_t[3]){0});
        jet_generalize_facts(&usual);
        variant = add_variant(kernel, &usual, true, &kernel->newest, &log);
        kernel->variant_count += variant != NULL;
    }
    pthread_mutex_unlock(&kernel->compile_lock);

    if (variant) {
        *events = variant->traits.events;
        *by_argument = jet_orc_find(variant->object, JET_ARGUMENT_EVENTS_SYMBOL);
    }
    cl_int error = variant ? CL_SUCCESS : refuse_for_code(context, kernel, &log);
    jet_bytes_free(&log);
    return error;
}
