#include "devices/cpu/worker_thread.h"

#include <pthread.h>
#include <stdint.h>

enum {
    DEEP_STACK_SIZE = 2 << 20,
};

bool jet_thread_has_deep_stack(void)
{
    static _Thread_local struct {
        bool known;
        void *lowest;
        size_t size;
    } stack;

    pthread_attr_t attributes;
    if (!stack.known && pthread_getattr_np(pthread_self(), &attributes) == 0) {
        pthread_attr_getstack(&attributes, &stack.lowest, &stack.size);
        pthread_attr_destroy(&attributes);
    }
    stack.known = true;
    /* On a coroutine's stack, this falls outside the thread's. */
    size_t left = (uintptr_t)__builtin_frame_address(0) - (uintptr_t)stack.lowest;
    return left >= DEEP_STACK_SIZE && left <= stack.size;
}
