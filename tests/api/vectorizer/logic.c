/* Bitwise expressions in three values, each of which is one instruction with AVX-512. */
#include "twin.h"

#include "support/arith.h"
#include "support/bytes.h"

#include <stdlib.h>

static const struct type {
    const char *name;
    size_t size;
} types[] = {
    {"uint", 4},
    {"ulong", 8},
#ifdef __x86_64__
    /* For NEON, LLVM's register allocator takes minutes over these. */
    {"ushort", 2},
    {"uint16", 64},
#endif
};

/* Every such function is an exclusive or of some of these. */
static const char *const terms[] = {"~(T)0", "a", "b", "(a & b)", "c", "(a | c)", "(b & ~c)", "(a & b & c)"};

enum {
    FUNCTION_COUNT = 1 << JET_COUNT(terms),
    ITEM_COUNT = 64,
};

static uint8_t evaluate(size_t function, uint8_t a, uint8_t b, uint8_t c)
{
    const uint8_t values[JET_COUNT(terms)] = {UINT8_MAX, a, b, a & b, c, a | c, b & ~c, a & b & c};
    uint8_t result = 0;
    for (size_t term = 0; term < JET_COUNT(terms); term++)
        result ^= function >> term & 1 ? values[term] : 0;
    return result;
}

/* Each function has operands of its own, or they would share their terms. */
static cl_kernel build_functions(const struct type *type)
{
    struct jet_bytes source = {0};
    jet_bytes_printf(&source,
                     "typedef %s T;\nkernel void functions(global T *out, global T *in) {\n"
                     "size_t i = get_global_id(0);\nT a, b, c;\n",
                     type->name);
    for (size_t function = 0; function < FUNCTION_COUNT; function++) {
        size_t first = 3 * function * ITEM_COUNT;
        jet_bytes_printf(&source, "a = in[i + %zu], b = in[i + %zu], c = in[i + %zu];\nout[i + %zu] = (T)0",
                         first, first + ITEM_COUNT, first + ITEM_COUNT + ITEM_COUNT, function * ITEM_COUNT);
        for (size_t term = 0; term < JET_COUNT(terms); term++)
            if (function >> term & 1)
                jet_bytes_printf(&source, " ^ %s", terms[term]);
        jet_bytes_printf(&source, ";\n");
    }
    jet_bytes_printf(&source, "}\n");
    cl_kernel kernel = build_kernel(jet_bytes_text(&source), "");
    jet_bytes_free(&source);
    return kernel;
}

TEST_LOOP(computes_every_function_of_three_bits, JET_COUNT(types))
{
    const struct type *type = &types[iteration];
    cl_kernel kernel = build_functions(type);
    size_t row = ITEM_COUNT * type->size, size = FUNCTION_COUNT * row;
    uint8_t *operands = random_bytes(3 * size), *results = malloc(size);
    cl_mem out = make_buffer(size, NULL);
    SET_ARGS(kernel, ARG(out), ARG(make_buffer(3 * size, operands)));
    launch(kernel, ITEM_COUNT, 0);
    read_buffer(out, size, results);
    for (size_t i = 0; i < size; i++) {
        size_t function = i / row;
        const uint8_t *a = operands + 3 * function * row + i % row;
        if (results[i] != evaluate(function, a[0], a[row], a[2 * row]))
            ck_abort_msg("%s: function %#zx is wrong at byte %zu", type->name, function, i % row);
    }
    free(operands);
    free(results);
}
