/*
 * The extensions and optional features of OpenCL C that JetCL has, as X(name, major, minor, patch).
 * The front end, the builtin library's build and the device's queries all read these two lists.
 */
#pragma once

#define JET_LANGUAGE_EXTENSIONS(X)                                                                           \
    X(cl_ext_float_atomics, 1, 0, 0)                                                                         \
    X(cl_intel_required_subgroup_size, 1, 0, 0)                                                              \
    X(cl_intel_subgroups, 1, 0, 0)                                                                           \
    X(cl_intel_subgroups_char, 1, 0, 0)                                                                      \
    X(cl_intel_subgroups_long, 1, 0, 0)                                                                      \
    X(cl_intel_subgroups_short, 1, 1, 0)                                                                     \
    X(cl_khr_3d_image_writes, 1, 0, 0)                                                                       \
    X(cl_khr_byte_addressable_store, 1, 0, 0)                                                                \
    X(cl_khr_depth_images, 1, 0, 0)                                                                          \
    X(cl_khr_extended_bit_ops, 1, 0, 0)                                                                      \
    X(cl_khr_fp16, 1, 0, 0)                                                                                  \
    X(cl_khr_fp64, 1, 0, 0)                                                                                  \
    X(cl_khr_global_int32_base_atomics, 1, 0, 0)                                                             \
    X(cl_khr_global_int32_extended_atomics, 1, 0, 0)                                                         \
    X(cl_khr_int64_base_atomics, 1, 0, 0)                                                                    \
    X(cl_khr_int64_extended_atomics, 1, 0, 0)                                                                \
    X(cl_khr_integer_dot_product, 2, 0, 0)                                                                   \
    X(cl_khr_kernel_clock, 1, 0, 0)                                                                          \
    X(cl_khr_local_int32_base_atomics, 1, 0, 0)                                                              \
    X(cl_khr_local_int32_extended_atomics, 1, 0, 0)                                                          \
    X(cl_khr_subgroup_ballot, 1, 0, 0)                                                                       \
    X(cl_khr_subgroup_clustered_reduce, 1, 0, 0)                                                             \
    X(cl_khr_subgroup_extended_types, 1, 0, 0)                                                               \
    X(cl_khr_subgroup_non_uniform_arithmetic, 1, 0, 0)                                                       \
    X(cl_khr_subgroup_non_uniform_vote, 1, 0, 0)                                                             \
    X(cl_khr_subgroup_rotate, 1, 0, 0)                                                                       \
    X(cl_khr_subgroup_shuffle, 1, 0, 0)                                                                      \
    X(cl_khr_subgroup_shuffle_relative, 1, 0, 0)

#define JET_LANGUAGE_FEATURES(X)                                                                             \
    X(__opencl_c_3d_image_writes, 3, 0, 0)                                                                   \
    X(__opencl_c_atomic_order_acq_rel, 3, 0, 0)                                                              \
    X(__opencl_c_atomic_order_seq_cst, 3, 0, 0)                                                              \
    X(__opencl_c_atomic_scope_all_devices, 3, 0, 0)                                                          \
    X(__opencl_c_atomic_scope_device, 3, 0, 0)                                                               \
    X(__opencl_c_ext_fp16_global_atomic_add, 3, 0, 0)                                                        \
    X(__opencl_c_ext_fp16_global_atomic_load_store, 3, 0, 0)                                                 \
    X(__opencl_c_ext_fp16_global_atomic_min_max, 3, 0, 0)                                                    \
    X(__opencl_c_ext_fp16_local_atomic_add, 3, 0, 0)                                                         \
    X(__opencl_c_ext_fp16_local_atomic_load_store, 3, 0, 0)                                                  \
    X(__opencl_c_ext_fp16_local_atomic_min_max, 3, 0, 0)                                                     \
    X(__opencl_c_ext_fp32_global_atomic_add, 3, 0, 0)                                                        \
    X(__opencl_c_ext_fp32_global_atomic_min_max, 3, 0, 0)                                                    \
    X(__opencl_c_ext_fp32_local_atomic_add, 3, 0, 0)                                                         \
    X(__opencl_c_ext_fp32_local_atomic_min_max, 3, 0, 0)                                                     \
    X(__opencl_c_ext_fp64_global_atomic_add, 3, 0, 0)                                                        \
    X(__opencl_c_ext_fp64_global_atomic_min_max, 3, 0, 0)                                                    \
    X(__opencl_c_ext_fp64_local_atomic_add, 3, 0, 0)                                                         \
    X(__opencl_c_ext_fp64_local_atomic_min_max, 3, 0, 0)                                                     \
    X(__opencl_c_fp64, 3, 0, 0)                                                                              \
    X(__opencl_c_generic_address_space, 3, 0, 0)                                                             \
    X(__opencl_c_images, 3, 0, 0)                                                                            \
    X(__opencl_c_int64, 3, 0, 0)                                                                             \
    X(__opencl_c_integer_dot_product_input_4x8bit, 3, 0, 0)                                                  \
    X(__opencl_c_integer_dot_product_input_4x8bit_packed, 3, 0, 0)                                           \
    X(__opencl_c_kernel_clock_scope_device, 3, 0, 0)                                                         \
    X(__opencl_c_kernel_clock_scope_sub_group, 3, 0, 0)                                                      \
    X(__opencl_c_kernel_clock_scope_work_group, 3, 0, 0)                                                     \
    X(__opencl_c_program_scope_global_variables, 3, 0, 0)                                                    \
    X(__opencl_c_read_write_images, 3, 0, 0)                                                                 \
    X(__opencl_c_subgroups, 3, 0, 0)                                                                         \
    X(__opencl_c_work_group_collective_functions, 3, 0, 0)
