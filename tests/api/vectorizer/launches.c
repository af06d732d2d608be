/* Code is specialised for facts about a launch. A launch with other facts must not get that code. */
#include "twin.h"

#include "support/arith.h"

#include <math.h>
#include <stdlib.h>
#include <sys/mman.h>

TWIN(buffers_come_to_overlap, {
    size_t i = get_global_id(0);
    for (int k = 0; k < n; k++)
        out[i] += in[i] + k;
})
TWIN_TEST(buffers_come_to_overlap)
{
    for (int k = 0; k < 4; k++)
        COMPARE(.size = {77}, .words = 77, .overlap = k % 2, .n = 3);
}

TWIN(ranges_of_every_form, {
    ulong hash = in[get_global_linear_id()];
    for (uint d = 0; d < 3; d++)
        hash = hash * 1000003 + get_global_id(d) + 7 * get_local_id(d) + 61 * get_group_id(d) +
               523 * get_local_size(d) + 4099 * get_num_groups(d) + 32771 * get_global_offset(d);
    out[get_global_linear_id()] += hash ^ hash >> 32;
})
TWIN_TEST(ranges_of_every_form)
{
    for (int pass = 0; pass < 2; pass++) {
        COMPARE(.size = {96}, .group = {3}, .words = 96);
        COMPARE(.size = {96}, .group = {3}, .offset = {5}, .words = 96);
        COMPARE(.size = {97}, .group = {3}, .words = 97);
        COMPARE(.size = {96}, .group = {32}, .words = 96);
        COMPARE(.size = {38, 6, 4}, .group = {2, 3, 2}, .words = 38 * 24);
        COMPARE(.size = {2, 40}, .group = {1, 20}, .words = 80);
        for (size_t group = 1; group < 50; group += 4) {
            COMPARE(.size = {3 * group}, .group = {group}, .words = 3 * group);
            COMPARE(.size = {45, 7, 3}, .group = {group, 4, 2}, .offset = {group, 2, 9}, .words = 45 * 21);
            COMPARE(.size = {3, 53}, .group = {2, group}, .words = 3 * 53);
        }
    }
}

TWIN(more_local_sizes_than_variants, {
    size_t place = get_local_id(0), i = get_global_linear_id();
    uint own = tile[place] = out[i];
    out[i] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[i] = own * 3 + tile[get_local_size(0) - 1 - place];
})
TWIN_TEST(more_local_sizes_than_variants)
{
    static const size_t groups[] = {8, 1, 2, 5, 24, 256, 7, 9, 16, 33, 1024, 8, 5};
    for (size_t k = 0; k < JET_COUNT(groups); k++)
        COMPARE(.size = {2 * groups[k]}, .group = {groups[k]}, .words = 2 * groups[k]);
    COMPARE(.size = {100}, .group = {24}, .words = 100);
}

TWIN(tiles_cover_the_range_once,
     { out[get_global_linear_id()] += get_global_id(0) + 3 * get_global_id(1) + 1; })
TWIN_TEST(tiles_cover_the_range_once)
{
    COMPARE(.size = {1}, .words = 1);
    COMPARE(.size = {100003}, .words = 100003);
    COMPARE(.size = {211, 97}, .words = 211 * 97);
    COMPARE(.size = {3, 5003}, .words = 3 * 5003);
    COMPARE(.size = {29, 31, 23}, .words = 29 * 31 * 23);
}

TWIN(ids_past_32_bits, {
    size_t id = get_global_id(0), i = id - get_global_offset(0);
    uint sum = in[(uint)id % 101] + (uint)(id >> 31) + (uint)(id / 1000) + (uint)((long)(int)id >> 32);
    if ((int)id < n)
        sum += in[i] * 3;
    if ((uint)id > (uint)n)
        sum += in[i] * 5;
    if (id < 0x100000003)
        sum += in[id & 63];
    out[i] = sum;
})
TWIN_TEST(ids_past_32_bits)
{
    static const size_t offsets[] = {1, 0x7effffc0, 0x7fffffdb, 0xffffffdb, 0xffffffe0, 0x123456789abc, 1};
    for (size_t k = 0; k < JET_COUNT(offsets); k++)
        COMPARE(.size = {101}, .offset = {offsets[k]}, .words = 101, .n = 20);
}

