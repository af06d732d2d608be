/*
 * The extensions and optional features of OpenCL C that JetCL has, as X(name, major, minor, patch).
 * The front end, the builtin library's build and the device's queries all read these two lists.
 */
#pragma once

#define JET_LANGUAGE_EXTENSIONS(X)                                                                           \
    X(cl_khr_3d_image_writes, 1, 0, 0)                                                                       \
    X(cl_khr_byte_addressable_store, 1, 0, 0)                                                                \
    X(cl_khr_depth_images, 1, 0, 0)                                                                          \
    X(cl_khr_fp16, 1, 0, 0)                                                                                  \
    X(cl_khr_fp64, 1, 0, 0)                                                                                  \
    X(cl_khr_global_int32_base_atomics, 1, 0, 0)                                                             \
    X(cl_khr_global_int32_extended_atomics, 1, 0, 0)                                                         \
    X(cl_khr_int64_base_atomics, 1, 0, 0)                                                                    \
    X(cl_khr_int64_extended_atomics, 1, 0, 0)                                                                \
    X(cl_khr_local_int32_base_atomics, 1, 0, 0)                                                              \
    X(cl_khr_local_int32_extended_atomics, 1, 0, 0)

#define JET_LANGUAGE_FEATURES(X)                                                                             \
    X(__opencl_c_3d_image_writes, 3, 0, 0)                                                                   \
    X(__opencl_c_atomic_order_acq_rel, 3, 0, 0)                                                              \
    X(__opencl_c_atomic_order_seq_cst, 3, 0, 0)                                                              \
    X(__opencl_c_atomic_scope_all_devices, 3, 0, 0)                                                          \
    X(__opencl_c_atomic_scope_device, 3, 0, 0)                                                               \
    X(__opencl_c_fp64, 3, 0, 0)                                                                              \
    X(__opencl_c_generic_address_space, 3, 0, 0)                                                             \
    X(__opencl_c_images, 3, 0, 0)                                                                            \
    X(__opencl_c_int64, 3, 0, 0)                                                                             \
    X(__opencl_c_program_scope_global_variables, 3, 0, 0)                                                    \
    X(__opencl_c_read_write_images, 3, 0, 0)                                                                 \
    X(__opencl_c_work_group_collective_functions, 3, 0, 0)
