#include "api/memory_flags.h"

#include "api/api.h"
#include "core/device.h"

static bool has_several(cl_mem_flags flags)
{
    return flags & (flags - 1);
}

static bool contradict(cl_mem_flags flags)
{
    return has_several(flags & JET_KERNEL_ACCESS_FLAGS) || has_several(flags & JET_HOST_ACCESS_FLAGS) ||
           ((flags & CL_MEM_USE_HOST_PTR) && has_several(flags & JET_HOST_POINTER_FLAGS)) ||
           ((flags & CL_MEM_IMMUTABLE_EXT) &&
            (flags & (CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_HOST_WRITE_ONLY)));
}

cl_int jet_check_memory_flags(cl_context context, cl_mem_flags flags)
{
    if (flags & ~(cl_mem_flags)(JET_KERNEL_ACCESS_FLAGS | JET_HOST_ACCESS_FLAGS | JET_HOST_POINTER_FLAGS |
                                CL_MEM_IMMUTABLE_EXT))
        return jet_refuse(context, CL_INVALID_VALUE, "the memory flags %#lx have an unknown bit", flags);
    if (contradict(flags))
        return jet_refuse(context, CL_INVALID_VALUE, "the memory flags %#lx contradict each other", flags);
    return CL_SUCCESS;
}

static cl_int inherit(cl_mem_flags *flags, cl_mem parent)
{
    cl_mem_flags kernel_access = *flags & JET_KERNEL_ACCESS_FLAGS;
    cl_mem_flags host_access = *flags & JET_HOST_ACCESS_FLAGS;
    cl_mem_flags kernel_limit = parent->flags & (CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY);
    cl_mem_flags host_limit = parent->flags & JET_HOST_ACCESS_FLAGS;
    if (*flags & JET_HOST_POINTER_FLAGS)
        return jet_refuse(parent->context, CL_INVALID_VALUE,
                          "an object that uses another's memory takes no CL_MEM_*_HOST_PTR flag");
    if ((kernel_access && kernel_limit && kernel_access != kernel_limit) ||
        (host_access && host_limit && host_access != host_limit && host_access != CL_MEM_HOST_NO_ACCESS))
        return jet_refuse(parent->context, CL_INVALID_VALUE,
                          "the flags %#lx allow more than the parent's %#lx", *flags, parent->flags);

    *flags |= parent->flags & (JET_HOST_POINTER_FLAGS | CL_MEM_IMMUTABLE_EXT);
    if (!kernel_access)
        *flags |= *flags & CL_MEM_IMMUTABLE_EXT ? kernel_limit : parent->flags & JET_KERNEL_ACCESS_FLAGS;
    if (!host_access)
        *flags |= host_limit;
    return jet_check_memory_flags(parent->context, *flags);
}

cl_int jet_settle_memory_flags(cl_context context, cl_mem_flags *flags, const void *host_pointer,
                               cl_mem parent)
{
    cl_int error = jet_check_memory_flags(context, *flags);
    if (error != CL_SUCCESS)
        return error;
    bool needs_pointer = !parent && (*flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR));
    if (parent && (error = inherit(flags, parent)) != CL_SUCCESS)
        return error;
    if ((*flags & CL_MEM_IMMUTABLE_EXT) && !parent && !needs_pointer)
        return jet_refuse(context, CL_INVALID_VALUE,
                          "an immutable object needs CL_MEM_USE_HOST_PTR or CL_MEM_COPY_HOST_PTR");
    if (needs_pointer != (host_pointer != NULL))
        return jet_refuse(
            context, CL_INVALID_HOST_PTR,
            "a host pointer goes with CL_MEM_USE_HOST_PTR or CL_MEM_COPY_HOST_PTR, and only with them");
    return CL_SUCCESS;
}

cl_int jet_read_sole_property(cl_context context, const cl_properties *properties, cl_properties name,
                              cl_properties *value)
{
    *value = 0;
    for (size_t i = 0; properties && properties[i] != 0; i += 2) {
        if (properties[i] != name || i > 0)
            return jet_refuse(context, CL_INVALID_PROPERTY,
                              "the property %#lx is unknown here, or comes twice", properties[i]);
        *value = properties[i + 1];
    }
    return CL_SUCCESS;
}

size_t jet_max_allocation_size(cl_context context)
{
    size_t largest = 0;
    for (cl_uint i = 0; i < context->device_count; i++)
        largest = jet_max(largest, context->devices[i]->info.max_allocation_size);
    return largest;
}
