/* The integer functions, and the relational ones on integers, against arithmetic in 128 bits. */
#include "elementwise.h"

static __int128 lesser(__int128 a, __int128 b)
{
    return a < b ? a : b;
}

static __int128 greater(__int128 a, __int128 b)
{
    return a > b ? a : b;
}

static __int128 saturate(enum element type, __int128 value)
{
    return lesser(greater(value, least_of(type)), most_of(type));
}

/* Only products of two ulongs do not fit a signed 128-bit integer. */
static __int128 high_half(enum element type, __int128 x, __int128 y)
{
    return type == ULONG ? (__int128)(((unsigned __int128)x * y) >> 64) : (x * y) >> bits_of(type);
}

static __int128 saturated_mad(enum element type, __int128 x, __int128 y, __int128 z)
{
    return type == ULONG && high_half(type, x, y) != 0 ? most_of(type) : saturate(type, x * y + z);
}

static __int128 rotated(int width, unsigned __int128 bits, uint64_t distance)
{
    distance %= width;
    return (__int128)(bits << distance | bits >> (width - distance));
}

static __int128 reversed(int width, uint64_t bits)
{
    uint64_t result = 0;
    for (int i = 0; i < width; i++)
        result = result << 1 | (bits >> i & 1);
    return result;
}

#define FUNCTIONS(X)                                                                                         \
    X("abs(x)", unsigned_type, greater(x, -x))                                                               \
    X("abs_diff(x, y)", unsigned_type, greater(x - y, y - x))                                                \
    X("add_sat(x, y)", type, saturate(type, x + y))                                                          \
    X("sub_sat(x, y)", type, saturate(type, x - y))                                                          \
    X("hadd(x, y)", type, (x + y) >> 1)                                                                      \
    X("rhadd(x, y)", type, (x + y + 1) >> 1)                                                                 \
    X("min(x, y)", type, lesser(x, y))                                                                       \
    X("max(x, y)", type, greater(x, y))                                                                      \
    X("clamp(x, min(y, z), max(y, z))", type, lesser(greater(x, lesser(y, z)), greater(y, z)))               \
    X("clamp(x, (ELEMENT)2, (ELEMENT)100)", type, lesser(greater(x, 2), 100))                                \
    X("clz(x)", type, bits ? __builtin_clzll(bits) - (64 - width) : width)                                   \
    X("ctz(x)", type, bits ? __builtin_ctzll(bits) : width)                                                  \
    X("popcount(x)", type, __builtin_popcountll(bits))                                                       \
    X("rotate(x, y)", type, rotated(width, bits, (uint64_t)y))                                               \
    X("bit_reverse(x)", type, reversed(width, bits))                                                         \
    X("mul_hi(x, y)", type, high_half(type, x, y))                                                           \
    X("mad_hi(x, y, z)", type, high_half(type, x, y) + z)                                                    \
    X("mad_sat(x, y, z)", type, saturated_mad(type, x, y, z))                                                \
    X("bitselect(x, y, z)", type, (x & ~z) | (y & z))                                                        \
    X("select(x, y, z)", type, (evaluation->length == 1 ? z : (z >> (width - 1)) & 1) ? y : x)

/* Every triple of the values at the type's edges, then random ones. */
static struct evaluation *integer_operands(enum element type, int length)
{
    const __int128 edges[] = {
        0, 1, -1, least_of(type), least_of(type) + 1, most_of(type), most_of(type) / 2 + 1, bits_of(type)};
    const size_t count = JET_COUNT(edges);
    struct evaluation *evaluation = new_evaluation(type, length);
    for (size_t i = 0; i < OPERAND_COUNT; i++) {
        bool edge = i < count * count * count;
        evaluation->x[i] = integer_bits(type, edge ? edges[i % count] : random_bits());
        evaluation->y[i] = integer_bits(type, edge ? edges[i / count % count] : random_bits() >> i % 64);
        evaluation->z[i] = integer_bits(type, edge ? edges[i / count / count] : random_bits());
    }
    return evaluation;
}

#define ADD(text, result, expected) add_expression(evaluation, result, "%s", text);
#define CHECK(text, result, expected) expect_result(evaluation, row++, i, integer_bits(result, expected));

TEST_LOOP(functions_of_every_type, FLOAT *LENGTH_COUNT)
{
    enum element type = iteration / LENGTH_COUNT;
    enum element unsigned_type = type | 1;
    int width = bits_of(type);
    struct evaluation *evaluation = integer_operands(type, length_for(iteration % LENGTH_COUNT, type));
    FUNCTIONS(ADD)
    if (type < LONG)
        add_expression(evaluation, type + 2, "upsample(x, N(as_%s)(y))", name_of(unsigned_type));
    evaluate(evaluation);

    for (size_t i = 0; i < OPERAND_COUNT; i++) {
        uint64_t bits = evaluation->x[i];
        __int128 x = integer_value(type, bits);
        __int128 y = integer_value(type, evaluation->y[i]);
        __int128 z = integer_value(type, evaluation->z[i]);
        size_t row = 0;
        FUNCTIONS(CHECK)
        if (type < LONG)
            expect_result(evaluation, row, i, bits << width | evaluation->y[i]);
    }
}

