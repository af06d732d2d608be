#include "choices.h"

#include <err.h>

enum {
    DEPTH_BITS = 7,
};

static const struct recipe *current_recipe;
static struct outline *current_outline;
static uint64_t current_stream;

/* SplitMix64. */
uint64_t next_random(uint64_t *stream)
{
    uint64_t bits = *stream += 0x9E3779B97F4A7C15u;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9u;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBu;
    return bits ^ bits >> 31;
}

void start_choices(const struct recipe *recipe, struct outline *outline)
{
    uint64_t seed = recipe->seed;
    current_recipe = recipe;
    current_outline = outline;
    current_stream = next_random(&seed);
    outline->count = 0;
}

bool is_cut(void)
{
    return current_stream == CUT_NODE;
}

struct frame enter_node(enum node_kind kind, unsigned depth)
{
    uint64_t id = is_cut() ? CUT_NODE : (next_random(&current_stream) & ~(uint64_t)DEPTH_BITS) | depth;
    for (unsigned i = 0; i < current_recipe->edit_count; i++)
        if (current_recipe->edits[i].node == id)
            id = current_recipe->edits[i].replacement;
    if (current_outline->count == MAX_NODES)
        errx(2, "a case has more than %d nodes", MAX_NODES);

    struct frame frame = {current_stream, current_outline->count++, id & DEPTH_BITS};
    current_outline->nodes[frame.index] = (struct node){.id = id, .kind = kind};
    current_stream = id;
    return frame;
}

void leave_node(struct frame frame)
{
    current_outline->nodes[frame.index].end = current_outline->count;
    current_stream = frame.outer_stream;
}

unsigned choose(size_t count)
{
    return is_cut() ? 0 : (unsigned)(next_random(&current_stream) % count);
}

int between(int low, int high)
{
    return low + (int)choose((size_t)high - (size_t)low + 1);
}

bool chance(unsigned percent)
{
    return choose(100) >= 100 - percent;
}
