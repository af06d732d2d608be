/* Program binaries, in the format of docs/reference/binaries.md. */
#include "common.h"
#include "support/arith.h"

#include <stdio.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum {
    VERSION_OFFSET = 8,
    CHECKSUM_OFFSET = 16,
    BODY_OFFSET = 32
};

struct binary {
    unsigned char *data;
    size_t size;
};

static struct binary binary_of(cl_program program)
{
    struct binary binary = {.size = QUERY(size_t, clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES)};
    binary.data = allocate(binary.size + 1);
    EXPECT_OK(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary.data, &binary.data, NULL));
    return binary;
}

static cl_program load(struct binary binary, cl_int *error)
{
    return clCreateProgramWithBinary(fixture.context, 1, &fixture.device, &binary.size,
                                     (const unsigned char *[]){binary.data}, NULL, error);
}

static cl_program load_and_build(struct binary binary)
{
    cl_program program = CREATE(load, binary);
    EXPECT_OK(clBuildProgram(program, 0, NULL, "", NULL, NULL));
    return program;
}

static void renew_checksum(struct binary binary)
{
    XXH128_hash_t hash = XXH3_128bits(binary.data + BODY_OFFSET, binary.size - BODY_OFFSET);
    memcpy(binary.data + CHECKSUM_OFFSET, &hash, sizeof hash);
}

TEST(reloads_an_executable_without_a_compiler)
{
    struct binary binary = binary_of(build_program(STORING("clamp(*out, 21, 30)"), ""));
    ck_assert_ptr_null(memmem(binary.data, binary.size, "__jet_", strlen("__jet_")));
    EXPECT_OK(clUnloadPlatformCompiler(fixture.platform));
    cl_program program = load_and_build(binary);
    ck_assert_int_eq(compiler_socket(), -1);
    ck_assert_int_eq(result_of_program(program), 21);
}

static cl_int ask_of_argument(cl_program program, const char *kernel, cl_kernel_arg_info param)
{
    return clGetKernelArgInfo(make_kernel(program, kernel), 0, param, 0, NULL, &(size_t){0});
}

TEST(only_kernels_compiled_for_it_describe_their_arguments)
{
    cl_program inputs[] = {make_program("kernel void told(int x) {}"),
                           make_program("kernel void hidden(int x) {}")};
    EXPECT_OK(clCompileProgram(inputs[0], 0, NULL, "-cl-kernel-arg-info", 0, NULL, NULL, NULL, NULL));
    EXPECT_OK(clCompileProgram(inputs[1], 0, NULL, "", 0, NULL, NULL, NULL, NULL));
    cl_program linked = CREATE(clLinkProgram, fixture.context, 0, NULL, "", 2, inputs, NULL, NULL);
    cl_program programs[] = {linked, load_and_build(binary_of(linked))};
    for (size_t i = 0; i < JET_COUNT(programs); i++) {
        for (cl_uint param = CL_KERNEL_ARG_ADDRESS_QUALIFIER; param <= CL_KERNEL_ARG_NAME; param++) {
            EXPECT_OK(ask_of_argument(programs[i], "told", param));
            EXPECT_ERROR(CL_KERNEL_ARG_INFO_NOT_AVAILABLE, ask_of_argument(programs[i], "hidden", param));
            EXPECT_CONTAINS(take_messages(), "-cl-kernel-arg-info");
        }
        EXPECT_ERROR(CL_INVALID_VALUE, ask_of_argument(programs[i], "hidden", CL_KERNEL_NUM_ARGS));
    }
}

TEST(a_kernel_from_a_binary_has_no_attributes)
{
    cl_program program =
        build_program("__attribute__((reqd_work_group_size(1, 2, 3))) kernel void k(void) {}", "");
    cl_kernel kernel = CREATE(clCreateKernel, load_and_build(binary_of(program)), "k");
    ck_assert_str_eq(QUERY_STRING(clGetKernelInfo, kernel, CL_KERNEL_ATTRIBUTES), "");
}

