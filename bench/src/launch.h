// How a workload describes a kernel launch: its index space and its arguments.
#ifndef YARDSTICK_LAUNCH_H
#define YARDSTICK_LAUNCH_H

#include <CL/cl.h>

// As a local size: pass NULL and let the runtime choose.
enum {
    ANY_LOCAL = 0
};

typedef struct {
    cl_uint dimensions;
    size_t global[3];
    size_t local[3];
} Grid;

// Global sizes are rounded up to a multiple of the local size.
Grid grid_1d(int size, int local);
Grid grid_2d(int width, int height, int local_x, int local_y);
Grid grid_3d(int width, int height, int depth, int local_x, int local_y, int local_z);

typedef enum {
    ARG_VALUE,
    ARG_STORAGE,
    ARG_LOCAL
} ArgKind;

typedef struct {
    ArgKind kind;
    size_t bytes;
    const void *array; // ARG_STORAGE only
    _Alignas(16) unsigned char value[64];
} Arg;

// The buffer or image for which job_buffer or job_image returned this host array.
Arg arg_mem(const void *array);
Arg arg_local(size_t bytes);
Arg arg_value(const void *value, size_t bytes);
Arg arg_int(cl_int value);
Arg arg_float(cl_float value);
Arg arg_double(cl_double value);

static inline int divide_up(int value, int divisor)
{
    return (value + divisor - 1) / divisor;
}

#endif
