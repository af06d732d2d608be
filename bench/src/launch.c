#include "launch.h"

#include "report.h"

#include <string.h>

static Grid make_grid(cl_uint dimensions, const int *size, const int *local)
{
    Grid grid = {.dimensions = dimensions};
    for (cl_uint d = 0; d < dimensions; d++) {
        int multiple = local[d] == ANY_LOCAL ? 1 : local[d];
        grid.global[d] = (size_t)divide_up(size[d], multiple) * multiple;
        grid.local[d] = (size_t)local[d];
    }
    return grid;
}

Grid grid_1d(int size, int local)
{
    return make_grid(1, &size, &local);
}

Grid grid_2d(int width, int height, int local_x, int local_y)
{
    return make_grid(2, (int[]){width, height}, (int[]){local_x, local_y});
}

Grid grid_3d(int width, int height, int depth, int local_x, int local_y, int local_z)
{
    return make_grid(3, (int[]){width, height, depth}, (int[]){local_x, local_y, local_z});
}

Arg arg_mem(const void *array)
{
    return (Arg){.kind = ARG_STORAGE, .bytes = sizeof(cl_mem), .array = array};
}

Arg arg_local(size_t bytes)
{
    return (Arg){.kind = ARG_LOCAL, .bytes = bytes};
}

Arg arg_value(const void *value, size_t bytes)
{
    Arg arg = {.kind = ARG_VALUE, .bytes = bytes};
    if (bytes > sizeof arg.value)
        fail("an argument of %zu bytes is too large", bytes);
    memcpy(arg.value, value, bytes);
    return arg;
}

Arg arg_int(cl_int value)
{
    return arg_value(&value, sizeof value);
}
Arg arg_float(cl_float value)
{
    return arg_value(&value, sizeof value);
}
Arg arg_double(cl_double value)
{
    return arg_value(&value, sizeof value);
}