TEST(reloads_a_compiled_object)
{
    cl_program object = make_program(STORING("22"));
    EXPECT_OK(clCompileProgram(object, 0, NULL, NULL, 0, NULL, NULL, NULL, NULL));
    ck_assert_int_eq(result_of_program(load_and_build(binary_of(object))), 22);
}

/* Each was built from stored.cl when its format was new, and must never be made again. */
static void run_stored_binary(const char *path)
{
    static unsigned char data[1 << 16];
    FILE *file = fopen(path, "rb");
    ck_assert_ptr_nonnull(file);
    struct binary binary = {data, fread(data, 1, sizeof data, file)};
    fclose(file);

    cl_kernel kernel = make_kernel(load_and_build(binary), "k");
    cl_mem out = make_buffer(4 * sizeof(int), NULL);
    cl_int2 line = {{3, 100}};
    SET_ARGS(kernel, ARG(out), {sizeof line, &line}, LOCAL(4 * sizeof(int)));
    launch(kernel, 4, 4);
    EXPECT_BUFFER(out, int, 112, 109, 106, 103);
}

TEST(runs_a_version_1_binary)
{
    run_stored_binary(STORED_BINARIES "/version_1.bin");
}

TEST(runs_a_version_2_binary)
{
    run_stored_binary(STORED_BINARIES "/version_2.bin");
}

TEST(refuses_every_changed_byte_and_every_wrong_length)
{
    struct binary binary = binary_of(build_program(STORING("0"), ""));
    for (size_t i = 0; i < binary.size; i++) {
        EXPECT_CREATE_ERROR(CL_INVALID_BINARY, load,
                            (struct binary){binary.data, i > 0 ? i : binary.size + 1});
        binary.data[i] ^= 0x10;
        EXPECT_CREATE_ERROR(CL_INVALID_BINARY, load, binary);
        binary.data[i] ^= 0x10;
    }
}

TEST(refuses_a_cut_body_with_a_right_checksum)
{
    struct binary binary = binary_of(build_program(STORING("0"), ""));
    for (struct binary cut = {binary.data, BODY_OFFSET}; cut.size < binary.size; cut.size++) {
        renew_checksum(cut);
        EXPECT_CREATE_ERROR(CL_INVALID_BINARY, load, cut);
    }
    renew_checksum(binary);
    load_and_build(binary);
}

TEST(refuses_an_argument_outside_its_block)
{
    struct binary binary = binary_of(build_program(STORING("0"), ""));
    /* The last argument's offset is the sixth number from the end. */
    binary.data[binary.size - 6 * sizeof(cl_ulong)] = 8;
    renew_checksum(binary);
    EXPECT_CREATE_ERROR(CL_INVALID_BINARY, load, binary);
}

static struct binary with_addition(struct binary plain, cl_ulong tag)
{
    const struct __attribute__((packed)) {
        cl_ulong count, tag, size;
        char text[4];
    } list = {1, tag, 3, "new"};
    size_t rest = BODY_OFFSET + sizeof list.count;
    struct binary binary = {allocate(plain.size + sizeof list), plain.size + sizeof list - sizeof list.count};
    memcpy(binary.data, plain.data, BODY_OFFSET);
    memcpy(binary.data + BODY_OFFSET, &list, sizeof list);
    memcpy(binary.data + BODY_OFFSET + sizeof list, plain.data + rest, plain.size - rest);
    renew_checksum(binary);
    return binary;
}

TEST(skips_an_unknown_addition_unless_it_is_needed)
{
    struct binary binary = binary_of(build_program(STORING("31"), ""));
    ck_assert_int_eq(result_of_program(load_and_build(with_addition(binary, 1000))), 31);
    EXPECT_CREATE_ERROR(CL_INVALID_BINARY, load, with_addition(binary, 1001));
    EXPECT_CONTAINS(take_messages(), "addition 1001");
}

TEST(names_a_later_format_version)
{
    struct binary binary = binary_of(build_program(STORING("0"), ""));
    binary.data[VERSION_OFFSET] = 99;
    EXPECT_CREATE_ERROR(CL_INVALID_BINARY, load, binary);
    EXPECT_CONTAINS(take_messages(), "format version 99");
}
