/* What every program sees after Clang's own header: the parts of JetCL's extensions that Clang lacks. */

/* Clang defines these from OpenCL C 2.0 on, and offers a builtin only if its macro is defined. */
#if __OPENCL_C_VERSION__ == CL_VERSION_1_2
#define cl_khr_extended_bit_ops 1
#define cl_khr_integer_dot_product 1
#define cl_khr_kernel_clock 1
#define __opencl_c_integer_dot_product_input_4x8bit 1
#define __opencl_c_integer_dot_product_input_4x8bit_packed 1
#define __opencl_c_kernel_clock_scope_device 1
#define __opencl_c_kernel_clock_scope_sub_group 1
#define __opencl_c_kernel_clock_scope_work_group 1

/* In OpenCL C 1.2, it is this extension that brings the sub-groups. */
#ifdef cl_intel_subgroups
#define cl_intel_required_subgroup_size 1
#define cl_khr_subgroups 1
#define cl_khr_subgroup_ballot 1
#define cl_khr_subgroup_clustered_reduce 1
#define cl_khr_subgroup_extended_types 1
#define cl_khr_subgroup_non_uniform_arithmetic 1
#define cl_khr_subgroup_non_uniform_vote 1
#define cl_khr_subgroup_rotate 1
#define cl_khr_subgroup_shuffle 1
#define cl_khr_subgroup_shuffle_relative 1
#endif
#endif

/* Clang's own definitions are casts that only SPIR-V has. */
#ifdef __opencl_c_device_enqueue
#undef CLK_NULL_EVENT
#define CLK_NULL_EVENT (__jet_null_event())
clk_event_t __jet_null_event(void) __asm__("__jet_null_event");
#endif
#ifdef __opencl_c_pipes
#undef CLK_NULL_RESERVE_ID
#define CLK_NULL_RESERVE_ID (__jet_null_reserve_id())
reserve_id_t __jet_null_reserve_id(void) __asm__("__jet_null_reserve_id");
#endif

/* After `begin`, Clang knows an extension, and does not warn when a program enables it. The device does not
 * list the first, since the CTS refuses that name. */
#define cl_khr_async_work_group_copy_fence 1
#define cl_khr_extended_async_copies 1
#pragma OPENCL EXTENSION cl_khr_async_work_group_copy_fence : begin
#pragma OPENCL EXTENSION cl_khr_extended_async_copies : begin

/* The rest takes milliseconds to parse, so the front end asks for it once the program uses such a name. */
#ifdef __JET_DECLARE_LATE_BUILTINS

#define __JET_COPY(result, name) result __attribute__((__overloadable__)) async_work_group_copy_##name
#define __JET_COPIES(to, from)                                                                               \
    __JET_COPY(event_t, 2D2D)(to void *, size_t, const from void *, size_t, size_t, size_t, size_t, size_t,  \
                              size_t, event_t);                                                              \
    __JET_COPY(event_t, 3D3D)(to void *, size_t, const from void *, size_t, size_t, size_t, size_t, size_t,  \
                              size_t, size_t, size_t, size_t, event_t);

__JET_COPIES(__local, __global)
__JET_COPIES(__global, __local)
__JET_COPY(void, fence)(cl_mem_fence_flags);

#endif

#if defined(__JET_DECLARE_LATE_BUILTINS) && defined(cl_intel_subgroups)

#define __JET_FUNCTION(result, name) result __attribute__((__overloadable__)) intel_sub_group_##name

#define __JET_SHUFFLES(T)                                                                                    \
    __JET_FUNCTION(T, shuffle)(T, uint);                                                                     \
    __JET_FUNCTION(T, shuffle_xor)(T, uint);                                                                 \
    __JET_FUNCTION(T, shuffle_up)(T, T, uint);                                                               \
    __JET_FUNCTION(T, shuffle_down)(T, T, uint);

#define __JET_EACH_LENGTH(X, T) X(T) X(T##2) X(T##3) X(T##4) X(T##8) X(T##16)
#define __JET_BROADCAST(T) __JET_FUNCTION(T, broadcast)(T, uint);

#define __JET_ARITHMETIC(T, operation)                                                                       \
    __JET_FUNCTION(T, reduce##operation)(T);                                                                 \
    __JET_FUNCTION(T, scan_inclusive##operation)(T);                                                         \
    __JET_FUNCTION(T, scan_exclusive##operation)(T);

#define __JET_SMALL_INTEGER(T)                                                                               \
    __JET_EACH_LENGTH(__JET_SHUFFLES, T)                                                                     \
    __JET_EACH_LENGTH(__JET_BROADCAST, T)                                                                    \
    __JET_ARITHMETIC(T, _add)                                                                                \
    __JET_ARITHMETIC(T, _min)                                                                                \
    __JET_ARITHMETIC(T, _max)

#define __JET_IMAGE_BLOCK(T, suffix, reader, writer)                                                         \
    __JET_FUNCTION(T, block_read##suffix)(reader image2d_t, int2);                                           \
    __JET_FUNCTION(void, block_write##suffix)(writer image2d_t, int2, T);

#if __OPENCL_C_VERSION__ >= CL_VERSION_2_0
#define __JET_READ_WRITE_BLOCK(T, suffix) __JET_IMAGE_BLOCK(T, suffix, __read_write, __read_write)
#else
#define __JET_READ_WRITE_BLOCK(T, suffix)
#endif

#define __JET_BLOCK(T, suffix, length)                                                                       \
    __JET_FUNCTION(T##length, block_read##suffix##length)(const __global T *);                               \
    __JET_FUNCTION(void, block_write##suffix##length)(__global T *, T##length);                              \
    __JET_IMAGE_BLOCK(T##length, suffix##length, __read_only, __write_only)                                  \
    __JET_READ_WRITE_BLOCK(T##length, suffix##length)

#define __JET_BLOCKS(T, suffix)                                                                              \
    __JET_BLOCK(T, suffix, ) __JET_BLOCK(T, suffix, 2) __JET_BLOCK(T, suffix, 4) __JET_BLOCK(T, suffix, 8)

__JET_SMALL_INTEGER(char)
__JET_SMALL_INTEGER(uchar)
__JET_SMALL_INTEGER(short)
__JET_SMALL_INTEGER(ushort)
__JET_EACH_LENGTH(__JET_SHUFFLES, int)
__JET_EACH_LENGTH(__JET_SHUFFLES, uint)
__JET_EACH_LENGTH(__JET_SHUFFLES, float)
__JET_SHUFFLES(long)
__JET_SHUFFLES(ulong)
__JET_SHUFFLES(double)
#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
__JET_SHUFFLES(half)
#pragma OPENCL EXTENSION cl_khr_fp16 : disable
#endif

__JET_BLOCKS(uint, )
__JET_BLOCKS(uchar, _uc)
__JET_BLOCKS(ushort, _us)
__JET_BLOCKS(uint, _ui)
__JET_BLOCKS(ulong, _ul)
__JET_BLOCK(uchar, _uc, 16)
__JET_BLOCK(ushort, _us, 16)
__JET_BLOCK(ulong, _ul, 16)

#endif
