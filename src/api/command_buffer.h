/* A command buffer: a graph, and the handles of the launches in it. A sync point is a node's number. */
#pragma once

#include "core/graph.h"
#include "jetcl/command_buffer.h"
#include "support/lock.h"

enum {
    JET_UPDATABLE_FIELDS = CL_MUTABLE_DISPATCH_GLOBAL_OFFSET_KHR | CL_MUTABLE_DISPATCH_GLOBAL_SIZE_KHR |
                           CL_MUTABLE_DISPATCH_LOCAL_SIZE_KHR | CL_MUTABLE_DISPATCH_ARGUMENTS_KHR |
                           CL_MUTABLE_DISPATCH_EXEC_INFO_KHR,
};

/* The properties of a command buffer or of a launch. Each kind has two, and both are sets of bits. */
struct jet_bit_properties {
    cl_bitfield flags; /* the buffer's flags, or the launch's updatable fields */
    cl_mutable_dispatch_asserts_khr asserts;
    bool has_flags;
    cl_properties list[5]; /* as given */
    size_t list_size;      /* in bytes, with the closing 0; 0 when none was given */
};

struct _cl_command_buffer_khr {
    struct jet_object base;
    cl_context context;
    struct jet_graph *graph;
    struct jet_bit_properties properties;

    /* Guards the mutable commands. Callbacks run under it, and may ask about them. */
    struct jet_long_lock lock;
    cl_mutable_command_khr mutable_commands;
};

/* `list` may be NULL. It may name `flags_name`, with bits of `known_flags`, and `asserts_name`. */
cl_int jet_read_bit_properties(cl_context context, const cl_properties *list, cl_properties flags_name,
                               cl_bitfield known_flags, cl_properties asserts_name,
                               struct jet_bit_properties *properties);

cl_command_buffer_state_khr jet_command_buffer_state(cl_command_buffer_khr buffer);
