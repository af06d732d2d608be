/* Pointers that leave their object, their alignment or their kernel. */
#include "twin.h"

enum {
    ITEMS = 64,
};

TWIN(private_words_at_any_byte, {
    uint id = get_global_id(0), words[8], hash = 0;
    ulong longs[4];
    for (int i = 0; i < 8; i++)
        words[i] = in[id] * (i + 3);
    for (int i = 0; i < 4; i++)
        longs[i] = words[i + 2] * 0x100000003UL;
    *(uint *)((uchar *)words + m) = id;
    for (int i = 0; i < n; i++)
        hash = hash * 31 + *(uint *)((uchar *)words + i) + *(ushort *)((uchar *)words + (i + id) % 31) +
               (*(ulong *)((uint *)longs + i % 7) >> 20);
    out[id] = hash;
})
TWIN_TEST(private_words_at_any_byte)
{
    COMPARE(.size = {ITEMS}, .words = ITEMS, .n = 29, .m = 5);
}

TWIN(a_distance_leads_to_another_buffer, {
    uint id = get_global_id(0);
    long distance = out - in;
    out[id] = id;
    uint first = in[distance + id];
    out[id] = first * 3;
    ((global uint *)in)[distance + id] += 5;
    out[id] += *(global const uint *)((global const char *)(in + id) + ((ulong)out - (ulong)in));
})
TWIN_TEST(a_distance_leads_to_another_buffer)
{
    COMPARE(.size = {ITEMS}, .words = ITEMS);
}

TWIN(a_stored_distance_leads_to_another_array, {
    uint id = get_global_id(0), a[4] = {1, 2, 3, 4}, b[4] = {5, 6, 7, 8};
    long distances[2] = {0, b - a};
    b[id & 3] = in[id];
    a[distances[n] + m] += 9;
    out[id] = b[m] + a[distances[id & 1] + (id & 3)];
})
TWIN_TEST(a_stored_distance_leads_to_another_array)
{
    COMPARE(.size = {ITEMS}, .words = ITEMS, .n = 1, .m = 2);
}

TEST_LOOP(stray_reads_stay_near_their_objects, 3 * WIDTH_COUNT)
{
    static const size_t sizes[] = {ITEMS * sizeof(cl_int4), 256 << 10, 2 << 20};
    use_width(iteration % WIDTH_COUNT);
    cl_kernel kernel = build_kernel(
        SOURCE(constant int weights[3] = {1, 2, 3};
               kernel void k(global const int4 *ones, global const int *places, global int *out, int count) {
                   int id = get_global_id(0), place = places[id], sum = 0, own[3] = {id, 10, 20};
                   for (int i = -1; i < 4; i++)
                       sum += (i >= 0 && i < 3) * (weights[i] + own[i]);
                   int4 whole = ones[place];
                   sum += (place >= 0 && place < count) *
                          (whole.x + whole.y + whole.w + ((global const char *)ones)[16 * place] +
                           ((global const long *)ones)[2 * place]);
                   out[id] = sum;
               }),
        "");
    size_t size = sizes[iteration / WIDTH_COUNT];
    int count = (int)(size / sizeof(cl_int4));
    int places[ITEMS], expected[ITEMS];
    for (int i = 0; i < ITEMS; i++) {
        places[i] = i % 3 == 0 ? -1 - i % 8 : i % 3 == 1 ? count + i % 8 : i;
        expected[i] = i + 36 + (i % 3 == 2 ? 5 : 0);
    }
    cl_mem ones = make_buffer(size, NULL);
    EXPECT_OK(clEnqueueFillBuffer(fixture.queue, ones, &(int){1}, sizeof(int), 0, size, 0, NULL, NULL));
    cl_mem out = make_buffer(sizeof expected, NULL);
    SET_ARGS(kernel, ARG(ones), ARG(make_buffer(sizeof places, places)), ARG(out), ARG(count));
    launch(kernel, ITEMS, 0);
    EXPECT_ELEMENTS(out, expected, ITEMS);
}

TEST_LOOP(reads_that_are_known_to_stray_from_private_arrays_give_values, WIDTH_COUNT)
{
    use_width(iteration);
    cl_kernel kernel = build_kernel(SOURCE(kernel void k(global int *out) {
                                        int id = get_global_id(0), own[4], fixed[3] = {5, 6, 7};
                                        for (int i = 0; i < 4; i++)
                                            own[i] = 10 * id + i;
                                        int chosen = id & 1 ? -1 : 1, last = id & 2 ? 3 : 4;
                                        int before = clamp((int)get_work_dim(), 0, 0) - 1;
                                        out[id] = (own[chosen] & -(chosen >= 0)) + own[last] * (last < 4) +
                                                  (fixed[before] & -(before >= 0)) + fixed[before + 2];
                                    }),
                                    "");
    int expected[ITEMS];
    for (int i = 0; i < ITEMS; i++)
        expected[i] = (i & 1 ? 0 : 10 * i + 1) + (i & 2 ? 10 * i + 3 : 0) + 6;
    cl_mem out = make_buffer(sizeof expected, NULL);
    SET_ARGS(kernel, ARG(out));
    launch(kernel, ITEMS, 0);
    EXPECT_ELEMENTS(out, expected, ITEMS);
}

TEST(a_constant_is_one_object_for_all_kernels)
{
    cl_program program = build_program(
        SOURCE(
            constant int table[4] = {2, 3, 5, 7}; constant char *constant names[2] = {"first", "second"};
            constant int *global initial = table + 1; constant int *global kept; constant char *global name;
            kernel void keep(int i) {
                kept = table + i;
                name = names[i - 2];
            } kernel void use(global int *out, int i) {
                out[0] = kept - table;
                out[1] = initial + 3 == table + 4;
                out[2] = *kept + table[i];
                out[3] = name == names[i];
            }),
        "-cl-std=CL3.0");
    cl_kernel keep = make_kernel(program, "keep"), use = make_kernel(program, "use");
    cl_mem out = make_buffer(4 * sizeof(int), NULL);
    SET_ARGS(keep, ARG(3));
    SET_ARGS(use, ARG(out), ARG(1));
    launch(keep, 1, 1);
    launch(use, 1, 1);
    EXPECT_BUFFER(out, int, 3, 1, 10, 1);
}

TEST(a_constant_has_one_address_without_global_variables)
{
    cl_program program =
        build_program(SOURCE(
                          constant int table[4] = {2, 3, 5, 7}; kernel void keep(global ulong * kept) {
                              *kept = (ulong)&table[2];
                          } kernel void use(global ulong * kept) { *kept -= (ulong)table; }),
                      "");
    cl_mem kept = make_buffer(sizeof(cl_ulong), NULL);
    for (int i = 0; i < 2; i++) {
        cl_kernel kernel = make_kernel(program, i ? "use" : "keep");
        SET_ARGS(kernel, ARG(kept));
        launch(kernel, 1, 1);
    }
    EXPECT_BUFFER(kept, cl_ulong, 8);
}
