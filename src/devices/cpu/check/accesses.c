/* Accesses that checked code has found outside their object or image, or could not place; and those that are
 * misaligned, or read what is only to be written. */
#include "core/check/memory.h"
#include "core/image.h"
#include "devices/cpu/check/report.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    /* No system maps the first. */
    SMALLEST_PAGE = 4096,
    /* Such a fault costs a reading of the process's mappings. */
    WILD_WEIGHT = 256,
};

struct access {
    enum jet_action action;
    size_t length;
    struct jet_span span; /* what it was meant for */
    int64_t offset;
};

static const char *const nouns[] = {"read", "write", "atomic read", "atomic write"};

static bool writes(const struct access *access)
{
    return access->action == JET_WRITE || access->action == JET_ATOMIC_WRITE;
}

static bool is_in_scratch(const struct jet_checked_run *run, uintptr_t address)
{
    return address >= (uintptr_t)run->call->launch.local_memory &&
           address < run->call->shadow + run->code->table->plane_count * run->call->plane_size;
}

/* Host memory may start where a buffer in it ends, or where a page does. */
static bool is_end_pointer(struct jet_checked_run *run, uintptr_t pointer, struct jet_span *span)
{
    return pointer % SMALLEST_PAGE != 0 && jet_find_known_span(run, pointer - 1, 1, false, span) &&
           span->kind != JET_BUFFER_SPAN && span->kind != JET_SUB_BUFFER_SPAN;
}

/* For a pointer of which the compiler knew nothing. Settles the span and offset of an access that is wrong.
 */
static bool is_valid_in_host(struct jet_checked_run *run, struct access *access, uintptr_t address)
{
    struct jet_span *span = &access->span;
    uintptr_t origin = address - (uintptr_t)access->offset;
    bool is_valid = false;
    if (origin < SMALLEST_PAGE && address < SMALLEST_PAGE) {
        *span = (struct jet_span){.kind = JET_NULL_POINTER};
    } else if (!jet_find_freed_span(address, span) && !jet_find_known_span(run, origin, 1, false, span) &&
               !is_end_pointer(run, origin, span) && !jet_find_known_span(run, address, 1, false, span)) {
        if (!is_in_scratch(run, address) && jet_find_host_span(run, address, span))
            is_valid =
                jet_span_holds(span, address, access->length) && !(writes(access) && span->is_read_only);
        else
            *span = origin ? (struct jet_span){.kind = JET_NO_OBJECT, .start = origin}
                           : (struct jet_span){.kind = JET_NULL_POINTER};
    }
    access->offset = (int64_t)(address - span->start);
    return is_valid;
}

static void report_access(const struct jet_checked_run *run, enum jet_check_kind kind, uint32_t place,
                          const char *headline, const struct access *access, const uint64_t id[3])
{
    struct jet_report report = jet_begin_report(run, kind, place, headline);
    jet_report_work_item(&report, id);
    jet_bytes_printf(&report.text, "%s %zu byte%s at offset %" PRId64 " of ",
                     writes(access) ? "writes" : "reads", access->length, access->length == 1 ? "" : "s",
                     access->offset);
    jet_report_span(&report, &access->span);
    struct jet_known_memory known;
    if (kind == JET_CHECK_FREED && jet_find_memory(access->span.start, &known))
        jet_say_at(&report.text, &known.last_call, "note: it was freed here");
    jet_deliver_report(&report);
}

static const char *describe_fault(const struct access *access)
{
    const struct jet_span *span = &access->span;
    if (span->kind == JET_FREED_SPAN)
        return writes(access) ? "to freed memory" : "of freed memory";
    bool is_inside = jet_span_holds(span, span->start + (uintptr_t)access->offset, access->length);
    return span->kind == JET_NULL_POINTER ? "through a null pointer"
           : span->kind < JET_BUFFER_SPAN ? "through an invalid pointer"
           : is_inside                    ? "to read-only memory"
                                          : "out of bounds";
}

/* The code keeps no shadow for a pointer whose object it does not know. */
static void take_for_set(struct jet_checked_run *run, const struct access *access)
{
    if (!writes(access) || access->span.kind != JET_ALLOCATION_SPAN || access->span.start == run->last_set)
        return;
    run->last_set = access->span.start;
    jet_note_set((const void *)access->span.start, access->span.size);
}

