/* A kernel launch. It owns the work-dimension logic, so that no device repeats it. */
#pragma once

#include "core/event.h"
#include "core/kernel.h"

/* An NDRange as the application gives it. `offset` and `local_size` may be NULL. */
struct jet_range_request {
    cl_uint dimensions;
    const size_t *offset;
    const size_t *global_size;
    const size_t *local_size;
};

/* A valid NDRange. Dimensions beyond `dimensions` have offset 0 and size 1. */
struct jet_range {
    cl_uint dimensions;
    size_t offset[3];
    size_t global_size[3];
    size_t local_size[3];
    size_t group_count[3];
    bool uniform; /* the local size divides the global size */
};

/* A device embeds it in a struct of its own, and says what its units are. */
struct jet_kernel_event {
    struct _cl_event base;
    cl_kernel kernel;
    struct jet_device_kernel *device_kernel;
    struct jet_range range;
    size_t local_argument_size;         /* bytes that the local arguments take, with padding */
    uint32_t width;                     /* work-items that run as one, for tools */
    bool is_quick;                      /* it started on code that is not optimised yet, for tools */
    bool follows_pointers;              /* as its kernel did when it was made */
    char *args;                         /* a snapshot of the kernel's argument block */
    cl_mem *memories;                   /* per argument: the retained object, or NULL */
    struct jet_launch_shadows *shadows; /* checked mode's, while threads are still to join it */
    uint64_t default_queue;             /* the id of the queue on the device that was the default, or 0 */
};

/* Checks everything about the launch but the handles, and prepares its code. */
cl_int jet_kernel_event_create(cl_command_queue queue, cl_kernel kernel, cl_command_type type,
                               const struct jet_range_request *request, cl_event *event);
/* The steps of that, for a block. The first takes no reference to the kernel, and gives NULL without memory.
 */
struct jet_kernel_event *jet_kernel_event_allocate(cl_command_queue queue, cl_kernel kernel,
                                                   cl_command_type type);
cl_int jet_set_range(struct jet_kernel_event *launch, const struct jet_range_request *request);
void jet_place_local_argument(struct jet_kernel_event *launch, uint32_t index, size_t size);
/* Checks the range alone, for a launch whose arguments may come later. */
cl_int jet_check_range(cl_command_queue queue, cl_kernel kernel, const struct jet_range_request *request);
/* The local size that a launch of the range would get. Nothing is compiled. */
cl_int jet_suggest_local_size(cl_command_queue queue, cl_kernel kernel,
                              const struct jet_range_request *request, size_t *local_size);
/* A task is a launch of one work-item. */
cl_int jet_task_event_create(cl_command_queue queue, cl_kernel kernel, cl_event *event);

/* NULL for any other command. */
struct jet_kernel_event *jet_as_kernel_event(cl_event event);
