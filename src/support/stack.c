#include "support/stack.h"

#include "support/arith.h"
#include "support/futex.h"
#include "support/thread.h"

#include <pthread.h>
#include <stdint.h>
#include <sys/auxv.h>
#include <sys/resource.h>

enum {
    AMPLE_STACK = 192 << 10,
    /* The first thread's stack can be counted on for this much, if it has no lower limit. */
    FIRST_STACK_SIZE = 8 << 20,
};

struct bounds {
    uintptr_t lowest;
    size_t size;
};

/* Zeros on failure. */
static struct bounds find_bounds(uintptr_t frame)
{
    /* For the first thread, the C library would read /proc. The program's name lies at the top of that stack.
     */
    struct rlimit limit;
    uintptr_t top = jet_round_up(getauxval(AT_EXECFN), (size_t)getpagesize());
    if (gettid() == getpid() && getrlimit(RLIMIT_STACK, &limit) == 0) {
        size_t size = jet_min(limit.rlim_cur, FIRST_STACK_SIZE);
        if (top - frame < size)
            return (struct bounds){top - size, size};
    }

    pthread_attr_t attributes;
    void *lowest = NULL;
    size_t size = 0;
    if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
        pthread_attr_getstack(&attributes, &lowest, &size);
        pthread_attr_destroy(&attributes);
    }
    return (struct bounds){(uintptr_t)lowest, size};
}

size_t jet_stack_left(void)
{
    static _Thread_local struct bounds stack;
    uintptr_t frame = (uintptr_t)__builtin_frame_address(0);
    if (stack.size == 0)
        stack = find_bounds(frame);
    return frame - stack.lowest <= stack.size ? frame - stack.lowest : 0;
}

struct call {
    void (*function)(void *);
    void *argument;
    atomic_int is_done;
};

static void *make_call(void *data)
{
    struct call *call = data;
    call->function(call->argument);
    call->is_done = true;
    jet_futex_wake(&call->is_done, 1);
    return NULL;
}

void jet_call_with_stack(void (*function)(void *), void *argument)
{
    struct call call = {.function = function, .argument = argument};
    if (jet_stack_left() >= AMPLE_STACK || !jet_start_thread("jetcl-stack", NULL, make_call, &call)) {
        function(argument);
        return;
    }
    while (!call.is_done)
        jet_futex_wait(&call.is_done, false);
}
