/* Accesses to global memory that have met another work-item's tag. */
#include "devices/cpu/check/report.h"
#include "support/arith.h"

/* A work-item that has touched some memory. */
struct party {
    uint64_t id[3];
    uint32_t site;
    uint32_t epoch;
};

static uint32_t tag_of(const struct jet_checked_run *run, const uint64_t id[3])
{
    const struct jet_range *range = &run->launch->range;
    uint64_t linear = 0;
    for (unsigned d = 3; d-- > 0;)
        linear = linear * range->global_size[d] + id[d] - range->offset[d];
    return (uint32_t)(run->call->first_tag + linear);
}

static void find_id(const struct jet_checked_run *run, uint32_t tag, uint64_t id[3])
{
    const struct jet_range *range = &run->launch->range;
    uint64_t linear = tag - run->call->first_tag;
    for (unsigned d = 0; d < 3; d++) {
        id[d] = range->offset[d] + linear % range->global_size[d];
        linear /= range->global_size[d];
    }
}

static bool share_group(const struct jet_range *range, const uint64_t a[3], const uint64_t b[3])
{
    for (unsigned d = 0; d < 3; d++)
        if ((a[d] - range->offset[d]) / range->local_size[d] !=
            (b[d] - range->offset[d]) / range->local_size[d])
            return false;
    return true;
}

static size_t linear_local_id(const struct jet_range *range, const uint64_t id[3])
{
    size_t linear = 0;
    for (unsigned d = 3; d-- > 0;) {
        size_t own = (id[d] - range->offset[d]) % range->local_size[d];
        size_t group_start = id[d] - range->offset[d] - own;
        linear = linear * jet_min(range->local_size[d], range->global_size[d] - group_start) + own;
    }
    return linear;
}

static bool are_ordered(const struct jet_checked_run *run, const struct party *a, const struct party *b)
{
    const struct jet_range *range = &run->launch->range;
    size_t party_size = run->code->table->party_size;
    return share_group(range, a->id, b->id) &&
           (a->epoch != b->epoch || a->epoch == JET_LAST_GLOBAL_EPOCH ||
            linear_local_id(range, a->id) / party_size == linear_local_id(range, b->id) / party_size);
}

static uint32_t place_of(const struct party *party)
{
    return party->site / JET_ACTION_COUNT;
}

static void report_race(const struct jet_checked_run *run, const struct party *own, const struct party *other,
                        uint32_t argument, size_t offset)
{
    struct jet_report report =
        jet_begin_report(run, JET_CHECK_GLOBAL_RACES, place_of(own), "race on global memory");
    jet_report_work_item(&report, own->id);
    jet_bytes_printf(&report.text, "%s at offset %zu of ", jet_verb_for(own->site), offset);
    jet_report_span(&report, &run->arguments[argument]);
    jet_report_note(&report, place_of(other),
                    share_group(&run->launch->range, own->id, other->id)
                        ? "no barrier with CLK_GLOBAL_MEM_FENCE parts it from this access"
                        : "nothing orders it with this access in another group");
    jet_report_work_item(&report, other->id);
    jet_bytes_printf(&report.text, "%s the same memory\n", jet_verb_for(other->site));
    jet_deliver_report(&report);
}

static bool is_current(const struct jet_checked_run *run, uint32_t tag)
{
    return tag - (uint32_t)run->call->first_tag < run->call->tag_count;
}

static void judge(struct jet_checked_run *run, const struct party *own, uint32_t tag, uint32_t note,
                  uint32_t argument, size_t offset)
{
    const struct jet_check_table *table = run->code->table;
    struct party other = {.site = note % (1 << JET_NOTE_EPOCH_SHIFT), .epoch = note >> JET_NOTE_EPOCH_SHIFT};
    if (other.site >= JET_NOTE_NO_SITE)
        other.site |= -JET_ACTION_COUNT;
    /* The division is dear, and a known race may come at each access. */
    if (table->has_epochs || table->party_size > 1) {
        find_id(run, tag, other.id);
        if (are_ordered(run, own, &other))
            return;
    }
    if (jet_note_fault(run, JET_CHECK_GLOBAL_RACES, place_of(own), place_of(&other)) != JET_NEW_FAULT)
        return;
    find_id(run, tag, other.id);
    report_race(run, own, &other, argument, offset);
}

void jet_checked_global(uint32_t site, uint32_t object, int64_t offset, uint64_t length, uint32_t flags,
                        uint64_t x, uint64_t y, uint64_t z)
{
    struct jet_checked_run *run = jet_current_run();
    uint32_t argument = object - JET_FIRST_ARGUMENT_OBJECT;
    const struct jet_reach *reach = &run->call->extents[argument];
    if (!reach->tags[JET_WRITER] || length == 0)
        return;
    struct party own = {{x, y, z}, site, run->code->table->has_epochs ? run->global_epoch : 0};
    uint32_t own_tag = tag_of(run, own.id);
    bool writes = site % JET_ACTION_COUNT == JET_WRITE;
    unsigned first_rival = writes && !(flags & JET_WRITE_DIFFERS) ? JET_FIRST_READER : JET_WRITER;
    unsigned rival_end = writes && reach->tags[JET_FIRST_READER] ? JET_PARTY_COUNT : JET_FIRST_READER;
    unsigned shift = (run->code->table->watches[argument] & JET_GRAIN_MASK) / 2;

    for (size_t grain = (size_t)offset >> shift; grain < (offset + length) >> shift; grain++) {
        for (unsigned party = first_rival; party < rival_end; party++) {
            uint32_t tag = __atomic_load_n(&reach->tags[party][grain], __ATOMIC_ACQUIRE);
            if (is_current(run, tag) && tag != own_tag)
                judge(run, &own, tag, __atomic_load_n(&reach->notes[party][grain], __ATOMIC_RELAXED),
                      argument, grain << shift);
        }
        if (!(flags & JET_LEAVES_TAGS))
            continue;
        uint32_t first_reader =
            writes ? 0 : __atomic_load_n(&reach->tags[JET_FIRST_READER][grain], __ATOMIC_RELAXED);
        enum jet_party party = writes                                                     ? JET_WRITER
                               : is_current(run, first_reader) && first_reader != own_tag ? JET_OTHER_READER
                                                                                          : JET_FIRST_READER;
        uint32_t note = own.epoch << JET_NOTE_EPOCH_SHIFT |
                        (site < JET_NOTE_NO_SITE ? site : JET_NOTE_NO_SITE + site % JET_ACTION_COUNT);
        __atomic_store_n(&reach->notes[party][grain], note, __ATOMIC_RELAXED);
        __atomic_store_n(&reach->tags[party][grain], own_tag, __ATOMIC_RELEASE);
    }
}
