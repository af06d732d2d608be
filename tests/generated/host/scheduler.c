#include "scheduler.h"

#include <err.h>
#include <setjmp.h>
#include <sys/mman.h>
#include <ucontext.h>

enum {
    STACK_SIZE = 1 << 20,
    MAX_CALL_DEPTH = 8,
};

static struct coroutine {
    struct work_item item;
    jmp_buf resumption;
    bool has_stack;
    bool has_returned;
    /* Where it waits: return addresses, the kernel's first. Unoptimised code is in the source's order. */
    uintptr_t place[MAX_CALL_DEPTH];
    uint64_t offered;
} coroutines[MAX_GROUP_SIZE], *running;

static jmp_buf scheduler;
static struct offer offers[MAX_GROUP_SIZE];
static struct host_kernel current_kernel;
static void *const *current_arguments;

/* Unlike swapcontext, this makes no system call. */
static void switch_to(jmp_buf next, jmp_buf from)
{
    if (!_setjmp(from))
        _longjmp(next, 1);
}

static void serve(void)
{
    for (;;) {
        current_kernel.run(current_arguments);
        running->has_returned = true;
        switch_to(scheduler, running->resumption);
    }
}

static void start_on_new_stack(void)
{
    ucontext_t context;
    getcontext(&context);
    context.uc_stack.ss_size = STACK_SIZE;
    context.uc_stack.ss_sp =
        mmap(NULL, STACK_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (context.uc_stack.ss_sp == MAP_FAILED)
        err(2, "cannot map a stack");
    makecontext(&context, serve, 0);
    running->has_stack = true;
    if (!_setjmp(scheduler))
        setcontext(&context);
}

static void resume(struct coroutine *coroutine)
{
    running = coroutine;
    *current_kernel.current_item = &coroutine->item;
    if (coroutine->has_stack)
        switch_to(coroutine->resumption, scheduler);
    else
        start_on_new_stack();
}

/* A frame starts with the address of its caller's frame and the return address. */
static const struct offer *meet(void *const *frame, uint64_t value)
{
    uintptr_t calls[MAX_CALL_DEPTH];
    unsigned depth = 0;
    for (; frame != running->item.first_frame; frame = frame[0]) {
        if (depth == MAX_CALL_DEPTH)
            errx(2, "a barrier is more than %d calls deep", MAX_CALL_DEPTH);
        calls[depth++] = (uintptr_t)frame[1];
    }
    for (unsigned i = 0; i < MAX_CALL_DEPTH; i++)
        running->place[i] = i < depth ? calls[depth - 1 - i] : 0;
    running->offered = value;
    switch_to(scheduler, running->resumption);
    return offers;
}

static bool waits_before(const struct coroutine *a, const struct coroutine *b)
{
    for (unsigned i = 0; i < MAX_CALL_DEPTH; i++)
        if (a->place[i] != b->place[i])
            return a->place[i] < b->place[i];
    return false;
}

/* Lets those go on that wait at the first place in the source. False if all have returned. */
static bool release_first(unsigned count)
{
    const struct coroutine *first = NULL;
    for (const struct coroutine *c = coroutines; c < coroutines + count; c++)
        if (!c->has_returned && (!first || waits_before(c, first)))
            first = c;
    if (!first)
        return false;
    for (unsigned i = 0; i < count; i++)
        offers[i] = (struct offer){!coroutines[i].has_returned && !waits_before(first, &coroutines[i]),
                                   coroutines[i].offered};
    for (unsigned i = 0; i < count; i++)
        if (offers[i].is_present)
            resume(&coroutines[i]);
    return true;
}

static void run_group(struct work_item item)
{
    for (item.linear_id = 0; item.linear_id < item.group_size; item.linear_id++) {
        size_t rest = item.linear_id;
        for (unsigned d = 0; d < 3; rest /= item.local_size[d++])
            item.local_id[d] = rest % item.local_size[d];
        struct coroutine *coroutine = &coroutines[item.linear_id];
        coroutine->item = item;
        coroutine->has_returned = false;
        resume(coroutine);
    }
    while (release_first(item.group_size))
        continue;
}

void run_work_items(struct host_kernel kernel, void *const *arguments, const struct launch *launch,
                    unsigned sub_group_size)
{
    current_kernel = kernel;
    current_arguments = arguments;
    for (size_t group = 0;; group++) {
        struct work_item item = {.group_size = 1, .sub_group_size = sub_group_size, .meet = meet};
        size_t rest = group;
        for (unsigned d = 0; d < 3; d++) {
            size_t global = launch->global_size[d], local = launch->local_size[d];
            size_t group_count = (global + local - 1) / local;
            item.global_offset[d] = launch->offset[d];
            item.global_size[d] = global;
            item.enqueued_local_size[d] = local;
            item.group_id[d] = rest % group_count;
            item.local_size[d] = jet_min(local, global - item.group_id[d] * local);
            item.group_size *= item.local_size[d];
            rest /= group_count;
        }
        if (rest)
            return;
        run_group(item);
    }
}
