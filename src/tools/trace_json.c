/* Slices and arrows are written without printf, which alone would cost a command more than a microsecond. */
#include "tools/trace_json.h"

#include "support/text.h"

#include <endian.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* Above all thread ids, which number the threads' tracks. */
    FIRST_LANE_TRACK = 1 << 23,
    /* Enough for an event without its name and `members`. */
    EVENT_ROOM = 576,
};

static void add_name(struct jet_timeline *timeline, const char *what, uint32_t track, const char *name)
{
    jet_bytes_printf(&timeline->json,
                     ",\n{\"ph\":\"M\",\"name\":\"%s\",\"pid\":%u,\"tid\":%u,\"args\":{\"name\":", what,
                     timeline->process, track);
    jet_append_json_string(&timeline->json, name);
    jet_bytes_append(&timeline->json, "}}", 2);
}

void jet_timeline_init(struct jet_timeline *timeline, uint32_t process, const char *process_name)
{
    timeline->process = process;
    add_name(timeline, "process_name", process, process_name);
}

void jet_timeline_name_track(struct jet_timeline *timeline, uint32_t track, const char *name)
{
    add_name(timeline, "thread_name", track, name);
}

/* NULL without memory. */
static struct jet_lane *add_lane(struct jet_timeline *timeline, struct jet_lanes *set, enum jet_row_kind kind,
                                 uint64_t queue_id)
{
    struct jet_lane *lanes = reallocarray(set->lanes, set->count + 1, sizeof *lanes);
    if (!lanes) {
        timeline->json.out_of_memory = true;
        return NULL;
    }
    set->lanes = lanes;
    struct jet_lane *lane = &lanes[set->count++];
    lane->track = FIRST_LANE_TRACK + timeline->track_count++;

    char name[64];
    int length = kind == JET_ROW_COMPILES ? snprintf(name, sizeof name, "compiles")
                                          : snprintf(name, sizeof name, "queue %" PRIu64 "%s", queue_id,
                                                     kind == JET_ROW_GRAPHS ? " graphs" : "");
    if (set->count > 1)
        snprintf(name + length, sizeof name - length, " (%u)", set->count);
    jet_timeline_name_track(timeline, lane->track, name);
    return lane;
}

struct jet_slice jet_timeline_place(struct jet_timeline *timeline, enum jet_row_kind kind, uint64_t queue_id,
                                    uint64_t start, uint64_t end)
{
    uint64_t row = queue_id * JET_ROW_KIND_COUNT + kind;
    struct jet_lanes *set = &timeline->rows[row % JET_LANE_SETS];
    if (set->row != row) {
        set->row = row;
        set->count = 0;
    }
    uint32_t index = 0;
    while (index < set->count && set->lanes[index].busy_until > start)
        index++;
    struct jet_lane *lane = index < set->count ? &set->lanes[index] : add_lane(timeline, set, kind, queue_id);
    if (!lane)
        return (struct jet_slice){0};

    /* An arrow needs a slice of some length to hold on to. */
    lane->busy_until = end > start ? end : start + 1;
    return (struct jet_slice){start, lane->busy_until, lane->track};
}

/* Each of these returns the end of what it wrote, and may scribble beyond that. */

#define PUT(at, literal) ((char *)mempcpy(at, literal, sizeof(literal) - 1))

/* The last `count` of four digits. */
static inline char *put_digits(char *at, uint32_t value, unsigned count)
{
    uint32_t pairs = value / 100 | value % 100 << 16;
    uint32_t tens = (pairs * 103 >> 10) & 0x000f000f;
    uint32_t digits = tens | (pairs - tens * 10) << 8; /* the first is in the lowest byte */
    uint32_t text = htole32((digits + 0x30303030) >> (32 - 8 * count));
    memcpy(at, &text, sizeof text);
    return at + count;
}

static inline char *put_small_number(char *at, uint32_t value)
{
    return put_digits(at, value, 1 + (value >= 10) + (value >= 100) + (value >= 1000));
}

static char *put_number(char *at, uint64_t value)
{
    if (value < 10000)
        return put_small_number(at, value);
    uint64_t high = value / 10000;
    return put_digits(high < 10000 ? put_small_number(at, high) : put_number(at, high), value % 10000, 4);
}

