/*
 * What the back end provides to the builtin library. These functions have no bodies: passes replace them.
 *
 * The back end inlines builtins into the kernel, outermost call first, and vectorizes it there.
 *   JET_STAGED  keeps a helper a separate function in the library, so that it is inlined only once its
 *               arguments are known, and the branches that constants decide are never copied.
 *   JET_RARE    is never inlined: it is called once per active lane. For long, seldom-taken paths.
 *
 * A function declared as `JET_CONST JET_OVERLOAD T __jet_sleef_NAME_ULP(T, ...)`, where T is a float or
 * double scalar or vector, becomes SLEEF's vector function NAME for the target: __jet_sleef_tan_u10 may
 * become Sleef_tanf8_u10avx2. Where SLEEF's name has no ULP part it is __jet_sleef_fmod_. Every width calls
 * the same function, so results do not depend on the width.
 */
#pragma once

#define JET_OVERLOAD __attribute__((overloadable))
#define JET_CONST __attribute__((const))
#define JET_STAGED __attribute__((noinline))
#define JET_RARE __attribute__((noinline, cold))

/* `dimension` must be the constant 0, 1 or 2. */
JET_CONST ulong __jet_local_id(uint dimension);
JET_CONST ulong __jet_global_id(uint dimension);
JET_CONST ulong __jet_group_id(uint dimension);
JET_CONST ulong __jet_local_size(uint dimension);
JET_CONST ulong __jet_enqueued_local_size(uint dimension);
JET_CONST ulong __jet_global_size(uint dimension);
JET_CONST ulong __jet_global_offset(uint dimension);
JET_CONST ulong __jet_group_count(uint dimension);
JET_CONST uint __jet_work_dimensions(void);

void __jet_barrier(void);

/* Local memory for collectives: 8 bytes for each work-item of the group, and 8 more. */
JET_CONST __local ulong *__jet_collective_memory(void);

/*
 * Sub-groups. A sub-group is __jet_sub_group_width() work-items in a row by linear local id, and runs in lock
 * step. The __jet_lanes functions act on those of its work-items that reach the call together: the active
 * ones.
 */
JET_CONST uint __jet_sub_group_width(void); /* a constant: 4, 8, 16 or 32 */
JET_CONST uint __jet_sub_group_lane(void);
/* A bit for each active lane whose condition holds. */
uint __jet_lanes_ballot(bool condition);
/* Keeps memory accesses on their side of the call. */
void __jet_lanes_fence(void);
/*
 * Declare these as JET_OVERLOAD for each scalar integer or floating type T that needs them:
 *   T __jet_lanes_shuffle(T value, uint lane);   the value of that lane, modulo the width; any value if it is
 * idle T __jet_lanes_reduce_OP(T value, uint size); over the lane's cluster of `size` lanes, a power of two;
 *                                                over the whole sub-group if that is the width or more
 *   T __jet_lanes_scan_OP(T value);              over the lanes up to this one
 *   T __jet_lanes_prescan_OP(T value);           over the lanes before this one, or the identity
 * OP is add, mul, smin, smax, umin, umax, and, or or xor for integers, and fadd, fmul, fmin or fmax
 * otherwise.
 */

/* Atomically subtracts the amount if the stock is no less, and gives what it was. It acquires. */
ulong __jet_take(__global ulong *stock, ulong amount);

/* Which memory a generic pointer points into. */
JET_CONST bool __jet_is_local(const __generic void *pointer);
JET_CONST bool __jet_is_private(const __generic void *pointer);

/* Whether the target has a fused multiply-add instruction. A constant. */
JET_CONST bool __jet_has_fma(void);

/* Likewise, one that multiplies vectors by powers of two. */
JET_CONST bool __jet_has_scaling(void);

/*
 * Likewise, whether `JET_CONST JET_OVERLOAD T __jet_estimate_rsqrt(T)` may be called, with T as for SLEEF. It
 * is good to 14 bits, for denormals too, right in the special cases, and the same at every width.
 */
JET_CONST bool __jet_has_estimates(void);

/*
 * Declare these for each image type as `JET_CONST JET_OVERLOAD`:
 *   const __global struct jet_image_view *__jet_image_view(IMAGE image);
 *   uint __jet_image_format(IMAGE image);    the view's `format`; a constant where it is a launch fact
 */
/* The CLK_* bits; a constant for a literal sampler, or where it is a launch fact. */
JET_CONST uint __jet_sampler_bits(sampler_t sampler);
