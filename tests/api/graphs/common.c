#include "common.h"

cl_command_buffer_khr make_command_buffer(cl_command_queue queue, cl_command_buffer_flags_khr flags)
{
    return CREATE(KHR(clCreateCommandBuffer), 1, &queue,
                  flags ? PROPERTIES(CL_COMMAND_BUFFER_FLAGS_KHR, flags) : NULL);
}

cl_command_buffer_state_khr state_of(cl_command_buffer_khr buffer)
{
    return QUERY(cl_command_buffer_state_khr, KHR(clGetCommandBufferInfo), buffer,
                 CL_COMMAND_BUFFER_STATE_KHR);
}

void finalize(cl_command_buffer_khr buffer)
{
    EXPECT_OK(KHR(clFinalizeCommandBuffer)(buffer));
}

cl_event submit(cl_command_buffer_khr buffer, cl_command_queue queue, cl_event gate)
{
    cl_event event = NULL;
    EXPECT_OK(KHR(clEnqueueCommandBuffer)(queue != NULL, queue ? &queue : NULL, buffer, gate != NULL,
                                          gate ? &gate : NULL, &event));
    return event;
}

void expect_completion(cl_event event)
{
    EXPECT_OK(clWaitForEvents(1, &event));
    EXPECT_OK(clReleaseEvent(event));
}

void replay(cl_command_buffer_khr buffer)
{
    expect_completion(submit(buffer, NULL, NULL));
}

cl_kernel build_append(void)
{
    return build_kernel(SOURCE(kernel void append(global int *x, int digit) {
                            x[get_global_id(0)] = x[get_global_id(0)] * 10 + digit;
                        }),
                        "-cl-std=CL3.0");
}

cl_mutable_command_khr record_launch(cl_command_buffer_khr buffer, cl_kernel kernel, size_t size)
{
    cl_mutable_command_khr command = NULL;
    EXPECT_OK(RECORD(NDRangeKernel, buffer, kernel, 1, NULL, &size, NULL, 0, NULL, NULL, &command));
    return command;
}
