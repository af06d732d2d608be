/*
 * The extensions that JetCL has, as KIND(name, major, minor, patch). The builtins' build reads the lines too.
 *
 *     LANGUAGE  an extension of OpenCL C
 *     FEATURE   an optional feature of OpenCL C 3.0
 *     API       an extension of the host API
 *     SPIRV     one that a device has only if it takes SPIR-V
 */
#pragma once

#define JET_EXTENSIONS(LANGUAGE, FEATURE, API, SPIRV)                                                        \
    LANGUAGE(cl_ext_float_atomics, 1, 0, 0)                                                                  \
    LANGUAGE(cl_intel_required_subgroup_size, 1, 0, 0)                                                       \
    LANGUAGE(cl_intel_subgroups, 1, 0, 0)                                                                    \
    LANGUAGE(cl_intel_subgroups_char, 1, 0, 0)                                                               \
    LANGUAGE(cl_intel_subgroups_long, 1, 0, 0)                                                               \
    LANGUAGE(cl_intel_subgroups_short, 1, 1, 0)                                                              \
    LANGUAGE(cl_khr_3d_image_writes, 1, 0, 0)                                                                \
    LANGUAGE(cl_khr_byte_addressable_store, 1, 0, 0)                                                         \
    LANGUAGE(cl_khr_depth_images, 1, 0, 0)                                                                   \
    LANGUAGE(cl_khr_extended_async_copies, 1, 0, 0)                                                          \
    LANGUAGE(cl_khr_extended_bit_ops, 1, 0, 0)                                                               \
    LANGUAGE(cl_khr_fp16, 1, 0, 0)                                                                           \
    LANGUAGE(cl_khr_fp64, 1, 0, 0)                                                                           \
    LANGUAGE(cl_khr_global_int32_base_atomics, 1, 0, 0)                                                      \
    LANGUAGE(cl_khr_global_int32_extended_atomics, 1, 0, 0)                                                  \
    LANGUAGE(cl_khr_int64_base_atomics, 1, 0, 0)                                                             \
    LANGUAGE(cl_khr_int64_extended_atomics, 1, 0, 0)                                                         \
    LANGUAGE(cl_khr_integer_dot_product, 2, 0, 0)                                                            \
    LANGUAGE(cl_khr_kernel_clock, 1, 0, 0)                                                                   \
    LANGUAGE(cl_khr_local_int32_base_atomics, 1, 0, 0)                                                       \
    LANGUAGE(cl_khr_local_int32_extended_atomics, 1, 0, 0)                                                   \
    LANGUAGE(cl_khr_subgroup_ballot, 1, 0, 0)                                                                \
    LANGUAGE(cl_khr_subgroup_clustered_reduce, 1, 0, 0)                                                      \
    LANGUAGE(cl_khr_subgroup_extended_types, 1, 0, 0)                                                        \
    LANGUAGE(cl_khr_subgroup_non_uniform_arithmetic, 1, 0, 0)                                                \
    LANGUAGE(cl_khr_subgroup_non_uniform_vote, 1, 0, 0)                                                      \
    LANGUAGE(cl_khr_subgroup_rotate, 1, 0, 0)                                                                \
    LANGUAGE(cl_khr_subgroup_shuffle, 1, 0, 0)                                                               \
    LANGUAGE(cl_khr_subgroup_shuffle_relative, 1, 0, 0)                                                      \
    LANGUAGE(cl_khr_subgroups, 1, 0, 0)                                                                      \
    FEATURE(__opencl_c_3d_image_writes, 3, 0, 0)                                                             \
    FEATURE(__opencl_c_atomic_order_acq_rel, 3, 0, 0)                                                        \
    FEATURE(__opencl_c_atomic_order_seq_cst, 3, 0, 0)                                                        \
    FEATURE(__opencl_c_atomic_scope_all_devices, 3, 0, 0)                                                    \
    FEATURE(__opencl_c_atomic_scope_device, 3, 0, 0)                                                         \
    FEATURE(__opencl_c_device_enqueue, 3, 0, 0)                                                              \
    FEATURE(__opencl_c_ext_fp16_global_atomic_add, 3, 0, 0)                                                  \
    FEATURE(__opencl_c_ext_fp16_global_atomic_load_store, 3, 0, 0)                                           \
    FEATURE(__opencl_c_ext_fp16_global_atomic_min_max, 3, 0, 0)                                              \
    FEATURE(__opencl_c_ext_fp16_local_atomic_add, 3, 0, 0)                                                   \
    FEATURE(__opencl_c_ext_fp16_local_atomic_load_store, 3, 0, 0)                                            \
    FEATURE(__opencl_c_ext_fp16_local_atomic_min_max, 3, 0, 0)                                               \
    FEATURE(__opencl_c_ext_fp32_global_atomic_add, 3, 0, 0)                                                  \
    FEATURE(__opencl_c_ext_fp32_global_atomic_min_max, 3, 0, 0)                                              \
    FEATURE(__opencl_c_ext_fp32_local_atomic_add, 3, 0, 0)                                                   \
    FEATURE(__opencl_c_ext_fp32_local_atomic_min_max, 3, 0, 0)                                               \
    FEATURE(__opencl_c_ext_fp64_global_atomic_add, 3, 0, 0)                                                  \
    FEATURE(__opencl_c_ext_fp64_global_atomic_min_max, 3, 0, 0)                                              \
    FEATURE(__opencl_c_ext_fp64_local_atomic_add, 3, 0, 0)                                                   \
    FEATURE(__opencl_c_ext_fp64_local_atomic_min_max, 3, 0, 0)                                               \
    FEATURE(__opencl_c_fp64, 3, 0, 0)                                                                        \
    FEATURE(__opencl_c_generic_address_space, 3, 0, 0)                                                       \
    FEATURE(__opencl_c_images, 3, 0, 0)                                                                      \
    FEATURE(__opencl_c_int64, 3, 0, 0)                                                                       \
    FEATURE(__opencl_c_integer_dot_product_input_4x8bit, 3, 0, 0)                                            \
    FEATURE(__opencl_c_integer_dot_product_input_4x8bit_packed, 3, 0, 0)                                     \
    FEATURE(__opencl_c_kernel_clock_scope_device, 3, 0, 0)                                                   \
    FEATURE(__opencl_c_kernel_clock_scope_sub_group, 3, 0, 0)                                                \
    FEATURE(__opencl_c_kernel_clock_scope_work_group, 3, 0, 0)                                               \
    FEATURE(__opencl_c_pipes, 3, 0, 0)                                                                       \
    FEATURE(__opencl_c_program_scope_global_variables, 3, 0, 0)                                              \
    FEATURE(__opencl_c_read_write_images, 3, 0, 0)                                                           \
    FEATURE(__opencl_c_subgroups, 3, 0, 0)                                                                   \
    FEATURE(__opencl_c_work_group_collective_functions, 3, 0, 0)                                             \
    API(cl_ext_buffer_device_address, 1, 0, 2)                                                               \
    API(cl_ext_cxx_for_opencl, 1, 0, 0)                                                                      \
    API(cl_ext_image_from_buffer, 1, 0, 0)                                                                   \
    API(cl_ext_image_requirements_info, 0, 5, 0)                                                             \
    API(cl_ext_immutable_memory_objects, 1, 0, 0)                                                            \
    API(cl_intel_global_variable_access, 0, 9, 0)                                                            \
    API(cl_intel_unified_shared_memory, 1, 2, 0)                                                             \
    API(cl_jetcl_hardware_events, 1, 0, 0)                                                                   \
    API(cl_jetcl_timer_event, 1, 0, 0)                                                                       \
    API(cl_khr_command_buffer, 0, 9, 8)                                                                      \
    API(cl_khr_command_buffer_mutable_dispatch, 0, 9, 5)                                                     \
    API(cl_jetcl_tools, 1, 1, 0)                                                                             \
    API(cl_khr_create_command_queue, 1, 0, 0)                                                                \
    API(cl_khr_device_uuid, 1, 0, 0)                                                                         \
    API(cl_khr_icd, 2, 0, 0)                                                                                 \
    API(cl_khr_image2d_from_buffer, 1, 0, 0)                                                                 \
    API(cl_khr_semaphore, 1, 0, 0)                                                                           \
    API(cl_khr_suggested_local_work_size, 1, 0, 0)                                                           \
    SPIRV(cl_intel_devicelib_assert, 1, 0, 0)                                                                \
    SPIRV(cl_intel_spirv_subgroups, 1, 0, 0)                                                                 \
    SPIRV(cl_khr_expect_assume, 1, 0, 0)                                                                     \
    SPIRV(cl_khr_il_program, 1, 0, 0)                                                                        \
    SPIRV(cl_khr_spirv_linkonce_odr, 1, 0, 0)                                                                \
    SPIRV(cl_khr_spirv_no_integer_wrap_decoration, 1, 0, 0)                                                  \
    SPIRV(cl_khr_spirv_queries, 1, 0, 0)

#define JET_LEAVE_OUT(name, major, minor, patch)
#define JET_LANGUAGE_EXTENSIONS(X) JET_EXTENSIONS(X, JET_LEAVE_OUT, JET_LEAVE_OUT, JET_LEAVE_OUT)
#define JET_LANGUAGE_FEATURES(X) JET_EXTENSIONS(JET_LEAVE_OUT, X, JET_LEAVE_OUT, JET_LEAVE_OUT)

/* For lists of X(name, major, minor, patch): their names with spaces between, and an array of
 * cl_name_version. */
#define JET_SPACE_AND_NAME(name, major, minor, patch) " " #name
#define JET_NAMES(list) (&(list(JET_SPACE_AND_NAME))[1])
#define JET_NAME_VERSION(name, major, minor, patch) {CL_MAKE_VERSION(major, minor, patch), #name},
