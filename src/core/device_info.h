/* What a device says of itself. */
#pragma once

#include <CL/cl.h>

struct jet_device_info {
    cl_uint compute_units;
    size_t max_group_size;
    size_t max_group_sizes[3];
    cl_ulong local_memory_size;
    cl_ulong max_allocation_size;
    cl_uint base_address_align_bits;
};
