/*
 * Structs and three-element vectors passed by value between small scalars.
 * Each work-item owns its copy of a struct argument and may change it.
 */
#include "case.h"

static const char source[] =
    "typedef struct { float re, im; } pair;\n"
    "typedef struct { char tag; long wide; short s; float3 v; uchar tail[3]; uint table[5]; } mixed;\n"
    "typedef struct { char c; } tiny;\n"
    "kernel void k(char a, pair p, uchar3 b, mixed m, short c, long3 d, tiny t, float3 e,\n"
    "              int16 f, global const mixed *list, global uint *out) {\n"
    "    uint g = get_global_id(0);\n"
    "    m.table[g % 5] += g;\n"
    "    p.im += g;\n"
    "    out += g * 16;\n"
    "    out[0] = a; out[1] = p.re; out[2] = p.im; out[3] = b.x + 256 * b.z;\n"
    "    out[4] = m.tag; out[5] = m.wide >> 32; out[6] = m.s; out[7] = m.v.z;\n"
    "    out[8] = m.tail[2]; out[9] = m.table[g % 5] + m.table[(g + 1) % 5];\n"
    "    out[10] = c + t.c; out[11] = d.z >> 32; out[12] = e.y + e.z; out[13] = f.sf - f.s1;\n"
    "    out[14] = sizeof(mixed); out[15] = list[g & 1].v.y;\n"
    "}";

struct pair {
    cl_float re, im;
};

struct mixed {
    cl_char tag;
    cl_long wide;
    cl_short s;
    cl_float3 v;
    cl_uchar tail[3];
    cl_uint table[5];
};

struct tiny {
    cl_char c;
};

TEST(passes_structs_and_vectors_by_value)
{
    enum {
        ITEMS = 48,
        WORDS = 16
    };
    cl_char a = -3;
    struct pair p = {11, 12};
    cl_uchar3 b = {{1, 2, 3}};
    struct mixed m[2] = {{-9, 77ll << 32, -300, {{4, 5, 6}}, {7, 8, 9}, {100, 200, 300, 400, 500}},
                         {.v = {{0, 55, 0}}}};
    cl_short c = -1000;
    cl_long3 d = {{1, 2, 21ll << 32}};
    struct tiny t = {17};
    cl_float3 e = {{1, 20, 300}};
    cl_int16 f = {{0, 8, [15] = 50}};

    cl_uint expected[ITEMS * WORDS];
    for (cl_uint g = 0; g < ITEMS; g++) {
        cl_uint sum = m->table[g % 5] + g + m->table[(g + 1) % 5], y = g & 1 ? 55 : 5;
        cl_uint row[WORDS] = {-3, 11, 12 + g, 769, -9, 77, -300, 6, 9, sum, -983, 21, 320, 42, sizeof *m, y};
        memcpy(expected + g * WORDS, row, sizeof row);
    }

    cl_kernel kernel = build_kernel(source, "");
    cl_mem list = make_buffer(sizeof m, m), out = make_buffer(sizeof expected, NULL);
    SET_ARGS(kernel, ARG(a), ARG(p), ARG(b), {sizeof *m, m}, ARG(c), ARG(d), ARG(t), ARG(e), ARG(f),
             ARG(list), ARG(out));
    /* clSetKernelArg has taken a copy, which the first launch must not change either. */
    memset(m, 0, sizeof m);
    for (int round = 0; round < 2; round++) {
        launch(kernel, ITEMS, 24);
        EXPECT_ELEMENTS(out, expected, JET_COUNT(expected));
    }
}
