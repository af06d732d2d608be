/* Each family of builtins gives the same results through SPIR-V as from source. */
#include "common.h"

#include "support/arith.h"

#include <stdio.h>

enum {
    ITEMS = 32,
    GROUP = 16,
    SLOTS = 48,
    SIDE = 4,
};

/* Each body says KEEP(expression) up to SLOTS times. */
static const char opening[] =
    "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
    "#define KEEP(value) *out++ = (value)\n"
    "#define BITS(value) KEEP(as_uint(value))\n"
    "struct pair { char a; float4 b; };\n"
    "global int counters[2] = {5, 6}; constant short table[] = {1, -2, 3, -4};\n"
    "__attribute__((intel_reqd_sub_group_size(8)))\n"
    "kernel void k(global uint *out, global float *in, local uint *shared, struct pair pair,\n"
    "              read_only image2d_t image, read_write image2d_t canvas, sampler_t sampler) {\n"
    "    int i = get_global_id(0), n = 7 - i * 3; uint u = n; float x = in[i]; out += i * 48;\n";

static const struct {
    const char *flag;
    const char *body;
} families[] = {
    {"-g",
     SOURCE(float whole; int exponent;
            KEEP(get_local_id(i & 1) + get_num_groups(0) + get_work_dim() + get_global_linear_id());
            KEEP(pair.a + pair.b.w + counters[i & 1] + table[i & 3]); BITS(sincos(x, &whole)); BITS(whole);
            BITS(frexp(x, &exponent)); KEEP(exponent); BITS(pow(fabs(x), 1.5f));
            BITS(dot((float2)(x, 2), (float2)(4, 1))); BITS((float)exp((double)x));
            BITS((float)sqrt((half)i)); KEEP(isless((float2)x, 0).y); KEEP(signbit(x));
            KEEP(any((int2)(n, 1))); KEEP(max(n, 2)); KEEP(max(u, 2u)); KEEP(abs(n)); KEEP(mul_hi(u, 77u));
            KEEP(mad24(n, 3, 1)); KEEP(upsample((char)n, (uchar)i)); KEEP(add_sat((uchar)n, (uchar)200));
            KEEP(clz(u)); KEEP(convert_uchar_sat(n)); KEEP(convert_int_rtp(x)); KEEP(select(1, 2, n));
            KEEP(shuffle((int4)(1, 2, 3, n), (uint2)(u, 3)).x); BITS(vload3(1, in).z); ushort bits;
            vstore_half_rtz(x, 0, (half *)&bits); KEEP(bits); BITS(vload_half(0, (half *)&bits));
            KEEP(bit_reverse(u)); KEEP(bitfield_extract_signed(n, 2, 5)); KEEP(bitfield_insert(n, 3, 4, 2));
            KEEP(dot(as_char4(n), as_char4(n))); KEEP(dot_acc_sat(as_uchar4(n), as_uchar4(n), u));)},
    {"-O2",
     SOURCE(event_t event = async_work_group_copy(shared, (global uint *)in, 16, 0);
            wait_group_events(1, &event); KEEP(shared[15 - get_local_id(0)]); barrier(CLK_LOCAL_MEM_FENCE);
            atomic_max(shared, u); atomic_min((local int *)shared + 1, n); atomic_inc(shared + 2);
            atomic_fetch_max((local atomic_float *)shared + 3, x); barrier(CLK_LOCAL_MEM_FENCE);
            KEEP(shared[i & 3]); atomic_cmpxchg(out++, 0, u);
            void *anywhere = i & 1 ? (void *)shared : (void *)in; KEEP(to_local(anywhere) != 0);
            KEEP(get_fence(anywhere)); KEEP(work_group_reduce_max(n)); KEEP(work_group_reduce_max(u));
            KEEP(work_group_any(i == 20)); KEEP(work_group_scan_exclusive_add(n));
            BITS(work_group_broadcast(x, 3));)},
    {"-O1",
     SOURCE(uint lane = get_sub_group_local_id();
            KEEP(get_sub_group_size() + get_max_sub_group_size() + get_num_sub_groups() + get_sub_group_id());
            KEEP(sub_group_reduce_min(n)); KEEP(sub_group_reduce_min(u));
            KEEP(sub_group_scan_inclusive_max((uchar)n)); BITS(sub_group_broadcast(x, 1));
            KEEP(sub_group_any(i == 3)); sub_group_barrier(CLK_LOCAL_MEM_FENCE);
            KEEP(sub_group_shuffle(n, 7 - lane)); KEEP(sub_group_shuffle_xor(n, 1));
            KEEP(sub_group_shuffle_up(n, lane / 2)); KEEP(sub_group_rotate(n, 3));
            KEEP(sub_group_clustered_rotate(n, 1, 4)); KEEP(sub_group_clustered_reduce_add(n, 2));
            uint4 odd = sub_group_ballot(n & 1); KEEP(odd.x); KEEP(sub_group_ballot_exclusive_scan(odd));
            KEEP(sub_group_ballot_find_msb(odd)); KEEP(sub_group_inverse_ballot(odd));
            KEEP(get_sub_group_lt_mask().x); KEEP(intel_sub_group_shuffle_down(n, i, 3u));
            KEEP(intel_sub_group_block_read2((global uint *)in).y); if (i % 3) {
                KEEP(sub_group_elect());
                KEEP(sub_group_non_uniform_reduce_max(u));
                KEEP(sub_group_broadcast_first(n));
                KEEP(sub_group_non_uniform_all_equal(i / 8));
                KEEP(sub_group_non_uniform_scan_inclusive_logical_xor(n & 2));
            })},
    {"-O1",
     SOURCE(const sampler_t linear = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_LINEAR;
            BITS(read_imagef(image, linear, (float2)(x, 0.3f)).x);
            BITS(read_imagef(image, sampler, (int2)(n, 1)).x); BITS(read_imagef(image, (int2)(i & 3, 1)).x);
            KEEP(get_image_height(image)); KEEP(get_image_channel_order(image));
            KEEP(get_image_channel_data_type(canvas)); write_imageui(canvas, (int2)(i, 0), (uint4)u);
            atomic_work_item_fence(CLK_IMAGE_MEM_FENCE, memory_order_acq_rel, memory_scope_work_item);
            KEEP(read_imageui(canvas, (int2)(i, 0)).x);)},
};

