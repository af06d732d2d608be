/* The faults that take two work-items of a group: races on local memory, and barriers and other functions
 * that one of them misses. */
#include "devices/cpu/check/report.h"
#include "support/arith.h"

#include <string.h>

static uint32_t item_of_tag(const struct jet_checked_run *run, uint32_t tag)
{
    return tag % (1U << run->code->table->epoch_shift) >> JET_TAG_ITEM_SHIFT;
}

static size_t size_of_group(const struct jet_range *range, const uint64_t group[3], unsigned d)
{
    return jet_min(range->local_size[d], range->global_size[d] - group[d] * range->local_size[d]);
}

/* `item` is a linear local id. */
static void find_global_id(const struct jet_range *range, const uint64_t group[3], size_t item,
                           uint64_t id[3])
{
    for (unsigned d = 0; d < 3; d++) {
        id[d] = range->offset[d] + group[d] * range->local_size[d] + item % size_of_group(range, group, d);
        item /= size_of_group(range, group, d);
    }
}

static void report_party(struct jet_report *report, const uint64_t group[3], uint32_t tag,
                         enum jet_action action)
{
    uint64_t id[3];
    find_global_id(&report->run->launch->range, group, item_of_tag(report->run, tag), id);
    jet_report_work_item(report, id);
    jet_bytes_printf(&report->text, "%s ", jet_verb_for(action));
}

void jet_checked_race(uint32_t site, uint32_t tag, uint64_t address, uint32_t other_tag,
                      uint32_t other_action, uint64_t x, uint64_t y, uint64_t z)
{
    struct jet_checked_run *run = jet_current_run();
    const struct jet_range *range = &run->launch->range;
    uint32_t place = site / JET_ACTION_COUNT;
    uint32_t other_place = other_tag & JET_TAG_NO_PLACE;
    other_place = other_place == JET_TAG_NO_PLACE ? UINT32_MAX : other_place;
    enum jet_verdict verdict = jet_note_fault(run, JET_CHECK_LOCAL_RACES, place, other_place);
    if (verdict == JET_NEW_FAULT) {
        uint64_t group[] = {x, y, z};
        for (unsigned d = 0; d < 3; d++)
            group[d] = (group[d] - range->offset[d]) / range->local_size[d];
        struct jet_span span;
        if (!jet_find_known_span(run, address, 1, false, &span))
            span = (struct jet_span){.kind = JET_NO_OBJECT, .start = address};

        struct jet_report report =
            jet_begin_report(run, JET_CHECK_LOCAL_RACES, place, "race on local memory");
        report_party(&report, group, tag, site % JET_ACTION_COUNT);
        jet_bytes_printf(&report.text, "at offset %zu of ", (size_t)(address - span.start));
        jet_report_span(&report, &span);
        jet_report_note(&report, other_place,
                        "no barrier with CLK_LOCAL_MEM_FENCE parts it from this access");
        report_party(&report, group, other_tag, other_action);
        jet_bytes_printf(&report.text, "the same memory\n");
        jet_deliver_report(&report);
    }
    jet_count_fault(run, verdict != JET_SUPPRESSED_FAULT);
}

/* Who of a group waits where the first to arrive anywhere does, and the first who does not. */
struct census {
    size_t size;
    size_t present;
    size_t first_present;
    size_t first_absent;
};

/* The arrivals are not all the same. */
static struct census take_census(const uint32_t *arrivals, size_t size)
{
    struct census census = {.size = size};
    while (!arrivals[census.first_present])
        census.first_present++;
    for (size_t item = size; item-- > 0;) {
        if (arrivals[item] == arrivals[census.first_present])
            census.present++;
        else
            census.first_absent = item;
    }
    return census;
}

static uint32_t place_of_arrival(uint32_t arrival)
{
    return arrival % (1 << JET_ARRIVAL_COPY_SHIFT) - 1;
}

static void report_barrier(struct jet_checked_run *run, const uint64_t group[3], const uint32_t *arrivals,
                           const struct census *census)
{
    uint32_t place = place_of_arrival(arrivals[census->first_present]);
    if (jet_note_fault(run, JET_CHECK_BARRIERS, place, place) != JET_NEW_FAULT)
        return;
    struct jet_report report =
        jet_begin_report(run, JET_CHECK_BARRIERS, place, "barrier that only some work-items reach");
    uint64_t id[3];
    find_global_id(&run->launch->range, group, census->first_present, id);
    jet_report_work_item(&report, id);
    jet_bytes_printf(&report.text, "waits here, as %zu of the group's %zu do\n", census->present,
                     census->size);

    uint32_t other = arrivals[census->first_absent];
    if (other)
        jet_report_note(&report, place_of_arrival(other),
                        place_of_arrival(other) == place ? "others have come here through another call"
                                                         : "others are at this barrier");
    find_global_id(&run->launch->range, group, census->first_absent, id);
    jet_report_work_item(&report, id);
    jet_bytes_printf(&report.text, "%s\n", other ? "waits here" : "has returned or gone past");
    jet_deliver_report(&report);
}

