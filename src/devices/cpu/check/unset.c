/* Unset local memory, and the uses of unset values. */
#include "core/check/memory.h"
#include "devices/cpu/check/report.h"

#include <string.h>

static bool is_local(const struct jet_span *span)
{
    return span->kind == JET_LOCAL_BLOCK || (span->variable && span->variable->space == JET_LOCAL_VARIABLE);
}

void jet_unset_local_memory(const struct jet_checked_run *run)
{
    const struct jet_check_table *table = run->code->table;
    size_t count = run->launch->device_kernel->info->arg_count + table->variable_count;
    for (uint32_t object = JET_FIRST_ARGUMENT_OBJECT; object < JET_FIRST_ARGUMENT_OBJECT + count; object++) {
        struct jet_span span = jet_span_of_object(run, object);
        if (is_local(&span))
            memset((void *)(span.start + run->call->unset_distance), jet_unset_byte(object), span.size);
    }
}

/* A block that is copied from an argument does not say from which. */
static uint32_t find_only_unset_argument(const struct jet_checked_run *run)
{
    uint32_t object = JET_UNKNOWN_OBJECT, count = 0;
    for (uint32_t i = 0; i < run->launch->device_kernel->info->arg_count; i++) {
        if (run->call->extents[i].unset) {
            object = JET_FIRST_ARGUMENT_OBJECT + i;
            count++;
        }
    }
    bool has_few_objects = JET_FIRST_ARGUMENT_OBJECT + run->launch->device_kernel->info->arg_count +
                               run->code->table->variable_count <=
                           JET_UNSET_OBJECT_MASK;
    return count == 1 && has_few_objects ? object : JET_UNKNOWN_OBJECT;
}

static void report_origin(struct jet_report *report, uint32_t shadow)
{
    while (shadow && !(shadow & JET_IS_UNSET))
        shadow >>= 8;
    uint32_t object = shadow & JET_UNSET_OBJECT_MASK;
    struct jet_span span = jet_span_of_object(
        report->run, object == JET_UNSET_OBJECT_MASK ? find_only_unset_argument(report->run) : object);
    if (span.kind < JET_BUFFER_SPAN) {
        jet_bytes_printf(&report->text, "memory that was never written\n");
        return;
    }
    jet_report_span(report, &span);
    struct jet_known_memory known;
    if (span.kind <= JET_ALLOCATION_SPAN && jet_find_memory(span.start, &known))
        jet_say_at(&report->text, &known.last_call, "note: it was created here");
}

void jet_checked_unset(uint32_t place, uint32_t use, uint32_t shadow, uint64_t x, uint64_t y, uint64_t z)
{
    static const char *const headlines[] = {
        [JET_UNSET_BRANCH] = "branch on an uninitialized value",
        [JET_UNSET_ADDRESS] = "address from an uninitialized value",
        [JET_UNSET_RESULT] = "result from an uninitialized value",
    };
    struct jet_checked_run *run = jet_current_run();
    if (jet_note_fault(run, JET_CHECK_UNINITIALIZED, place, place) != JET_NEW_FAULT)
        return;
    struct jet_report report = jet_begin_report(run, JET_CHECK_UNINITIALIZED, place, headlines[use]);
    jet_report_work_item(&report, (uint64_t[]){x, y, z});
    jet_bytes_printf(&report.text, "has it from ");
    report_origin(&report, shadow);
    jet_deliver_report(&report);
}
