#include "devices/cpu/code/code.h"

#include "core/context.h"
#include "core/watcher.h"
#include "devices/cpu/loader.h"
#include "formats/plan.h"
#include "support/clock.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct jet_emit_order jet_order_for(const struct jet_cpu_kernel *kernel, const struct jet_launch_facts *facts)
{
    struct jet_emit_order order = kernel->program->order;
    order.kernel = (int32_t)(kernel - kernel->program->kernels);
    order.facts = *facts;
    return order;
}

static struct jet_linked_object *compile(struct jet_cpu_program *program, const struct jet_emit_order *order,
                                         enum jet_urgency urgency, bool *from_cache, struct jet_bytes *log);

/* They are made when a kernel first imports one. NULL on failure. */
static const struct jet_linked_object *find_variables(struct jet_cpu_program *program, struct jet_bytes *log)
{
    struct jet_emit_order order = program->order;
    order.kernel = JET_ORDER_VARIABLES;
    jet_long_lock(&program->variables_lock);
    if (!program->variables)
        program->variables = compile(program, &order, JET_AT_ONCE, &(bool){false}, log);
    jet_long_unlock(&program->variables_lock);
    return program->variables;
}

const struct jet_host_variable *jet_cpu_list_variables(struct jet_device_program *program,
                                                       struct jet_bytes *log)
{
    const struct jet_linked_object *variables = find_variables((struct jet_cpu_program *)program, log);
    return variables ? jet_orc_find(variables, JET_HOST_VARIABLES_SYMBOL) : NULL;
}

static struct jet_linked_object *compile(struct jet_cpu_program *program, const struct jet_emit_order *order,
                                         enum jet_urgency urgency, bool *from_cache, struct jet_bytes *log)
{
    struct jet_bytes object = {0};
    struct jet_linked_object *linked = NULL;
    if (jet_compiler_emit(program->base.module, order, urgency, &object, from_cache, log) == CL_SUCCESS) {
        bool imports = order->kernel != JET_ORDER_VARIABLES &&
                       memmem(object.data, object.size, JET_VARIABLE_PREFIX, strlen(JET_VARIABLE_PREFIX));
        const struct jet_linked_object *variables = imports ? find_variables(program, log) : NULL;
        if (variables || !imports)
            linked = jet_load_object(&object, variables, log);
    }
    jet_bytes_free(&object);
    return linked;
}

struct jet_code *jet_make_code(struct jet_cpu_kernel *kernel, const struct jet_emit_order *order,
                               enum jet_urgency urgency, struct jet_bytes *log)
{
    uint64_t start = jet_clock_ns();
    bool from_cache;
    struct jet_linked_object *object = compile(kernel->program, order, urgency, &from_cache, log);
    struct jet_code *code = object ? malloc(sizeof *code) : NULL;
    if (!code) {
        if (object)
            jet_unload_object(object);
        return NULL;
    }
    *code = (struct jet_code){
        .entry = (jet_entry_fn)jet_orc_find(object, JET_ENTRY_PREFIX),
        .traits = *(const struct jet_kernel_traits *)jet_orc_find(object, JET_TRAITS_SYMBOL),
        .order = *order,
        .checked = {.table = jet_orc_find(object, JET_CHECKS_SYMBOL), .history = &kernel->history},
        .object = object,
        .older = kernel->newest_code,
        .from_cache = from_cache,
        .start = start,
        .end = jet_clock_ns(),
    };
    code->checked.local_size = code->traits.local_size;
    while (!atomic_compare_exchange_weak(&kernel->newest_code, &code->older, code))
        continue;
    return code;
}

void jet_free_code(struct jet_code *code)
{
    while (code) {
        struct jet_code *older = code->older;
        jet_unload_object(code->object);
        jet_bytes_free(&code->fault);
        free(code);
        code = older;
    }
}

void jet_announce_code(const struct jet_kernel_event *launch, struct jet_code *code)
{
    if (atomic_load_explicit(&code->is_announced, memory_order_relaxed) ||
        atomic_exchange(&code->is_announced, true))
        return;
    struct jet_bytes plan = {0};
    jet_plan_print(&code->traits.plan, &plan);
    struct jet_code_report report = {.device = launch->base.queue->device,
                                     .kernel = launch->kernel,
                                     .from_cache = code->from_cache,
                                     .start = code->start,
                                     .end = code->end,
                                     .width = jet_code_width(code),
                                     .events = code->traits.events,
                                     .is_quick = jet_is_quick(code),
                                     .plan = jet_bytes_text(&plan)};
    JET_TELL_WATCHER(code_made, &report);
    jet_bytes_free(&plan);
    if (code->fault.size > 0)
        jet_refuse(launch->base.context, CL_SUCCESS,
                   "kernel '%s' runs at width 1, as vectorizing it failed: %s",
                   launch->device_kernel->info->name, jet_bytes_text(&code->fault));
}

void jet_print_code_report(const struct jet_cpu_program *program, const struct jet_code *code,
                           const char *trials)
{
    if (!program->report)
        return;
    struct jet_bytes text = {0};
    struct jet_emit_order order = code->order;
    order.product = program->report;
    cl_int error = jet_compiler_emit(program->base.module, &order, JET_AT_ONCE, &text, &(bool){false}, &text);
    const char *end = !error && order.product == JET_PRODUCT_JSON_REPORT ? "}\n" : "";
    fprintf(stderr, "%.*s%s%s", (int)(text.size - strlen(end)), jet_bytes_text(&text), trials, end);
    jet_bytes_free(&text);
}