static size_t count_work_items(const struct jet_range *range, const uint64_t group[3])
{
    return size_of_group(range, group, 0) * size_of_group(range, group, 1) * size_of_group(range, group, 2);
}

static bool have_all_arrived(struct jet_checked_run *run, const uint64_t group[3], uint32_t *arrivals)
{
    size_t size = count_work_items(&run->launch->range, group);
    bool agree = memcmp(arrivals, arrivals + 1, (size - 1) * sizeof *arrivals) == 0;
    if (!agree) {
        struct census census = take_census(arrivals, size);
        report_barrier(run, group, arrivals, &census);
    }
    memset(arrivals, 0, size * sizeof *arrivals);
    return agree;
}

static void check_copies(struct jet_checked_run *run, const uint64_t group[3])
{
    const struct jet_check_table *table = run->code->table;
    struct jet_copy_count *counts = (void *)((char *)run->call->launch.local_memory + table->copies_offset);
    size_t size = count_work_items(&run->launch->range, group);
    for (struct jet_copy_count *count = counts; count < counts + table->copy_count; count++) {
        uint32_t calls = count->calls;
        count->calls = 0;
        if (calls % size == 0 ||
            jet_note_fault(run, JET_CHECK_COLLECTIVES, count->place, count->place) != JET_NEW_FAULT)
            continue;
        struct jet_report report = jet_begin_report(run, JET_CHECK_COLLECTIVES, count->place,
                                                    "async copy that only some work-items call");
        uint64_t id[3];
        find_global_id(&run->launch->range, group, 0, id);
        jet_report_work_item(&report, id);
        jet_bytes_printf(&report.text, "is one of %zu that call it %u time%s in all\n", size, calls,
                         calls == 1 ? "" : "s");
        jet_deliver_report(&report);
    }
}

void jet_checked_sub_group(uint32_t place, uint32_t caller_count, uint32_t size, uint64_t x, uint64_t y,
                           uint64_t z)
{
    struct jet_checked_run *run = jet_current_run();
    if (jet_note_fault(run, JET_CHECK_COLLECTIVES, place, place) != JET_NEW_FAULT)
        return;
    struct jet_report report = jet_begin_report(run, JET_CHECK_COLLECTIVES, place,
                                                "sub-group function that only some work-items call");
    jet_report_work_item(&report, (uint64_t[]){x, y, z});
    jet_bytes_printf(&report.text, "calls it, as %u of the sub-group's %u do\n", caller_count, size);
    jet_deliver_report(&report);
}

static void wind(struct jet_checked_run *run, struct jet_group_clock *clock, bool ends_group)
{
    clock->epoch += clock->fences & JET_LOCAL_FENCE || ends_group;
    clock->global_epoch += clock->fences & JET_GLOBAL_FENCE && clock->global_epoch < JET_LAST_GLOBAL_EPOCH;
    run->global_epoch = clock->global_epoch = ends_group ? 0 : clock->global_epoch;
    clock->fences = 0;
    if (clock->epoch == UINT32_MAX >> run->code->table->epoch_shift) {
        clock->epoch = 0;
        jet_clear_shadows(run);
    }
}

uint32_t jet_checked_region(struct jet_group_clock *clock, uint32_t *arrivals, uint32_t next_region,
                            uint64_t group_x, uint64_t group_y, uint64_t group_z)
{
    struct jet_checked_run *run = jet_current_run();
    const uint64_t group[] = {group_x, group_y, group_z};
    if (run->code->table->copy_count > 0)
        check_copies(run, group);
    bool goes_on = !arrivals || have_all_arrived(run, group, arrivals);
    if (!goes_on)
        jet_count_fault(run, 1);
    bool ends_group = next_region == 0 || !goes_on;
    wind(run, clock, ends_group);
    if (ends_group && run->code->table->follows_local)
        jet_unset_local_memory(run);
    return goes_on;
}
