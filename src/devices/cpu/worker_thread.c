#include "devices/cpu/worker_thread.h"

#include "support/stack.h"

bool jet_thread_has_deep_stack(void)
{
    return jet_stack_left() >= JET_DEEP_STACK_SIZE;
}
