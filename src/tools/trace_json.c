/* Slices and arrows are written without printf, which alone would cost a command more than a microsecond. */
#include "tools/trace_json.h"

#include "tools/text.h"

#include <endian.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* Above all thread ids, which number the threads' tracks. */
    FIRST_LANE_TRACK = 1 << 23,
    /* Enough for an event without its name and arguments, and for an argument. */
    EVENT_ROOM = 192,
    ARGUMENT_ROOM = 48,
};

static void add_name(struct jet_timeline *timeline, const char *what, uint32_t track, const char *name)
{
    jet_bytes_printf(&timeline->json,
                     ",\n{\"ph\":\"M\",\"name\":\"%s\",\"pid\":%u,\"tid\":%u,\"args\":{\"name\":", what,
                     timeline->process, track);
    jet_append_json_string(&timeline->json, name);
    jet_bytes_append(&timeline->json, "}}", 2);
}

void jet_timeline_name_process(struct jet_timeline *timeline, const char *name)
{
    add_name(timeline, "process_name", timeline->process, name);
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

/* Each of these returns the end of what it wrote. */

#define PUT(at, literal) ((char *)mempcpy(at, literal, sizeof(literal) - 1))

/* The last four decimal digits, the first of them in the lowest byte. */
static uint32_t four_digits(uint32_t value)
{
    uint32_t pairs = value / 100 | value % 100 << 16;
    uint32_t tens = (pairs * 103 >> 10) & 0x000f000f;
    return tens | (pairs - tens * 10) << 8;
}

/* Writes four bytes, of which it keeps the last `count` digits. */
static char *put_digits(char *at, uint32_t value, unsigned count)
{
    uint32_t text = htole32((four_digits(value) + 0x30303030) >> (32 - 8 * count));
    memcpy(at, &text, sizeof text);
    return at + count;
}

static char *put_number(char *at, uint64_t value)
{
    if (value >= 10000)
        return put_digits(put_number(at, value / 10000), value % 10000, 4);
    return put_digits(at, value, 1 + (value >= 10) + (value >= 100) + (value >= 1000));
}

static char *put_microseconds(char *at, uint64_t nanoseconds)
{
    at = put_number(at, nanoseconds / 1000);
    *at++ = '.';
    return put_digits(at, nanoseconds % 1000, 3);
}

static char *put_place(char *at, const struct jet_timeline *timeline, struct jet_slice slice)
{
    at = put_number(PUT(at, ",\"pid\":"), timeline->process);
    at = put_number(PUT(at, ",\"tid\":"), slice.track);
    return put_microseconds(PUT(at, ",\"ts\":"), slice.start);
}

/* Gives back the room that was not used. */
static void end_at(struct jet_timeline *timeline, char *end)
{
    *end = '\0';
    timeline->json.size = end - timeline->json.data;
}

void jet_timeline_add_slice(struct jet_timeline *timeline, struct jet_slice slice, const char *name,
                            const struct jet_slice_argument *arguments, size_t argument_count,
                            const char *members)
{
    size_t name_size = strlen(name), members_size = strlen(members);
    char *at = jet_bytes_extend(&timeline->json,
                                EVENT_ROOM + name_size + argument_count * ARGUMENT_ROOM + members_size);
    if (!at)
        return;
    at = mempcpy(PUT(at, ",\n{\"ph\":\"X\",\"name\":"), name, name_size);
    at = put_place(at, timeline, slice);
    at = put_microseconds(PUT(at, ",\"dur\":"), slice.end - slice.start);
    at = PUT(at, ",\"args\":{");
    for (size_t i = 0; i < argument_count; i++) {
        if (arguments[i].value == 0)
            continue;
        at = stpcpy(PUT(at, "\""), arguments[i].key);
        at = PUT(put_number(PUT(at, "\":"), arguments[i].value), ",");
    }
    at = mempcpy(at, members, members_size);
    at -= at[-1] == ',';
    end_at(timeline, PUT(at, "}}"));
}

void jet_timeline_add_arrow(struct jet_timeline *timeline, struct jet_slice from, struct jet_slice to)
{
    char *at = jet_bytes_extend(&timeline->json, 2 * EVENT_ROOM);
    if (!at)
        return;
    /* Unique among the file's processes, and exact as a double. */
    uint64_t id = (uint64_t)timeline->process << 31 | (timeline->arrow_count++ & INT32_MAX);
    at = put_number(PUT(at, ",\n{\"ph\":\"s\",\"cat\":\"cl\",\"name\":\"wait\",\"id\":"), id);
    at = put_place(at, timeline, from);
    at = put_number(PUT(at, "},\n{\"ph\":\"f\",\"bp\":\"e\",\"cat\":\"cl\",\"name\":\"wait\",\"id\":"), id);
    at = put_place(at, timeline, to);
    end_at(timeline, PUT(at, "}"));
}