static char *put_microseconds(char *at, uint64_t nanoseconds)
{
    return put_digits(PUT(put_number(at, nanoseconds / 1000), "."), nanoseconds % 1000, 3);
}

static char *put_process_and_time(char *at, struct jet_timeline *timeline, uint64_t time)
{
    const uint64_t second = 1000000000;
    struct jet_short_text *common = &timeline->place;
    if (time / second != timeline->second || time < second) {
        char *start = at;
        at = PUT(put_number(PUT(at, ",\"pid\":"), timeline->process), ",\"ts\":");
        if (time < second)
            return put_microseconds(at, time);
        timeline->second = time / second;
        common->size = put_number(at, timeline->second) - start;
        memcpy(common->text, start, common->size);
        at = start;
    }
    memcpy(at, common, sizeof *common);
    uint32_t rest = time % second;
    at = put_digits(put_digits(at + common->size, rest / 1000000, 3), rest / 1000 % 1000, 3);
    return put_digits(PUT(at, "."), rest % 1000, 3);
}

static char *put_place(char *at, struct jet_timeline *timeline, const struct jet_slice *slice)
{
    return put_number(PUT(put_process_and_time(at, timeline, slice->start), ",\"tid\":"), slice->track);
}

/* Gives back the room that was not used. */
static void end_at(struct jet_timeline *timeline, char *end)
{
    *end = '\0';
    timeline->json.size = end - timeline->json.data;
}

static char *put_sizes(char *at, const size_t *sizes, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        at = PUT(put_number(at, sizes[i]), ",");
    return PUT(at - 1, "],");
}

#define PUT_ARGUMENT(at, label, key)                                                                         \
    ((label)->key ? PUT(put_number(PUT(at, "\"" #key "\":"), (label)->key), ",") : (at))

void jet_timeline_add_slice(struct jet_timeline *timeline, const struct jet_slice *slice,
                            const struct jet_slice_label *label)
{
    size_t members_size = label->members ? strlen(label->members) : 0;
    char *at = jet_bytes_extend(&timeline->json, EVENT_ROOM + label->name_size + members_size);
    if (!at)
        return;
    at = mempcpy(PUT(at, ",\n{\"ph\":\"X\",\"name\":"), label->name, label->name_size);
    at = put_place(at, timeline, slice);
    at = put_microseconds(PUT(at, ",\"dur\":"), slice->end - slice->start);
    at = PUT(at, ",\"args\":{");
    at = PUT_ARGUMENT(at, label, command);
    at = PUT_ARGUMENT(at, label, count);
    at = PUT_ARGUMENT(at, label, waited_ns);
    at = PUT_ARGUMENT(at, label, width);
    at = PUT_ARGUMENT(at, label, quick);
    if (label->dimensions > 0) {
        at = put_sizes(PUT(at, "\"global_size\":["), label->global_size, label->dimensions);
        at = put_sizes(PUT(at, "\"local_size\":["), label->local_size, label->dimensions);
    }
    at = PUT_ARGUMENT(at, label, bytes);
    at = PUT_ARGUMENT(at, label, graph);
    at = PUT_ARGUMENT(at, label, node);
    if (members_size > 0)
        at = mempcpy(at, label->members, members_size);
    at -= at[-1] == ',';
    end_at(timeline, PUT(at, "}}"));
}

static char *put_arrow_end(char *at, struct jet_timeline *timeline, const struct jet_slice *slice)
{
    /* The process makes the id unique in the file. It stays exact as a double. */
    at = put_number(PUT(at, ",\"name\":\"wait\",\"cat\":\"cl\",\"id\":"), timeline->process);
    at = put_digits(put_digits(at, timeline->arrow_count / 10000 % 10000, 4), timeline->arrow_count % 10000,
                    4);
    return PUT(put_place(at, timeline, slice), "}");
}

void jet_timeline_add_arrow(struct jet_timeline *timeline, const struct jet_slice *from,
                            const struct jet_slice *to)
{
    char *at = jet_bytes_extend(&timeline->json, 2 * EVENT_ROOM);
    if (!at)
        return;
    timeline->arrow_count++;
    at = put_arrow_end(PUT(at, ",\n{\"ph\":\"s\""), timeline, from);
    end_at(timeline, put_arrow_end(PUT(at, ",\n{\"ph\":\"f\",\"bp\":\"e\""), timeline, to));
}
