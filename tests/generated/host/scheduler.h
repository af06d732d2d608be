/* Runs the work-items of a launch one after another, each as a coroutine. */
#pragma once

#include "../case.h"
#include "item.h"

struct host_kernel {
    void (*run)(void *const *arguments);
    struct work_item **current_item;
};

void run_work_items(struct host_kernel kernel, void *const *arguments, const struct launch *launch,
                    unsigned sub_group_size);
