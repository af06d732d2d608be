/* Pipes. Only kernels can use their packets. */
#include "abi/pipe.h"
#include "api/api.h"
#include "api/info.h"
#include "api/memory_flags.h"

static const cl_mem_flags pipe_flags = CL_MEM_READ_WRITE | CL_MEM_HOST_NO_ACCESS;

static cl_int check_pipe(cl_context context, cl_mem_flags flags, cl_uint packet_size, cl_uint max_packets,
                         const cl_pipe_properties *properties)
{
    if (!jet_object_is(context, JET_CONTEXT))
        return CL_INVALID_CONTEXT;
    if (flags & ~pipe_flags)
        return jet_refuse(context, CL_INVALID_VALUE,
                          "a pipe takes only CL_MEM_READ_WRITE and CL_MEM_HOST_NO_ACCESS, not the flags %#lx",
                          flags);
    if (properties && properties[0])
        return jet_refuse(context, CL_INVALID_VALUE, "a pipe has no properties");
    if (packet_size == 0 || packet_size > JET_MAX_PACKET_SIZE)
        return jet_refuse(context, CL_INVALID_PIPE_SIZE, "the size of a packet is %u, not 1 to %d",
                          packet_size, JET_MAX_PACKET_SIZE);
    if (max_packets == 0)
        return jet_refuse(context, CL_INVALID_PIPE_SIZE, "the pipe would hold no packet");
    if (max_packets > JET_MAX_PIPE_PACKETS ||
        (size_t)packet_size * max_packets > jet_max_allocation_size(context))
        return jet_refuse(context, CL_MEM_OBJECT_ALLOCATION_FAILURE,
                          "%u packets of %u bytes are too many for a pipe", max_packets, packet_size);
    return CL_SUCCESS;
}

cl_mem jet_api_create_pipe(cl_context context, cl_mem_flags flags, cl_uint packet_size, cl_uint max_packets,
                           const cl_pipe_properties *properties, cl_int *errcode_ret)
{
    cl_int error = check_pipe(context, flags, packet_size, max_packets, properties);
    if (error != CL_SUCCESS)
        return jet_failure(error, errcode_ret);

    size_t places = jet_power_of_two_above(max_packets);
    struct jet_memory_plan plan = {.object_size = sizeof(struct _cl_mem),
                                   .type = CL_MEM_OBJECT_PIPE,
                                   .flags = flags ?: pipe_flags,
                                   .size = sizeof(struct jet_pipe) + places * packet_size};
    cl_mem pipe = NULL;
    error = jet_memory_create(context, &plan, &pipe);
    if (error != CL_SUCCESS)
        return jet_failure(error, errcode_ret);
    jet_memory_keep_properties(pipe, (const cl_mem_properties *)properties);
    *(struct jet_pipe *)pipe->data =
        (struct jet_pipe){.packet_size = packet_size,
                          .max_packets = max_packets,
                          .ring_mask = (cl_uint)places - 1,
                          .writers.window = JET_PIPE_WINDOW(max_packets, max_packets)};
    return jet_result(pipe, CL_SUCCESS, errcode_ret);
}

cl_int jet_api_get_pipe_info(cl_mem pipe, cl_pipe_info param, size_t size, void *value, size_t *size_ret)
{
    static const struct jet_info_field fields[] = {
        JET_INFO_VALUE(CL_PIPE_PACKET_SIZE, struct jet_pipe, packet_size),
        JET_INFO_VALUE(CL_PIPE_MAX_PACKETS, struct jet_pipe, max_packets),
    };
    if (!jet_object_is(pipe, JET_MEMORY))
        return CL_INVALID_MEM_OBJECT;
    if (pipe->type != CL_MEM_OBJECT_PIPE)
        return jet_refuse(pipe->context, CL_INVALID_MEM_OBJECT, "the memory object is not a pipe");

    struct jet_info_reply reply = {pipe->context, size, value, size_ret};
    if (param == CL_PIPE_PROPERTIES)
        return jet_reply_bytes(&reply, pipe->properties, pipe->properties_size);
    return jet_info_lookup(&reply, param, pipe->data, fields, JET_COUNT(fields));
}
