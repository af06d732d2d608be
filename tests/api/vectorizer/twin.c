#include "twin.h"

#include "support/arith.h"
#include "support/bytes.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

enum {
    STACK_SIZE = 32 << 10,
};

struct item {
    ucontext_t context;
    size_t place; /* in its group */
    bool done;
};

static struct {
    cl_kernel kernel;
    host_twin on_host;
    bool has_barriers;
    bool has_written;

    struct run run; /* with 1 for every size that was left out */
    uint32_t *out;
    const uint32_t *in;
    uint32_t tile[TILE_WORDS];
    size_t group_id[3];
    struct item *item;
    ucontext_t scheduler;
} twin;

void use_width(int choice)
{
    static const char *const widths[WIDTH_COUNT] = {NULL, "1", "4", "32"};
    if (widths[choice])
        ck_assert_int_eq(setenv("JETCL_WIDTH", widths[choice], true), 0);
    else
        ck_assert_int_eq(setenv("JETCL_TIERS", "mixed", true), 0);
}

uint32_t next_random(void)
{
    static unsigned short state[3] = {1, 2, 3};
    return (uint32_t)jrand48(state);
}

void *random_bytes(size_t size)
{
    uint8_t *bytes = allocate(size);
    for (size_t i = 0; i < size; i++)
        bytes[i] = (uint8_t)(next_random() >> 24);
    return bytes;
}

cl_mem make_fenced_buffer(size_t size, const void *data, bool at_start)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    size_t usable = jet_round_up(size, page);
    char *pages = mmap(NULL, usable + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    ck_assert(pages != MAP_FAILED && mprotect(pages + page, usable, PROT_READ | PROT_WRITE) == 0);
    void *copy = memcpy(pages + page + (at_start ? 0 : usable - size), data, size);
    return CREATE(clCreateBuffer, fixture.context, CL_MEM_USE_HOST_PTR, size, copy);
}

size_t get_global_size(uint dimension)
{
    return twin.run.size[dimension];
}

size_t get_global_offset(uint dimension)
{
    return twin.run.offset[dimension];
}

size_t get_group_id(uint dimension)
{
    return twin.group_id[dimension];
}

size_t get_num_groups(uint dimension)
{
    return jet_divide_up(twin.run.size[dimension], twin.run.group[dimension]);
}

static size_t group_start(uint dimension)
{
    return twin.group_id[dimension] * twin.run.group[dimension];
}

size_t get_local_size(uint dimension)
{
    return jet_min(twin.run.group[dimension], twin.run.size[dimension] - group_start(dimension));
}

size_t get_local_linear_id(void)
{
    return twin.item->place;
}

size_t get_local_id(uint dimension)
{
    size_t place = twin.item->place;
    for (uint d = 0; d < dimension; d++)
        place /= get_local_size(d);
    return place % get_local_size(dimension);
}

size_t get_global_id(uint dimension)
{
    return twin.run.offset[dimension] + group_start(dimension) + get_local_id(dimension);
}

size_t get_global_linear_id(void)
{
    size_t id = 0;
    for (uint d = 3; d-- > 0;)
        id = id * twin.run.size[d] + group_start(d) + get_local_id(d);
    return id;
}

void barrier(int flags)
{
    (void)flags;
    swapcontext(&twin.item->context, &twin.scheduler);
}

static void run_item(void)
{
    twin.on_host(twin.out, twin.in, twin.tile, twin.run.n, twin.run.m);
    twin.item->done = true;
}

static void prepare_context(ucontext_t *context, char *stack)
{
    getcontext(context);
    context->uc_stack = (stack_t){.ss_sp = stack, .ss_size = STACK_SIZE};
    context->uc_link = &twin.scheduler;
    makecontext(context, run_item, 0);
}

static void resume_item(void)
{
    swapcontext(&twin.scheduler, &twin.item->context);
}