static cl_mem make_image(cl_channel_type type, size_t width, size_t height, void *texels)
{
    cl_image_desc shape = {CL_MEM_OBJECT_IMAGE2D, .image_width = width, .image_height = height};
    return CREATE(clCreateImage, fixture.context, texels ? CL_MEM_COPY_HOST_PTR : 0,
                  (&(cl_image_format){CL_R, type}), &shape, texels);
}

static cl_uint *results_of(cl_program program)
{
    float in[ITEMS];
    for (int i = 0; i < ITEMS; i++)
        in[i] = ((float)i * 0.375F) - 4;
    size_t size = sizeof(cl_uint[ITEMS][SLOTS]);
    cl_mem out = make_buffer(size, NULL);
    struct {
        cl_char a;
        cl_float4 b;
    } pair = {3, {{0, 0, 0, 40}}};
    cl_kernel kernel = make_kernel(program, "k");
    SET_ARGS(
        kernel, ARG(out), ARG(make_buffer(sizeof in, in)), LOCAL(GROUP * sizeof(cl_uint)),
        {sizeof pair, &pair}, ARG(make_image(CL_FLOAT, SIDE, SIDE, in)),
        ARG(make_image(CL_UNSIGNED_INT8, ITEMS, 1, NULL)),
        ARG(CREATE(clCreateSampler, fixture.context, CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST)));
    launch(kernel, ITEMS, GROUP);
    cl_uint *results = allocate(size);
    read_buffer(out, size, results);
    return results;
}

TEST_LOOP(agrees_with_source, JET_COUNT(families))
{
    struct jet_bytes source = {0};
    jet_bytes_printf(&source, "%s%s}\n", opening, families[iteration].body);
    cl_uint *expected = results_of(build_program(source.data, "-cl-std=CL2.0"));
    cl_uint *results =
        results_of(build(make_il_program(compile_to_spirv(source.data, families[iteration].flag)), ""));
    ck_assert_uint_ne(expected[0], 0);
    for (int i = 0; i < ITEMS * SLOTS; i++)
        ck_assert_msg(results[i] == expected[i], "value %d of work-item %d is %#x, not %#x", i % SLOTS,
                      i / SLOTS, results[i], expected[i]);
}

TEST(prints)
{
    const char *source = SOURCE(kernel void k(global int *out) {
        *out = printf("%s %d %.1f %v2hhx\n", "text", *out - 1, 2.5f, (uchar2)(10, 11)) + 1;
    });
    cl_program program = build(make_il_program(compile_to_spirv(source, "-w")), "");
    ck_assert_ptr_nonnull(freopen("output", "w+", stdout));
    ck_assert_uint_eq(stored_by(program), 1);
    char line[64];
    ck_assert_int_eq(fseek(stdout, 0, SEEK_SET), 0);
    ck_assert_str_eq(fgets(line, sizeof line, stdout), "text -1 2.5 a,b\n");
}