/* The lanes of one vector pass 2 GiB, and then wrap around at 4 GiB. No generated buffer is that large. */
TEST_LOOP(reaches_all_of_4_gib_with_a_uint, WIDTH_COUNT)
{
    enum {
        COUNT = 77,
        WORDS = 64
    };
    static const uint32_t starts[] = {0, (1U << 31) - 36, UINT32_MAX - 35};
    use_width(iteration);
    uint8_t *bytes = mmap(NULL, (1UL << 32) + (1 << 20), PROT_READ | PROT_WRITE,
                          MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    ck_assert_ptr_ne(bytes, MAP_FAILED);
    cl_kernel kernel =
        build_kernel(SOURCE(kernel void reach(global uint * out, global uchar * bytes, uint start) {
                         uint i = get_global_id(0);
                         out[i] = bytes[start + i] + ((global uint *)bytes)[start / 4 + i * i % 64];
                     }),
                     "");
    cl_mem out = make_buffer(COUNT * sizeof(uint32_t), NULL);
    for (size_t k = 0; k < JET_COUNT(starts); k++) {
        uint32_t start = starts[k], expected[COUNT];
        size_t size = start + WORDS * sizeof(uint32_t);
        if (QUERY(cl_ulong, clGetDeviceInfo, fixture.device, CL_DEVICE_MAX_MEM_ALLOC_SIZE) < size) {
            EXPECT_CREATE_ERROR(CL_INVALID_BUFFER_SIZE, clCreateBuffer, fixture.context, CL_MEM_USE_HOST_PTR,
                                size, bytes);
            return;
        }
        uint32_t *words = (uint32_t *)(bytes + start);
        for (size_t i = 0; i < WORDS; i++)
            words[i] = next_random();
        for (uint32_t i = 0; i < COUNT; i++)
            expected[i] = bytes[start + i] + words[i * i % WORDS];
        cl_mem in = CREATE(clCreateBuffer, fixture.context, CL_MEM_USE_HOST_PTR, size, bytes);
        SET_ARGS(kernel, ARG(out), ARG(in), ARG(start));
        launch(kernel, COUNT, 0);
        EXPECT_ELEMENTS(out, expected, COUNT);
        EXPECT_OK(clReleaseMemObject(in));
    }
}

TEST(chosen_groups_divide_the_range)
{
    static const size_t ranges[][3] = {{1, 1, 1},    {2, 1, 1},    {31, 1, 1}, {1009, 1, 1}, {65537, 1, 1},
                                       {2018, 1, 1}, {3, 1009, 1}, {1, 1, 67}, {17, 19, 23}, {4096, 3, 1}};
    cl_kernel kernel =
        build_kernel(SOURCE(kernel void count(global uint * out) {
                         bool fits = true;
                         for (uint d = 0; d < 3; d++)
                             fits &=
                                 get_local_size(d) * get_num_groups(d) == get_global_size(d) &&
                                 get_local_size(d) * get_group_id(d) + get_local_id(d) == get_global_id(d);
                         atomic_add(&out[0], fits);
                         atomic_max(&out[1], get_local_size(0) * get_local_size(1) * get_local_size(2));
                     }),
                     "");
    size_t limit = QUERY(size_t, clGetKernelWorkGroupInfo, kernel, fixture.device, CL_KERNEL_WORK_GROUP_SIZE);
    for (size_t k = 0; k < JET_COUNT(ranges); k++) {
        uint32_t found[2];
        cl_mem out = make_buffer(sizeof found, NULL);
        SET_ARGS(kernel, ARG(out));
        launch_nd(kernel, 3, NULL, ranges[k], NULL);
        read_buffer(out, sizeof found, found);
        ck_assert_uint_eq(found[0], ranges[k][0] * ranges[k][1] * ranges[k][2]);
        ck_assert_uint_le(found[1], limit);
        if (ranges[k][0] % 32 == 0)
            ck_assert_uint_ge(found[1], 32);
    }
}

enum {
    TEXELS = 21,
    SAMPLES = TEXELS + 6,
};

static float texel(int x, cl_addressing_mode addressing)
{
    int inside = clamp(x, 0, TEXELS - 1);
    return inside != x && addressing == CL_ADDRESS_CLAMP ? 0 : (float)(1 + inside * 7 % 15) / 15;
}

static cl_mem make_texels(cl_channel_type type)
{
    union {
        uint8_t bytes[TEXELS];
        uint16_t shorts[TEXELS];
        float floats[TEXELS];
    } data;
    for (int x = 0; x < TEXELS; x++) {
        float value = texel(x, CL_ADDRESS_NONE);
        if (type == CL_UNORM_INT8)
            data.bytes[x] = (uint8_t)lrintf(value * UINT8_MAX);
        else if (type == CL_UNORM_INT16)
            data.shorts[x] = (uint16_t)lrintf(value * UINT16_MAX);
        else
            data.floats[x] = value;
    }
    const cl_image_format format = {CL_R, type};
    const cl_image_desc description = {.image_type = CL_MEM_OBJECT_IMAGE1D, .image_width = TEXELS};
    return CREATE(clCreateImage, fixture.context, CL_MEM_COPY_HOST_PTR, &format, &description, &data);
}

TEST_LOOP(formats_and_samplers_change, WIDTH_COUNT)
{
    static const cl_channel_type types[] = {CL_UNORM_INT8, CL_FLOAT, CL_UNORM_INT16};
    use_width(iteration);
    cl_kernel kernel = build_kernel(
        SOURCE(kernel void sample(global float *out, read_only image1d_t image, sampler_t sampler) {
            out[get_global_id(0)] = read_imagef(image, sampler, get_global_id(0) - 2.25f).x;
        }),
        "");
    cl_mem out = make_buffer(SAMPLES * sizeof(float), NULL);
    /* Twelve pairs, and then the first ones again. */
    for (int k = 0; k < 15; k++) {
        cl_addressing_mode addressing = k % 2 ? CL_ADDRESS_CLAMP : CL_ADDRESS_CLAMP_TO_EDGE;
        bool linear = k / 2 % 2;
        const cl_sampler_properties properties[] = {CL_SAMPLER_NORMALIZED_COORDS,
                                                    CL_FALSE,
                                                    CL_SAMPLER_ADDRESSING_MODE,
                                                    addressing,
                                                    CL_SAMPLER_FILTER_MODE,
                                                    linear ? CL_FILTER_LINEAR : CL_FILTER_NEAREST,
                                                    0};
        cl_sampler sampler = CREATE(clCreateSamplerWithProperties, fixture.context, properties);
        cl_mem image = make_texels(types[k / 4 % 3]);
        SET_ARGS(kernel, ARG(out), ARG(image), ARG(sampler));
        launch(kernel, SAMPLES, 0);
        float found[SAMPLES], share = linear ? 0.25f : 0;
        read_buffer(out, sizeof found, found);
        for (int i = 0; i < SAMPLES; i++)
            ck_assert_float_eq_tol(
                found[i], (1 - share) * texel(i - 3, addressing) + share * texel(i - 2, addressing), 1e-4f);
    }
}

/* The product has one bit too many for a float, which only a fused multiply and add keeps. */
static cl_int launch_for_cpu(const char *cpu, float *result)
{
    ck_assert_int_eq(setenv("JETCL_CPU", cpu, true), 0);
    cl_kernel kernel =
        build_kernel("kernel void fuse(global float *x) { *x = *x * *x - (1 + 0x1p-11f); }", "");
    cl_mem x = make_buffer(sizeof(float), &(float){1 + 0x1p-12f});
    SET_ARGS(kernel, ARG(x));
    cl_int code = clEnqueueNDRangeKernel(fixture.queue, kernel, 1, NULL, SIZES(1), NULL, 0, NULL, NULL);
    read_buffer(x, sizeof *result, result);
    return code;
}

TEST(an_unknown_cpu_is_refused)
{
    float result;
    EXPECT_ERROR(CL_OUT_OF_RESOURCES, launch_for_cpu("abacus", &result));
    EXPECT_CONTAINS(take_messages(), "'abacus' is not the name of a CPU");
}

#ifdef __x86_64__
TEST(a_named_cpu_is_used_if_the_host_has_its_vectors)
{
    const struct {
        const char *name;
        bool runs;
        float result;
    } cpus[] = {
        {"x86-64", true, 0},
        {"x86-64-v2", __builtin_cpu_supports("sse4.1"), 0},
        {"x86-64-v3", __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"), 0x1p-24f},
        {"x86-64-v4", __builtin_cpu_supports("avx512bw"), 0x1p-24f},
        /* It has FMA4, which few hosts do, in place of FMA. */
        {"bdver1", __builtin_cpu_supports("sse4.1"), __builtin_cpu_supports("fma4") ? 0x1p-24f : 0},
    };
    for (size_t i = 0; i < JET_COUNT(cpus); i++) {
        float result;
        EXPECT_ERROR(cpus[i].runs ? CL_SUCCESS : CL_OUT_OF_RESOURCES, launch_for_cpu(cpus[i].name, &result));
        if (cpus[i].runs)
            ck_assert_float_eq(result, cpus[i].result);
        else
            EXPECT_CONTAINS(take_messages(), "needs instructions that this one lacks");
    }
}
#endif
