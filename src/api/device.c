/* Sub-devices and timers. */
#include "core/device.h"
#include "api/api.h"
#include "support/clock.h"

#include <stdlib.h>
#include <string.h>

/* A list of partition properties, read. */
struct partition_request {
    struct jet_partition plan;
    cl_uint *sizes;        /* room for one per compute unit */
    size_t property_count; /* with the closing 0 */
};

static cl_int read_equal_parts(cl_device_id device, cl_device_partition_property size,
                               struct partition_request *request)
{
    if (size <= 0)
        return CL_INVALID_VALUE;
    if (size > device->info.compute_units)
        return CL_INVALID_DEVICE_PARTITION_COUNT;
    if (size == device->info.compute_units)
        return CL_DEVICE_PARTITION_FAILED;
    while (request->plan.part_count < device->info.compute_units / size)
        request->sizes[request->plan.part_count++] = size;
    return CL_SUCCESS;
}

static cl_int read_counts(cl_device_id device, const cl_device_partition_property *counts,
                          struct partition_request *request)
{
    cl_uint left = device->info.compute_units;
    for (; *counts != CL_DEVICE_PARTITION_BY_COUNTS_LIST_END; counts++) {
        if (*counts < 0 || *counts > left)
            return CL_INVALID_DEVICE_PARTITION_COUNT;
        left -= *counts;
        request->sizes[request->plan.part_count++] = *counts;
    }
    request->property_count += request->plan.part_count;
    return request->plan.part_count > 0 ? CL_SUCCESS : CL_INVALID_DEVICE_PARTITION_COUNT;
}

static cl_int read_domain(cl_device_id device, cl_device_affinity_domain domain,
                          struct partition_request *request)
{
    cl_device_affinity_domain supported = device->ops->affinity_domains(device);
    /* The bits go from the widest domain to the narrowest. */
    if (domain == CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE)
        domain = supported & -supported;
    request->plan.domain = domain;
    return jet_is_power_of_two(domain) && (domain & supported) ? CL_SUCCESS : CL_INVALID_VALUE;
}

static cl_int read_partition(cl_device_id device, const cl_device_partition_property *properties,
                             struct partition_request *request)
{
    request->property_count = 3;
    switch (properties[0]) {
    case CL_DEVICE_PARTITION_EQUALLY:
        return read_equal_parts(device, properties[1], request);
    case CL_DEVICE_PARTITION_BY_COUNTS:
        return read_counts(device, properties + 1, request);
    case CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN:
        return read_domain(device, properties[1], request);
    default:
        return CL_INVALID_VALUE;
    }
}

static cl_int record_partition_type(cl_device_id part, const cl_device_partition_property *properties,
                                    const struct partition_request *request)
{
    part->partition_type = calloc(request->property_count, sizeof *properties);
    if (!part->partition_type)
        return CL_OUT_OF_HOST_MEMORY;
    part->partition_type_size = request->property_count * sizeof *properties;
    memcpy(part->partition_type, properties, part->partition_type_size - sizeof *properties);
    if (request->plan.domain)
        part->partition_type[1] = (cl_device_partition_property)request->plan.domain;
    return CL_SUCCESS;
}

cl_int jet_api_create_sub_devices(cl_device_id device, const cl_device_partition_property *properties,
                                  cl_uint capacity, cl_device_id *devices, cl_uint *count_ret)
{
    if (!jet_object_is(device, JET_DEVICE))
        return CL_INVALID_DEVICE;
    if (!properties || device->info.compute_units == 1)
        return CL_INVALID_VALUE;

    cl_uint *sizes = calloc(device->info.compute_units, sizeof *sizes);
    cl_device_id *parts = (cl_device_id *)calloc(device->info.compute_units, sizeof *parts);
    struct partition_request request = {.plan.part_sizes = sizes, .sizes = sizes};
    cl_uint count = 0;
    cl_int error = sizes && parts ? read_partition(device, properties, &request) : CL_OUT_OF_HOST_MEMORY;
    if (error == CL_SUCCESS)
        error = device->ops->partition(device, &request.plan, parts, &count);
    if (error == CL_SUCCESS && devices && capacity < count)
        error = CL_INVALID_VALUE;
    for (cl_uint i = 0; i < count && error == CL_SUCCESS; i++)
        error = record_partition_type(parts[i], properties, &request);

    for (cl_uint i = 0; i < count; i++) {
        if (error == CL_SUCCESS && devices)
            devices[i] = jet_hand_over(parts[i]);
        else
            jet_device_release(parts[i]);
    }
    if (error == CL_SUCCESS && count_ret)
        *count_ret = count;
    free((void *)parts);
    free(sizes);
    return error;
}

cl_int jet_api_retain_device(cl_device_id device)
{
    if (!jet_object_is(device, JET_DEVICE))
        return CL_INVALID_DEVICE;
    jet_device_retain(device);
    return CL_SUCCESS;
}

cl_int jet_api_release_device(cl_device_id device)
{
    if (!jet_object_is(device, JET_DEVICE))
        return CL_INVALID_DEVICE;
    jet_device_release(device);
    return CL_SUCCESS;
}

cl_int jet_api_get_host_timer(cl_device_id device, cl_ulong *host_time)
{
    if (!jet_object_is(device, JET_DEVICE))
        return CL_INVALID_DEVICE;
    if (!host_time)
        return CL_INVALID_VALUE;
    *host_time = jet_clock_ns();
    return CL_SUCCESS;
}

cl_int jet_api_get_device_and_host_timer(cl_device_id device, cl_ulong *device_time, cl_ulong *host_time)
{
    cl_int error = jet_api_get_host_timer(device, device_time ? host_time : NULL);
    if (error == CL_SUCCESS)
        *device_time = *host_time;
    return error;
}