uint32_t jet_checked_access(uint32_t site, uint32_t object, int64_t offset, uint64_t length, uint64_t address,
                            uint64_t x, uint64_t y, uint64_t z)
{
    struct jet_checked_run *run = jet_current_run();
    struct access access = {.action = site % JET_ACTION_COUNT, .length = length, .offset = offset};
    bool is_guessed = object & JET_GUESSED_OBJECT;
    if (is_guessed && jet_find_known_span(run, address, length, writes(&access), &access.span)) {
        take_for_set(run, &access);
        return 1;
    }
    object &= ~JET_GUESSED_OBJECT;
    access.span = jet_span_of_object(run, object);
    if (is_guessed && (object < JET_FIRST_ARGUMENT_OBJECT || access.span.kind == JET_HOST_MEMORY) &&
        is_valid_in_host(run, &access, address))
        return 1;

    uint32_t place = site / JET_ACTION_COUNT;
    enum jet_check_kind kind = access.span.kind == JET_FREED_SPAN ? JET_CHECK_FREED : JET_CHECK_BOUNDS;
    enum jet_verdict verdict = jet_note_fault(run, kind, place, place);
    if (verdict == JET_NEW_FAULT) {
        char headline[64];
        snprintf(headline, sizeof headline, "%s %s", nouns[access.action], describe_fault(&access));
        report_access(run, kind, place, headline, &access, (uint64_t[]){x, y, z});
    }
    if (verdict != JET_SUPPRESSED_FAULT)
        jet_count_fault(run, is_guessed && access.span.kind == JET_NO_OBJECT ? WILD_WEIGHT : 1);
    return 0;
}

/* For a guessed object, the offset is the address. */
void jet_checked_misaligned(uint32_t site, uint32_t object, int64_t offset, uint64_t length,
                            uint32_t alignment, uint64_t x, uint64_t y, uint64_t z)
{
    struct jet_checked_run *run = jet_current_run();
    struct access access = {site % JET_ACTION_COUNT, length, .offset = offset};
    if (object != JET_GUESSED_OBJECT) {
        access.span = jet_span_of_object(run, object);
    } else {
        if (!jet_find_known_span(run, (uintptr_t)offset, length, false, &access.span))
            jet_find_host_span(run, (uintptr_t)offset, &access.span);
        access.offset -= (int64_t)access.span.start;
    }
    uint32_t place = site / JET_ACTION_COUNT;
    if (access.offset % alignment == 0 ||
        jet_note_fault(run, JET_CHECK_ALIGNMENT, place, place) != JET_NEW_FAULT)
        return;
    char headline[64];
    snprintf(headline, sizeof headline, "%s that is not aligned to %" PRIu32 " bytes", nouns[access.action],
             alignment);
    report_access(run, JET_CHECK_ALIGNMENT, place, headline, &access, (uint64_t[]){x, y, z});
}

void jet_checked_read(uint32_t site, uint32_t object, int64_t offset, uint64_t length, uint64_t x, uint64_t y,
                      uint64_t z)
{
    struct jet_checked_run *run = jet_current_run();
    uint32_t index = object - JET_FIRST_ARGUMENT_OBJECT;
    cl_mem memory = index < run->launch->device_kernel->info->arg_count ? run->launch->memories[index] : NULL;
    uint32_t place = site / JET_ACTION_COUNT;
    if (memory && memory->flags & CL_MEM_WRITE_ONLY && length > 0 &&
        jet_note_fault(run, JET_CHECK_WRITE_ONLY, place, place) == JET_NEW_FAULT)
        report_access(run, JET_CHECK_WRITE_ONLY, place, "read of write-only memory",
                      &(struct access){JET_READ, length, run->arguments[index], offset},
                      (uint64_t[]){x, y, z});
}

static void report_image(struct jet_report *report, uint32_t index, const int32_t at[3])
{
    const struct jet_kernel_event *launch = report->run->launch;
    const struct jet_image_layout *layout = jet_image_layout(launch->memories[index]);
    size_t sizes[3] = {layout->size[0]};
    unsigned count = 1;
    if (jet_type_has_rows(layout->type))
        sizes[count++] = layout->size[1];
    if (jet_type_has_slices(layout->type))
        sizes[count++] = layout->size[2];

    for (unsigned i = 0; i < count; i++)
        jet_bytes_printf(&report->text, "%s%" PRId32, i ? ", " : "writes texel (", at[i]);
    jet_bytes_printf(&report->text, ") of argument '%s', an image of ",
                     launch->device_kernel->info->args[index].name);
    for (unsigned i = 0; i < count; i++)
        jet_bytes_printf(&report->text, "%zu%s", sizes[i], i + 1 < count ? " x " : " texels\n");
}

void jet_checked_texel(uint32_t site, uint32_t object, int32_t u, int32_t v, int32_t w, uint64_t x,
                       uint64_t y, uint64_t z)
{
    struct jet_checked_run *run = jet_current_run();
    uint32_t place = site / JET_ACTION_COUNT;
    enum jet_verdict verdict = jet_note_fault(run, JET_CHECK_BOUNDS, place, place);
    if (verdict == JET_NEW_FAULT) {
        struct jet_report report = jet_begin_report(run, JET_CHECK_BOUNDS, place, "image write out of range");
        jet_report_work_item(&report, (uint64_t[]){x, y, z});
        if (object == JET_UNKNOWN_OBJECT)
            jet_bytes_printf(&report.text, "writes texel (%" PRId32 ", %" PRId32 ", %" PRId32 ")\n", u, v, w);
        else
            report_image(&report, object - JET_FIRST_ARGUMENT_OBJECT, (int32_t[]){u, v, w});
        jet_deliver_report(&report);
    }
    jet_count_fault(run, verdict != JET_SUPPRESSED_FAULT);
}
