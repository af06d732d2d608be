#include "formats/order.h"

#include "support/arith.h"

#include <stddef.h>

#define MEMBER(name) {offsetof(struct jet_emit_order, name), sizeof((struct jet_emit_order){0}.name)},
#define FACT(type, name, extent, usual, general) MEMBER(facts.name)

/* All that comes before the facts, whose padding is left out. */
static const struct {
    size_t offset;
    size_t size;
} members[] = {{0, offsetof(struct jet_emit_order, plan) + sizeof(struct jet_plan)}, JET_LAUNCH_FACTS(FACT)};

void jet_write_order(struct jet_bytes *bytes, const struct jet_emit_order *order)
{
    for (size_t i = 0; i < JET_COUNT(members); i++)
        jet_bytes_append(bytes, (const char *)order + members[i].offset, members[i].size);
}

bool jet_read_order(struct jet_blob bytes, struct jet_emit_order *order)
{
    size_t read = 0;
    for (size_t i = 0; i < JET_COUNT(members); read += members[i++].size)
        if (read + members[i].size <= bytes.size)
            memcpy((char *)order + members[i].offset, bytes.data + read, members[i].size);
    order->cpu[sizeof order->cpu - 1] = '\0';
    return read == bytes.size;
}