TEST_LOOP(products_of_24_bits_wrap, 2 * LENGTH_COUNT)
{
    enum element type = INT + iteration / LENGTH_COUNT;
    struct evaluation *evaluation = integer_operands(type, length_for(iteration % LENGTH_COUNT, type));
    add_expression(evaluation, type, "mad24(x >> 8, y >> 8, z)");
    add_expression(evaluation, LONG, "N(convert_long)(mul24(x >> 8, y >> 8))");
    evaluate(evaluation);

    for (size_t i = 0; i < OPERAND_COUNT; i++) {
        __int128 product =
            (integer_value(type, evaluation->x[i]) >> 8) * (integer_value(type, evaluation->y[i]) >> 8);
        expect_result(evaluation, 0, i, integer_bits(type, product + evaluation->z[i]));
        expect_result(evaluation, 1, i, integer_bits(LONG, integer_value(type, integer_bits(type, product))));
    }
}

TEST_LOOP(bit_fields_from_empty_to_full, FLOAT)
{
    enum element type = iteration;
    int width = bits_of(type);
    const int fields[][2] = {{0, 0}, {width, 0}, {0, width}, {width - 1, 1}, {2, 5}};
    struct evaluation *evaluation =
        integer_operands(type, length_for((iteration + iteration / 2) % LENGTH_COUNT, type));
    for (size_t f = 0; f < JET_COUNT(fields); f++) {
        add_expression(evaluation, type, "bitfield_insert(x, y, %du, %du)", fields[f][0], fields[f][1]);
        add_expression(evaluation, type | 1, "bitfield_extract_unsigned(x, %du, %du)", fields[f][0],
                       fields[f][1]);
        add_expression(evaluation, type & ~1, "bitfield_extract_signed(x, %du, %du)", fields[f][0],
                       fields[f][1]);
    }
    evaluate(evaluation);

    for (size_t f = 0; f < JET_COUNT(fields); f++) {
        __int128 place = (__int128)1 << fields[f][0];
        __int128 range = (__int128)1 << fields[f][1];
        for (size_t i = 0; i < OPERAND_COUNT; i++) {
            __int128 field = evaluation->x[i] / place % range;
            __int128 replaced = evaluation->x[i] + (evaluation->y[i] % range - field) * place;
            expect_result(evaluation, 3 * f, i, integer_bits(type, replaced));
            expect_result(evaluation, 3 * f + 1, i, integer_bits(type, field));
            expect_result(evaluation, 3 * f + 2, i,
                          integer_bits(type, 2 * field < range ? field : field - range));
        }
    }
}

TEST_LOOP(dot_products_of_bytes, 4)
{
    enum element a = iteration & 1 ? UCHAR : CHAR;
    enum element b = iteration & 2 ? UCHAR : CHAR;
    enum element result = a == UCHAR && b == UCHAR ? UINT : INT;
    const char *packed = (const char *[]){"ss_int", "us_int", "su_int", "uu_uint"}[iteration];
    struct evaluation *evaluation = integer_operands(UINT, 1);
    add_expression(evaluation, result, "dot(as_%s4(x), as_%s4(y))", name_of(a), name_of(b));
    add_expression(evaluation, result, "dot_4x8packed_%s(x, y)", packed);
    add_expression(evaluation, result, "dot_acc_sat(as_%s4(x), as_%s4(y), as_%s(z))", name_of(a), name_of(b),
                   name_of(result));
    add_expression(evaluation, result, "dot_acc_sat_4x8packed_%s(x, y, as_%s(z))", packed, name_of(result));
    evaluate(evaluation);

    for (size_t i = 0; i < OPERAND_COUNT; i++) {
        __int128 product = 0;
        for (int shift = 0; shift < 32; shift += 8)
            product += integer_value(a, evaluation->x[i] >> shift & 0xff) *
                       integer_value(b, evaluation->y[i] >> shift & 0xff);
        __int128 total = saturate(result, product + integer_value(result, evaluation->z[i]));
        for (size_t row = 0; row < 4; row++)
            expect_result(evaluation, row, i, integer_bits(result, row < 2 ? product : total));
    }
}

TEST(any_and_all_look_at_top_bits)
{
    cl_kernel kernel = build_kernel(SOURCE(kernel void k(global short *x, global int *out) {
                                        size_t i = get_global_id(0);
                                        short3 v = vload3(i, x);
                                        out[i] = 1000 * any(v) + 100 * all(v) + 10 * any(v.x) +
                                                 all(convert_long16(v.xyzxyzxyzxyzxyzx));
                                    }),
                                    "");
    cl_mem x = make_buffer(12 * sizeof(short), (short[]){1, 2, 3, 0, 0, -1, -5, -32768, -1, -1, 1, -1});
    cl_mem out = make_buffer(4 * sizeof(int), NULL);
    SET_ARGS(kernel, ARG(x), ARG(out));
    launch(kernel, 4, 0);
    EXPECT_BUFFER(out, int, 0, 1000, 1111, 1010);
}