static void run_group(struct item *items, char *stacks)
{
    struct item *end = items + get_local_size(0) * get_local_size(1) * get_local_size(2);
    for (twin.item = items; twin.item < end; twin.item++) {
        twin.item->place = (size_t)(twin.item - items);
        twin.item->done = false;
        if (twin.has_barriers)
            prepare_context(&twin.item->context, stacks + twin.item->place * STACK_SIZE);
        else
            run_item();
    }
    for (bool waiting = true; waiting;) {
        waiting = false;
        for (twin.item = items; twin.item < end; twin.item++) {
            if (!twin.item->done)
                resume_item();
            waiting |= !twin.item->done;
        }
    }
}

static void run_on_host(const struct run *run, uint32_t *out, const uint32_t *in)
{
    twin.run = *run;
    twin.out = out;
    twin.in = in;
    for (int d = 0; d < 3; d++) {
        twin.run.size[d] = jet_max(run->size[d], 1);
        twin.run.group[d] = jet_max(run->group[d], 1);
    }
    size_t count = twin.run.group[0] * twin.run.group[1] * twin.run.group[2];
    struct item *items = allocate(count * sizeof *items);
    char *stacks = allocate(twin.has_barriers ? count * STACK_SIZE : 1);
    size_t *id = twin.group_id;
    for (id[2] = 0; id[2] < get_num_groups(2); id[2]++)
        for (id[1] = 0; id[1] < get_num_groups(1); id[1]++)
            for (id[0] = 0; id[0] < get_num_groups(0); id[0]++)
                run_group(items, stacks);
    free(stacks);
    free(items);
}

static void expect_words(cl_mem buffer, const uint32_t *expected, const struct run *run)
{
    uint32_t *found = allocate(run->words * sizeof *found);
    read_buffer(buffer, run->words * sizeof *found, found);
    for (size_t i = 0; i < run->words; i++)
        if (found[i] != expected[i])
            ck_abort_msg(
                "out[%zu] is %#x, not %#x, with size %zu x %zu, group %zu x %zu, offset %zu, n %d, m %d", i,
                found[i], expected[i], run->size[0], run->size[1], run->group[0], run->group[1],
                run->offset[0], run->n, run->m);
    free(found);
}

void compare_twins(const struct run *run)
{
    size_t size = run->words * sizeof(uint32_t);
    uint32_t *input = random_bytes(size);
    uint32_t *before = random_bytes(size);
    uint32_t *expected = memcpy(allocate(size), before, size);
    run_on_host(run, expected, run->overlap ? expected : input);
    twin.has_written |= memcmp(expected, before, size) != 0;

    for (int at_start = 0; at_start < 2; at_start++) {
        cl_mem out = make_fenced_buffer(size, before, at_start);
        cl_mem in = run->overlap ? CREATE(clCreateSubBuffer, out, 0, CL_BUFFER_CREATE_TYPE_REGION,
                                          &(cl_buffer_region){.size = size})
                                 : make_fenced_buffer(size, input, at_start);
        if (twin.has_barriers)
            SET_ARGS(twin.kernel, ARG(out), ARG(in), ARG(run->n), ARG(run->m), LOCAL(sizeof twin.tile));
        else
            SET_ARGS(twin.kernel, ARG(out), ARG(in), ARG(run->n), ARG(run->m));
        launch_nd(twin.kernel, 1 + (run->size[1] > 0) + (run->size[2] > 0), run->offset, run->size,
                  run->group[0] ? run->group : NULL);
        expect_words(out, expected, run);
    }
    free(expected);
    free(before);
    free(input);
}

void test_twins(const char *body, host_twin on_host, void (*runs)(void))
{
    twin.on_host = on_host;
    twin.has_barriers = strstr(body, "barrier(") != NULL;
    struct jet_bytes source = {0};
    jet_bytes_printf(&source, "kernel void twin(global uint *out, global const uint *in, int n, int m%s) %s",
                     twin.has_barriers ? ", local uint *tile" : "", body);
    twin.kernel = build_kernel(jet_bytes_text(&source), "-cl-std=CL3.0");
    jet_bytes_free(&source);
    runs();
    ck_assert_msg(twin.has_written, "no run of the twin changed its output");
}
