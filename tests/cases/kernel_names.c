/*
 * Kernels and functions may bear the names of C library functions, which OpenCL C does not have, or names
 * of 400 characters. Copies and clears that the compiler makes itself must not call the user's memcpy.
 */
#include "case.h"
#include "support/bytes.h"

static const char common[] = "typedef struct { uint w[300]; } block;\n"
                             "uint memmove(uint x) { return x + 1; }\n"
                             "uint sinf(uint x) { return x * 2; }\n"
                             "uint body(global block *b, uint salt) {\n"
                             "    block zero = {{0}};\n"
                             "    zero.w[b[0].w[0] % 300] = salt;\n"
                             "    b[1] = b[0];\n"
                             "    b[2] = zero;\n"
                             "    return sinf(memmove(salt));\n"
                             "}\n";

enum {
    WORDS = 300,
    LONG_NAME = 400
};

TEST(runs_awkwardly_named_kernels)
{
    static char long_a[LONG_NAME + 1], long_b[LONG_NAME + 1];
    memset(long_a, 'n', LONG_NAME);
    memset(long_b, 'n', LONG_NAME);
    long_b[LONG_NAME - 1] = 'b';
    const char *names[] = {"free", "write", "exit", "index", "expf", long_a, long_b, "memcpy", "memset"};

    struct jet_bytes source = {0};
    jet_bytes_printf(&source, "%s", common);
    for (cl_uint i = 0; i < JET_COUNT(names); i++)
        jet_bytes_printf(&source, "kernel void %s(global block *b) { b[3].w[0] = body(b, %u); }\n", names[i],
                         i + 1);
    cl_program program = build_program(jet_bytes_text(&source), "");

    for (cl_uint i = 0; i < JET_COUNT(names); i++) {
        cl_uint blocks[4][WORDS];
        for (cl_uint j = 0; j < 4 * WORDS; j++)
            blocks[j / WORDS][j % WORDS] = scramble(j + i);
        cl_mem buffer = make_buffer(sizeof blocks, blocks);
        cl_kernel kernel = make_kernel(program, names[i]);
        SET_ARGS(kernel, ARG(buffer));
        launch(kernel, 1, 1);

        memcpy(blocks[1], blocks[0], sizeof blocks[0]);
        memset(blocks[2], 0, sizeof blocks[2]);
        blocks[2][blocks[0][0] % WORDS] = i + 1;
        blocks[3][0] = (i + 2) * 2;
        EXPECT_ELEMENTS(buffer, (cl_uint *)blocks, 4 * WORDS);
    }
}
