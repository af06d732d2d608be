/*
 * cl_jetcl_tools: notices of what JetCL does, for profilers and tracers. See docs/reference/tools.md.
 *
 * The functions come from clGetExtensionFunctionAddressForPlatform. Each has a type NAME_t and a pointer
 * type NAME_fn.
 */
#ifndef JETCL_TOOLS_H
#define JETCL_TOOLS_H

#include <CL/cl.h>

#ifdef __cplusplus
extern "C" {
#endif

#define cl_jetcl_tools 1
#define CL_JETCL_TOOLS_EXTENSION_NAME "cl_jetcl_tools"
/* 1.1.0, as CL_MAKE_VERSION packs it. */
#define CL_JETCL_TOOLS_EXTENSION_VERSION (1 << 22 | 1 << 12)

/* The kinds of notice, under the type of their records. A set of kinds is their bitwise or. */
typedef cl_bitfield cl_notice_kind_jetcl;

/* cl_command_notice_jetcl */
#define CL_NOTICE_COMMAND_ENQUEUED_JETCL (1 << 0)
#define CL_NOTICE_COMMAND_STARTED_JETCL (1 << 1)
/* A thread has done its share. A command with no such notice ran wholly on the thread that started it. */
#define CL_NOTICE_COMMAND_WORKED_ON_JETCL (1 << 2)
#define CL_NOTICE_COMMAND_ENDED_JETCL (1 << 3)
/* cl_program_notice_jetcl */
#define CL_NOTICE_PROGRAM_BUILT_JETCL (1 << 4)
/* cl_kernel_notice_jetcl */
#define CL_NOTICE_KERNEL_COMPILED_JETCL (1 << 5)
#define CL_NOTICE_KERNEL_FOUND_IN_CACHE_JETCL (1 << 6)
/* cl_graph_notice_jetcl. A graph is a command buffer: it is instantiated by finalizing it. */
#define CL_NOTICE_GRAPH_CREATED_JETCL (1 << 7)
#define CL_NOTICE_GRAPH_INSTANTIATED_JETCL (1 << 8)
#define CL_NOTICE_GRAPH_SUBMITTED_JETCL (1 << 9)
/* cl_node_notice_jetcl. An aggregate node does no work: it is a barrier that joins its predecessors. */
#define CL_NOTICE_NODE_ADDED_JETCL (1 << 10)
#define CL_NOTICE_AGGREGATE_NODE_ADDED_JETCL (1 << 11)
/* cl_trial_notice_jetcl, since 1.1.0 */
#define CL_NOTICE_PLAN_TRIED_JETCL (1 << 12)

/* The kinds that this header knows. */
#define CL_NOTICE_ALL_JETCL ((1 << 13) - 1)

/*
 * The first member of every record. A record, and all that it points to, lasts until the callback returns.
 * Later versions only add members at the end of a record, and never to this part.
 *
 * Times are nanoseconds on the clock of clGetHostTimer. An id is never used again for another object of its
 * type in the process, and 0 means that there is no such object.
 */
typedef struct _cl_notice_jetcl {
    cl_notice_kind_jetcl kind;
    size_t size; /* of the whole record, in bytes */
    cl_ulong time;
    cl_ulong device_id;
    cl_ulong queue_id;
    cl_ulong graph_id;
    cl_ulong node_id; /* counts from 1 in each graph */
} cl_notice_jetcl;

/* A command of a queue, or one run of a graph's node. */
typedef struct _cl_command_notice_jetcl {
    cl_notice_jetcl notice;
    cl_ulong command_id;
    cl_ulong submission_id; /* for a node: the id of the command that runs its graph */
    cl_command_type command_type;
    cl_int status;           /* its execution status; at its end, CL_COMPLETE or an error */
    const char *kernel_name; /* NULL unless it launches a kernel; demangled and shortened for C++ */
    cl_uint width;           /* how many of the kernel's work-items run at once in SIMD lanes */
    /* When it is enqueued: the command ids of its wait list, or of its node's predecessors. The order that an
     * in-order queue or graph implies is not listed. */
    cl_uint num_dependencies;
    const cl_ulong *dependencies;
    /* When it is worked on: since when this thread has. When it ends: when it started. Otherwise, or if it
     * never started or did so while no tool was subscribed, this is notice.time. */
    cl_ulong start_time;

    /* Since 1.1.0. */
    cl_ulong num_bytes; /* that a read, write, copy or fill moves; otherwise 0 */
    cl_uint work_dim;   /* 0 unless it launches a kernel */
    /* Each has `work_dim` elements. The local size is the chosen one if the application gave none. */
    const size_t *global_work_size;
    const size_t *local_work_size;
    cl_bool quick; /* the kernel starts on code that is not optimised yet */
} cl_command_notice_jetcl;

/* The end of clBuildProgram, clCompileProgram or clLinkProgram for one device. */
typedef struct _cl_program_notice_jetcl {
    cl_notice_jetcl notice;
    cl_ulong start_time;
    cl_program program;
    const char *options;
    cl_int status; /* CL_SUCCESS or the call's error */
} cl_program_notice_jetcl;

/* Machine code for a kernel is ready. A kernel has code for each sort of launch that it meets. */
typedef struct _cl_kernel_notice_jetcl {
    cl_notice_jetcl notice;
    cl_ulong start_time;
    const char *kernel_name;
    cl_bitfield hardware_events; /* a set of <jetcl/hardware_events.h> */
    cl_uint width;

    /* Since 1.1.0. */
    cl_bool quick;    /* it is not optimised, and only for launches to start on */
    const char *plan; /* as JETCL_PLAN takes it */
} cl_kernel_notice_jetcl;

/* Another plan for a hot kernel has been timed against the best so far. */
typedef struct _cl_trial_notice_jetcl {
    cl_notice_jetcl notice;
    const char *kernel_name;
    const char *plan;
    cl_double time_ratio; /* its time over that one's */
    cl_bool won;
} cl_trial_notice_jetcl;

typedef struct _cl_node_notice_jetcl {
    cl_notice_jetcl notice;
    cl_command_type command_type;
    cl_uint num_predecessors;
    const cl_ulong *predecessors; /* node ids */
    const char *kernel_name;      /* NULL unless it launches a kernel */
} cl_node_notice_jetcl;

typedef struct _cl_graph_notice_jetcl {
    cl_notice_jetcl notice;
    cl_ulong command_id; /* when it is submitted: of the command that stands for this run */
    cl_uint num_nodes;
    const cl_node_notice_jetcl *const *nodes; /* when it is instantiated, if there is memory; else NULL */
} cl_graph_notice_jetcl;

/* Called on the thread that caused the notice, and so on several threads at once. */
typedef void(CL_CALLBACK *cl_notice_callback_jetcl)(const cl_notice_jetcl *notice, void *user_data);

/* Never 0, and never used again. */
typedef cl_ulong cl_subscription_jetcl;

/* The callback may run before this returns, but not before `subscription_ret`, which may be NULL, is set. */
typedef cl_int CL_API_CALL clSubscribeJETCL_t(cl_platform_id platform, cl_notice_kind_jetcl kinds,
                                              cl_notice_callback_jetcl callback, void *user_data,
                                              cl_subscription_jetcl *subscription_ret);
/* Waits until the callback runs on no thread, unless it is itself called inside a notice's callback. */
typedef cl_int CL_API_CALL clUnsubscribeJETCL_t(cl_platform_id platform, cl_subscription_jetcl subscription);
/* The id that notices give a device, queue, event or command buffer. */
typedef cl_int CL_API_CALL clGetObjectIdJETCL_t(void *object, cl_ulong *id_ret);
/* A record as one line of text, with no line end. The last three arguments are those of any string query. */
typedef cl_int CL_API_CALL clGetNoticeTextJETCL_t(const cl_notice_jetcl *notice, size_t text_size, char *text,
                                                  size_t *text_size_ret);
/* A command buffer, with the nodes that it has so far, in Graphviz's DOT language. */
struct _cl_command_buffer_khr;
typedef cl_int CL_API_CALL clGetCommandBufferDotJETCL_t(struct _cl_command_buffer_khr *command_buffer,
                                                        size_t text_size, char *text, size_t *text_size_ret);

typedef clSubscribeJETCL_t *clSubscribeJETCL_fn;
typedef clUnsubscribeJETCL_t *clUnsubscribeJETCL_fn;
typedef clGetObjectIdJETCL_t *clGetObjectIdJETCL_fn;
typedef clGetNoticeTextJETCL_t *clGetNoticeTextJETCL_fn;
typedef clGetCommandBufferDotJETCL_t *clGetCommandBufferDotJETCL_fn;

#ifdef __cplusplus
}
#endif

#endif
