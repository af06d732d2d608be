/* What a kernel's pointers may point into: by argument, by the compiler's number, or by address. */
#include "devices/cpu/check/run.h"

#include "core/check/memory.h"
#include "core/memory.h"
#include "core/svm.h"
#include "support/arith.h"

#include <string.h>

static void remember(struct jet_checked_run *run, const struct jet_span *span)
{
    run->remembered[run->remembered_count++ % JET_REMEMBERED_SPANS] = *span;
}

static bool recall(const struct jet_checked_run *run, enum jet_span_kind kind, uintptr_t address,
                   struct jet_span *span)
{
    for (unsigned i = 0; i < JET_REMEMBERED_SPANS; i++) {
        if (run->remembered[i].kind == kind && jet_span_holds(&run->remembered[i], address, 1)) {
            *span = run->remembered[i];
            return true;
        }
    }
    return false;
}

static bool find_allocation(struct jet_checked_run *run, uintptr_t address, struct jet_span *span)
{
    if (recall(run, JET_ALLOCATION_SPAN, address, span))
        return true;
    struct jet_allocation found = jet_allocation_find(run->launch->base.context, (const void *)address);
    if (!found.start)
        return false;
    *span = (struct jet_span){JET_ALLOCATION_SPAN, (uintptr_t)found.start, found.size,
                              .is_read_only = found.read_only};
    remember(run, span);
    return true;
}

bool jet_find_freed_span(uintptr_t address, struct jet_span *span)
{
    struct jet_known_memory known;
    if (!JET_CHECKS_HOST(FREED) || !jet_find_memory(address, &known) || !known.is_freed)
        return false;
    *span = (struct jet_span){JET_FREED_SPAN, known.start, .size = known.size};
    return true;
}

bool jet_find_host_span(struct jet_checked_run *run, uintptr_t address, struct jet_span *span)
{
    if (recall(run, JET_HOST_MEMORY, address, span))
        return true;
    if (!jet_find_mapping(address, span))
        return false;
    remember(run, span);
    return true;
}

static struct jet_span span_of_pointer(struct jet_checked_run *run, uintptr_t pointer)
{
    struct jet_span span;
    if (!pointer)
        return (struct jet_span){.kind = JET_NULL_POINTER};
    /* It may point just past the end of a mapping. */
    if (find_allocation(run, pointer, &span) || jet_find_freed_span(pointer, &span) ||
        jet_find_host_span(run, pointer, &span) || jet_find_host_span(run, pointer - 1, &span))
        return span;
    return (struct jet_span){.kind = JET_NO_OBJECT, .start = pointer};
}

struct jet_span jet_span_of_argument(struct jet_checked_run *run, uint32_t index)
{
    const struct jet_kernel_event *launch = run->launch;
    const struct jet_arg_info *arg = &launch->device_kernel->info->args[index];
    const char *value = launch->args + arg->offset;
    cl_mem memory = launch->memories[index];
    struct jet_span span = {.kind = JET_VALUE_SPAN, .size = arg->size};
    if (arg->kind == JET_ARG_LOCAL) {
        struct jet_local_argument local;
        memcpy(&local, value, sizeof local);
        uintptr_t first = (uintptr_t)run->call->launch.local_memory + run->code->local_size;
        span = (struct jet_span){JET_LOCAL_BLOCK, first + local.offset, .size = local.size};
    } else if (arg->kind == JET_ARG_POINTER && memory) {
        span =
            (struct jet_span){memory->parent ? JET_SUB_BUFFER_SPAN : JET_BUFFER_SPAN, (uintptr_t)memory->data,
                              memory->size, .is_read_only = (memory->flags & JET_READ_ONLY_FLAGS) != 0};
    } else if (arg->kind == JET_ARG_POINTER) {
        uintptr_t pointer;
        memcpy(&pointer, value, sizeof pointer);
        span = span_of_pointer(run, pointer);
    }
    span.argument = arg->name;
    return span;
}

struct jet_span jet_span_of_object(const struct jet_checked_run *run, uint32_t object)
{
    uint32_t arg_count = run->launch->device_kernel->info->arg_count;
    if (object < JET_FIRST_ARGUMENT_OBJECT)
        return (struct jet_span){.kind = object == JET_NULL_OBJECT    ? JET_NULL_POINTER
                                         : object == JET_UNSET_OBJECT ? JET_UNSET_POINTER
                                                                      : JET_NO_OBJECT};
    uint32_t index = object - JET_FIRST_ARGUMENT_OBJECT;
    if (index < arg_count)
        return run->arguments[index];
    /* Work-items that have missed a barrier may have any number. */
    if (index - arg_count >= run->code->table->variable_count)
        return (struct jet_span){.kind = JET_NO_OBJECT};

    const struct jet_variable *variable = &run->code->table->variables[index - arg_count];
    uintptr_t start = variable->space == JET_LOCAL_VARIABLE
                          ? (uintptr_t)run->call->launch.local_memory + variable->local_offset
                          : (uintptr_t)variable->address;
    return (struct jet_span){JET_VARIABLE_SPAN, start, variable->size,
                             variable->space == JET_CONSTANT_VARIABLE, .variable = variable};
}

static bool suits(const struct jet_span *span, uintptr_t address, size_t length, bool writes)
{
    return span->start && span->kind != JET_HOST_MEMORY && span->kind != JET_NO_OBJECT &&
           span->kind != JET_FREED_SPAN && jet_span_holds(span, address, length) &&
           !(writes && span->is_read_only);
}

bool jet_find_known_span(struct jet_checked_run *run, uintptr_t address, size_t length, bool writes,
                         struct jet_span *span)
{
    const struct jet_launch *call = &run->call->launch;
    size_t count = run->launch->device_kernel->info->arg_count + run->code->table->variable_count;
    for (uint32_t i = 0; i < count; i++) {
        *span = jet_span_of_object(run, JET_FIRST_ARGUMENT_OBJECT + i);
        if (suits(span, address, length, writes))
            return true;
    }
    *span = (struct jet_span){JET_PRIVATE_MEMORY, (uintptr_t)call->private_memory,
                              .size = call->private_memory_size};
    return suits(span, address, length, writes) ||
           (find_allocation(run, address, span) && suits(span, address, length, writes));
}
