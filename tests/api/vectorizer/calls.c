/* Functions that stay out of line, at each width and in each tier. */
#include "support/bytes.h"
#include "twin.h"

#include <stdlib.h>

#define COUNT 75

#define TWICE(x) x x
#define STIR                                                                                                 \
    TWICE(TWICE(TWICE(TWICE(TWICE(a += (b ^ 77) * 9 + (a >> 3); b = (b << 5 | b >> 27) + (a & 1234567);)))))
#define TEXT(...) SOURCE(__VA_ARGS__)
#define NOINLINE __attribute__((noinline)) static

/* One text is both kernel and reference. `work` gives a work-item's result. */
#define PROGRAM(name, ...)                                                                                   \
    __VA_ARGS__                                                                                              \
    TEST_LOOP(name, WIDTH_COUNT)                                                                             \
    {                                                                                                        \
        use_width(iteration);                                                                                \
        compare_with_host(                                                                                   \
            TEXT(__VA_ARGS__ uint work(global uint * data, uint i) { return name##_work(data, i); }),        \
            name##_work);                                                                                    \
    }

static uint host_id;
#define ID host_id

static void compare_with_host(const char *functions, uint (*work)(uint *, uint))
{
    uint *data = random_bytes(sizeof(uint[2 * COUNT]));
    cl_mem buffer = make_fenced_buffer(sizeof(uint[2 * COUNT]), data, false);
    struct jet_bytes source = {0};
    jet_bytes_printf(
        &source, "#define host_id get_global_id(0)\n%s\n%s", functions,
        "kernel void k(global uint *data) { data[get_global_id(0)] = work(data, get_global_id(0)); }");
    cl_kernel kernel = build_kernel(source.data, "-cl-std=CL3.0");
    SET_ARGS(kernel, ARG(buffer));
    launch(kernel, COUNT, 0);
    for (host_id = 0; host_id < COUNT; host_id++)
        data[host_id] = work(data, host_id);
    EXPECT_ELEMENTS(buffer, data, (size_t)2 * COUNT);
}

// clang-format off
PROGRAM(a_tree_of_calls_with_ids_at_its_leaves,
    NOINLINE uint leaf(uint a, uint b) { a += ID; STIR return a ^ b; }
    NOINLINE uint twig(uint a, uint b) { TWICE(TWICE(TWICE(a = leaf(a + 1, b);))) return a; }
    NOINLINE uint branch(uint a, uint b) { TWICE(TWICE(TWICE(a = a & 1 ? twig(a, b) : twig(b, 7);))) return a; }
    static uint a_tree_of_calls_with_ids_at_its_leaves_work(uint *data, uint i)
    {
        uint a = data[i];
        TWICE(TWICE(TWICE(a = branch(a, i);)))
        return a;
    })

PROGRAM(a_callee_writes_only_for_the_lanes_that_call_it,
    NOINLINE void add_to(uint *place, uint a, uint b) { STIR *place += a ^ b; }
    static uint a_callee_writes_only_for_the_lanes_that_call_it_work(uint *data, uint i)
    {
        uint own[3] = {1, 2, 3}, x = data[i];
        // NOLINTNEXTLINE(bugprone-macro-repeated-side-effects): repeating them is the point.
        TWICE(TWICE(if (x & 1) add_to(&data[COUNT + i], x, i); x >>= 1;
                    for (uint t = 0; t < (x & 3); t++) add_to(&own[(x + t) % 3], t, 5);))
        return own[0] + own[1] * 3 + own[2] * 5 + data[COUNT + i];
    })

PROGRAM(a_callee_has_arrays_and_a_struct_by_value,
    struct words { uint all[9]; };
    NOINLINE uint look_up(struct words words, uint a)
    {
        uint table[8], b = words.all[a % 9]++;
        for (uint k = 0; k < 8; k++)
            table[k] = words.all[k] * k;
        STIR
        if (a & 64)
            return b;
        return table[a & 7] + table[b & 7];
    }
    static uint a_callee_has_arrays_and_a_struct_by_value_work(uint *data, uint i)
    {
        struct words words;
        for (uint k = 0; k < 9; k++)
            words.all[k] = data[i] + k;
        uint sum = 0;
        TWICE(TWICE(TWICE(sum += look_up(words, sum + i);)))
        return sum;
    })

PROGRAM(recursion_becomes_a_loop,
    static uint divisor(uint a, uint b) { return b ? divisor(b, a % b) : a; }
    static uint factorial(uint n) { return n ? n * factorial(n - 1) : 1; }
    static uint is_odd(uint n);
    static uint is_even(uint n) { return n ? is_odd(n - 1) : 1; }
    static uint is_odd(uint n) { return n ? is_even(n - 1) : 0; }
    static uint recursion_becomes_a_loop_work(uint *data, uint i)
    {
        return divisor(data[i], 360) + factorial(i % 9) * 2 + is_even(i);
    })
// clang-format on

TEST_LOOP(many_samples_share_their_code, 2)
{
    use_width(iteration * 3);
    static float texels[4 * 4 * 4][4];
    for (int i = 0; i < 4 * 4 * 4; i++)
        texels[i][0] = (float)i;
    cl_image_desc shape = {
        .image_type = CL_MEM_OBJECT_IMAGE3D, .image_width = 4, .image_height = 4, .image_depth = 4};
    cl_mem volume = CREATE(clCreateImage, fixture.context, CL_MEM_COPY_HOST_PTR,
                           (&(cl_image_format){CL_RGBA, CL_FLOAT}), &shape, texels);
    cl_kernel kernel = build_kernel(
        TEXT(kernel void k(read_only image3d_t volume, __global float *out) {
            const sampler_t linear = CLK_FILTER_LINEAR | CLK_ADDRESS_CLAMP_TO_EDGE;
            float4 at = (float4)(0.5F + get_global_id(0) / 4.0F, 0.5F, 1, 0);
            float sum = 0;
            TWICE(TWICE(TWICE(TWICE(TWICE(sum += read_imagef(volume, linear, at).x; at.y += 0.0625F;)))))
            out[get_global_id(0)] = sum;
        }),
        "");
    cl_mem out = make_buffer(sizeof(float[12]), NULL);
    SET_ARGS(kernel, ARG(volume), ARG(out));
    launch(kernel, 12, 0);
    float expected[12];
    for (int i = 0; i < 12; i++)
        expected[i] = 32 * ((float)i / 4 + 8) + 4 * 0.0625F * 496;
    EXPECT_ELEMENTS(out, expected, 12);
}
