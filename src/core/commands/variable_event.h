/* A copy between the host and a variable of a program. */
#pragma once

#include "core/program.h"
#include "core/queue.h"

struct jet_variable_transfer {
    cl_program program;
    const char *name;
    size_t offset;
    size_t size;
    void *host;
    bool writes; /* the variable */
};

/* Checks everything but the handles and the pointers. */
cl_int jet_enqueue_variable_transfer(cl_command_queue queue, const struct jet_variable_transfer *transfer,
                                     const struct jet_enqueue *how);
