/* What a device says of itself. Each member has the type of the query that it answers. */
#pragma once

#include <CL/cl.h>
#include <stdbool.h>

struct jet_vector_widths {
    cl_uint of_char;
    cl_uint of_short;
    cl_uint of_int;
    cl_uint of_long;
    cl_uint of_half;
    cl_uint of_float;
    cl_uint of_double;
};

struct jet_image_limits {
    cl_bool supported;
    size_t max_2d_width;
    size_t max_2d_height;
    size_t max_3d_width;
    size_t max_3d_height;
    size_t max_3d_depth;
    size_t max_buffer_pixels;
    size_t max_array_size;
    cl_uint pitch_alignment;        /* in pixels, for an image of a buffer */
    cl_uint base_address_alignment; /* likewise */
    cl_uint max_read_args;
    cl_uint max_write_args;
    cl_uint max_read_write_args;
    cl_uint max_samplers;
};

struct jet_device_info {
    cl_device_type type;
    const char *name;
    const char *vendor;
    cl_uint vendor_id;
    cl_uint (*read_clock_frequency)(void); /* in MHz; too slow to do before it is asked for */

    cl_uint compute_units;
    size_t max_group_size;
    size_t max_group_sizes[3];
    size_t preferred_group_multiple;
    cl_uint max_sub_groups;
    const size_t *sub_group_sizes;
    size_t sub_group_sizes_size; /* in bytes */
    struct jet_vector_widths preferred_widths;
    struct jet_vector_widths native_widths;
    cl_device_fp_config half_config;
    cl_device_fp_config single_config;
    cl_device_fp_config double_config;
    cl_device_exec_capabilities execution_capabilities;
    cl_device_atomic_capabilities atomic_memory_capabilities;
    cl_device_atomic_capabilities atomic_fence_capabilities;

    cl_ulong global_memory_size;
    bool enforces_global_memory_size;
    cl_ulong max_allocation_size;
    cl_ulong cache_size;
    cl_uint cache_line_size;
    cl_uint base_address_align_bits;
    cl_bool shares_host_memory;
    cl_device_svm_capabilities svm_capabilities;
    cl_device_local_mem_type local_memory_type;
    cl_ulong local_memory_size;
    cl_ulong max_constant_buffer_size;
    cl_uint max_constant_args;
    size_t max_parameter_size;
    size_t max_global_variable_size;
    size_t printf_buffer_size;

    struct jet_image_limits images;
};

/* The answer to a query, whole. */
struct jet_answer {
    const void *data;
    size_t size; /* in bytes */
};

/* A device's extensions and languages. Unlike the above, they depend on the programs that are installed. */
struct jet_device_support {
    const char *extension_names;
    struct jet_answer extensions; /* of cl_name_version, as are the next two */
    struct jet_answer language_features;
    struct jet_answer spirv_versions;
    const char *spirv_version_names;
    cl_version newest_spirv; /* 0 if it takes none */
    struct jet_answer spirv_instruction_sets;
    struct jet_answer spirv_extensions;
    struct jet_answer spirv_capabilities;
};
