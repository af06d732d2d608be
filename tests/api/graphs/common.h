/* What the tests of command buffers share. */
#pragma once

#include "harness.h"
#include "support/arith.h"

#include <jetcl/command_buffer.h>

/* An extension function: KHR(clFinalizeCommandBuffer)(buffer). */
#define KHR(name) ((name##KHR_fn)clGetExtensionFunctionAddressForPlatform(fixture.platform, #name "KHR"))
/* Records a command without properties. The other arguments are its own, and then ALONE or WAITING. */
#define RECORD(name, buffer, ...) KHR(clCommand##name)(buffer, NULL, NULL, __VA_ARGS__)
#define ALONE 0, NULL, NULL, NULL
#define WAITING(count, list, sync_point) count, (count) > 0 ? (list) : NULL, sync_point, NULL

#define PROPERTIES(...) ((const cl_properties[]){__VA_ARGS__, 0})

/* The call fails with the code, and the context's callback hears a reason that contains the text. */
#define EXPECT_REFUSAL(code, text, call)                                                                     \
    do {                                                                                                     \
        EXPECT_ERROR(code, call);                                                                            \
        EXPECT_CONTAINS(take_messages(), text);                                                              \
    } while (0)

cl_command_buffer_khr make_command_buffer(cl_command_queue queue, cl_command_buffer_flags_khr flags);
cl_command_buffer_state_khr state_of(cl_command_buffer_khr buffer);
void finalize(cl_command_buffer_khr buffer);
/* `queue` and `gate`, an event to wait for, may be NULL. */
cl_event submit(cl_command_buffer_khr buffer, cl_command_queue queue, cl_event gate);
void expect_completion(cl_event event);
/* Submits the buffer to its own queue, and expects it to complete. */
void replay(cl_command_buffer_khr buffer);

/* The kernel `append(global int *x, int digit)`, which makes each x[id] into x[id] * 10 + digit. */
cl_kernel build_append(void);
/* Records the kernel with the arguments that it has, over `size` work-items. */
cl_mutable_command_khr record_launch(cl_command_buffer_khr buffer, cl_kernel kernel, size_t size);
