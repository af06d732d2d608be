#include "elementwise.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Each operand and each expression has a row of this size in its buffer. */
#define ROW_SIZE (OPERAND_COUNT * sizeof(uint64_t))

const char *name_of(enum element element)
{
    static const char *const names[] = {"char", "uchar", "short", "ushort", "int", "uint",
                                        "long", "ulong", "float", "double", "half"};
    return names[element];
}

int bits_of(enum element element)
{
    static const int bits[] = {8, 8, 16, 16, 32, 32, 64, 64, 32, 64, 16};
    return bits[element];
}

__int128 least_of(enum element integer)
{
    return name_of(integer)[0] == 'u' ? 0 : -((__int128)1 << (bits_of(integer) - 1));
}

__int128 most_of(enum element integer)
{
    return least_of(integer) + ((__int128)1 << bits_of(integer)) - 1;
}

uint64_t integer_bits(enum element integer, __int128 value)
{
    return (uint64_t)value & (UINT64_MAX >> (64 - bits_of(integer)));
}

__int128 integer_value(enum element integer, uint64_t bits)
{
    return bits > most_of(integer) ? bits + 2 * least_of(integer) : bits;
}

union number {
    uint64_t bits;
    _Float16 as_half;
    float as_float;
    double as_double;
};

long double value_of(enum element element, uint64_t bits)
{
    union number number = {bits};
    if (element < FLOAT)
        return (long double)integer_value(element, bits);
    if (element == HALF)
        return number.as_half;
    return element == FLOAT ? number.as_float : number.as_double;
}

uint64_t floating_bits(enum element floating, long double value)
{
    union number number = {0};
    if (floating == FLOAT)
        number.as_float = (float)value;
    else if (floating == HALF)
        number.as_half = (_Float16)value;
    else
        number.as_double = (double)value;
    return number.bits;
}

uint64_t random_bits(void)
{
    static uint64_t state = 0x9e3779b97f4a7c15;
    state ^= state << 13;
    state ^= state >> 7;
    state ^= state << 17;
    return state;
}

int length_for(int choice, int test_case)
{
    static const int vector_lengths[] = {3, 16, 2, 8, 4};
    return choice == 0 ? 1 : vector_lengths[test_case % 5];
}

struct evaluation *new_evaluation(enum element element, int length)
{
    struct evaluation *evaluation = allocate(sizeof(*evaluation));
    evaluation->element = element;
    evaluation->length = length;
    return evaluation;
}

void add_expression(struct evaluation *evaluation, enum element result, const char *format, ...)
{
    ck_assert_uint_lt(evaluation->expression_count, JET_COUNT(evaluation->expressions));
    struct expression *expression = &evaluation->expressions[evaluation->expression_count++];
    expression->result = result;

    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(expression->text, sizeof(expression->text), format, arguments);
    va_end(arguments);
    ck_assert_int_lt(length, sizeof(expression->text));
}

static char *source_of(const struct evaluation *evaluation)
{
    char *source = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&source, &size);
    ck_assert_ptr_nonnull(out);

    fputs("#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n", out);
    if (evaluation->length == 1)
        fputs("#define N(name) name\n#define vload(i, p) (p)[i]\n#define vstore(v, i, p) (p)[i] = (v)\n",
              out);
    else
        fprintf(out, "#define N(name) name##%d\n", evaluation->length);
    fprintf(out,
            "#define JOIN(a, b) a##b\n#define SUFFIXED(a, b) JOIN(a, b)\n"
            "#define ROW(type, buffer, row) (global type *)(buffer + row * %zu)\n"
            "kernel void k(global char *in, global char *out) {\n"
            "size_t i = get_global_id(0);\n",
            ROW_SIZE);
    const char *type = name_of(evaluation->element);
    fprintf(out, "typedef %s ELEMENT;\n", type);
    for (int row = 0; row < 3; row++)
        fprintf(out, "N(%s) %c = N(vload)(i, ROW(ELEMENT, in, %d));\n", type, "xyz"[row], row);
    for (size_t row = 0; row < evaluation->expression_count; row++) {
        const struct expression *expression = &evaluation->expressions[row];
        fprintf(out, "N(vstore)(%s, i, ROW(%s, out, %zu));\n", expression->text, name_of(expression->result),
                row);
    }
    fputs("}\n", out);
    ck_assert_int_eq(fclose(out), 0);
    return source;
}

void evaluate(struct evaluation *evaluation)
{
    const uint64_t *operands[] = {evaluation->x, evaluation->y, evaluation->z};
    size_t element_size = bits_of(evaluation->element) / 8;
    unsigned char *packed = allocate(3 * ROW_SIZE);
    for (size_t row = 0; row < 3; row++)
        for (size_t i = 0; i < OPERAND_COUNT; i++)
            memcpy(packed + row * ROW_SIZE + i * element_size, &operands[row][i], element_size);

    size_t results_size = evaluation->expression_count * ROW_SIZE;
    cl_mem in = make_buffer(3 * ROW_SIZE, packed);
    cl_mem out = make_buffer(results_size, NULL);
    cl_kernel kernel = build_kernel(source_of(evaluation), "-cl-std=CL3.0");
    SET_ARGS(kernel, ARG(in), ARG(out));
    launch(kernel, OPERAND_COUNT / evaluation->length, 0);
    evaluation->results = allocate(results_size);
    read_buffer(out, results_size, evaluation->results);
}

uint64_t result_of(const struct evaluation *evaluation, size_t expression, size_t index)
{
    size_t size = bits_of(evaluation->expressions[expression].result) / 8;
    uint64_t bits = 0;
    memcpy(&bits, evaluation->results + expression * ROW_SIZE + index * size, size);
    return bits;
}

void expect_result(const struct evaluation *evaluation, size_t expression, size_t index, uint64_t expected)
{
    enum element type = evaluation->expressions[expression].result;
    uint64_t result = result_of(evaluation, expression, index);
    if (result == expected || (isnan(value_of(type, result)) && isnan(value_of(type, expected))))
        return;
    ck_abort_msg("%s on %d x %s is %#" PRIx64 ", not %#" PRIx64 ", for x=%#" PRIx64 " y=%#" PRIx64
                 " z=%#" PRIx64,
                 evaluation->expressions[expression].text, evaluation->length, name_of(evaluation->element),
                 result, expected, evaluation->x[index], evaluation->y[index], evaluation->z[index]);
}
