/* Integer division, which vectors do by way of doubles and reciprocals, at the values where those are
 * weakest. */
#include "twin.h"

#include "support/arith.h"

#include <stdio.h>
#include <string.h>

static const struct type {
    const char *name;
    unsigned size;
    unsigned components; /* scalars below int are promoted, but vectors are not */
    bool is_signed;
} types[] = {
    {"char", 1, 2, true}, {"uchar", 1, 2, false}, {"short", 2, 2, true}, {"ushort", 2, 1, false},
    {"int", 4, 1, true},  {"uint", 4, 1, false},  {"long", 8, 1, true},  {"ulong", 8, 1, false},
};

static const uint64_t factors[] = {1, 2, 3, 7, 49, 107, 255, 641, 65535, 65537, 6700417, 0x7fffffff};

enum {
    VALUE_COUNT = 6 * JET_COUNT(factors) + 2,
    RESULT_COUNT = 4,
};

static const char source[] = SOURCE(kernel void divide(global T *out, global T *a, global T *b, S shared) {
    size_t i = get_global_id(0), count = get_global_size(0);
    T x = a[i], y = b[i];
    out[i] = x / y;
    out[count + i] = x % shared;
    if (i % 7 != 3) {
        out[2 * count + i] = x % y;
        out[3 * count + i] = x / shared;
    }
});

static __int128 element(const struct type *type, const uint8_t *array, size_t index)
{
    uint64_t bits = 0;
    memcpy(&bits, array + index * type->size, type->size);
    bool is_negative = type->is_signed && bits >> (8 * type->size - 1);
    return (__int128)bits - ((__int128)is_negative << 8 * type->size);
}

/* Each factor, its largest multiple and the number below that, and their negations. */
static void list_values(const struct type *type, uint8_t *array)
{
    uint64_t largest = UINT64_MAX >> (64 - 8 * type->size + type->is_signed);
    uint64_t values[VALUE_COUNT] = {0, largest + 1};
    for (size_t i = 0; i < JET_COUNT(factors); i++) {
        uint64_t multiple = largest - largest % factors[i];
        uint64_t six[] = {factors[i], multiple, multiple - 1, -factors[i], -multiple, 1 - multiple};
        memcpy(values + 2 + 6 * i, six, sizeof six);
    }
    for (size_t i = 0; i < 2 * VALUE_COUNT; i++)
        memcpy(array + i * type->size, &values[i % VALUE_COUNT], type->size);
}

/* Dividing by 0, or with a quotient that does not fit, may give anything but must not trap. */
static void expect_result(const struct type *type, __int128 x, __int128 y, bool is_remainder, __int128 found)
{
    if (y == 0 || (y == -1 && x == -((__int128)1 << (8 * type->size - 1))))
        return;
    if (found != (is_remainder ? x % y : x / y))
        ck_abort_msg("%s: %#lx %c %#lx gave %#lx", type->name, (uint64_t)x, is_remainder ? '%' : '/',
                     (uint64_t)y, (uint64_t)found);
}

TEST_LOOP(divides_every_pair_of_extremes, JET_COUNT(types) * WIDTH_COUNT)
{
    use_width(iteration % WIDTH_COUNT);
    const struct type *type = &types[iteration / WIDTH_COUNT];
    char options[64];
    snprintf(options, sizeof options, "-DS=%s -DT=%s%s", type->name, type->name,
             type->components > 1 ? "2" : "");
    cl_kernel kernel = build_kernel(source, options);

    uint8_t values[2 * VALUE_COUNT * sizeof(uint64_t)],
        results[RESULT_COUNT * VALUE_COUNT * sizeof(uint64_t)];
    size_t size = VALUE_COUNT * type->size;
    list_values(type, values);
    cl_mem out = make_buffer(RESULT_COUNT * size, NULL), dividends = make_buffer(size, values);
    for (size_t turn = 0; turn < VALUE_COUNT; turn++) {
        const uint8_t *divisors = values + turn * type->size;
        SET_ARGS(kernel, ARG(out), ARG(dividends), ARG(make_buffer(size, divisors)), {type->size, divisors});
        launch(kernel, VALUE_COUNT / type->components, 0);
        read_buffer(out, RESULT_COUNT * size, results);
        for (size_t i = 0; i < VALUE_COUNT; i++)
            for (size_t k = 0; k < (i / type->components % 7 == 3 ? 2 : RESULT_COUNT); k++)
                expect_result(type, element(type, values, i), element(type, divisors, k % 2 ? 0 : i),
                              k == 1 || k == 2, element(type, results, k * VALUE_COUNT + i));
    }
}

TWIN(longs_by_constants, {
    size_t i = get_global_id(0);
    ulong x = ((ulong)in[2 * i] << 32 | in[2 * i + 1]) >> (i % 3 ? 0 : i % 64);
    ulong mixed =
        x % 2147483647 + x / 3 + (ulong)((long)x / -1000000007) + (ulong)((long)x % 0x7ffffffffffffffe);
    out[2 * i] = mixed;
    out[2 * i + 1] = mixed >> 32;
})
TWIN_TEST(longs_by_constants)
{
    COMPARE(.size = {3001}, .words = 6002);
}
