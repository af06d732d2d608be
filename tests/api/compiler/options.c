/* Build options, as the specification lists them and as real programs write them. */
#include "common.h"

#include "support/arith.h"

#include <sys/stat.h>

static const struct {
    const char *options;
    int value;
} definitions[] = {
    {"-DX", 1},
    {"-DX=2", 2},
    {" \t-D\nX=3  ", 3},
    {"-D X=\"2 + 2\"", 4},
    {"\"-DX=2 + 3\"", 5},
    {"-D'X=2 * 3'", 6},
    {"-DX=3\\ +\\ 4", 7},
    {"-D TWICE(x)=(2*x) -D X=TWICE(4)", 8},
    {"-DX='\\t'", 9},
    {"-DX=sizeof(\\\"123456789\\\")", 10},
    {"-DX=1 -UX -DX=11", 11},
};

TEST_LOOP(defines_macros, JET_COUNT(definitions))
{
    ck_assert_int_eq(result_of(STORING("X"), definitions[iteration].options), definitions[iteration].value);
}

static const char *const folder_options[] = {"-I \"my (own) folder\"", "-I\"my (own) folder\"",
                                             "-I 'my (own) folder'", "-I missing -Imy\\ (own)\\ folder/"};

TEST_LOOP(searches_folders_with_spaces, JET_COUNT(folder_options))
{
    ck_assert_int_eq(mkdir("my (own) folder", 0700), 0);
    write_file("my (own) folder/value.h", "#define VALUE 12\n");
    ck_assert_int_eq(result_of("#include <value.h>\n" STORING("VALUE"), folder_options[iteration]), 12);
}

TEST(takes_a_folder_as_a_macro)
{
    ck_assert_int_eq(mkdir("kernels", 0700), 0);
    write_file("kernels/value.h", "#define VALUE 13\n");
    ck_assert_int_eq(result_of("#include TEXT(FOLDER/value.h)\n" STORING("VALUE"),
                               "-D FOLDER=\"kernels\" -D QUOTE(x)=#x -D TEXT(x)=QUOTE(x)"),
                     13);
}

TEST(accepts_every_option_of_the_specification)
{
    cl_program program = build_program(
        STORING("14"),
        "-cl-single-precision-constant -cl-denorms-are-zero -cl-opt-disable -cl-strict-aliasing "
        "-cl-fp32-correctly-rounded-divide-sqrt -cl-uniform-work-group-size -cl-no-subgroup-ifp "
        "-cl-mad-enable -cl-no-signed-zeros -cl-unsafe-math-optimizations -cl-finite-math-only "
        "-cl-fast-relaxed-math -Werror -cl-kernel-arg-info -g -O3 -Wno-such-warning");
    ck_assert_str_eq(build_log(program), "");
    ck_assert_int_eq(result_of_program(program), 14);
}

static const struct {
    const char *options;
    const char *reason;
} refusals[] = {
    {"-DX -cl-no-such-thing", "'-cl-no-such-thing'"},
    {"stray", "'stray'"},
    {"-cl-std=CL1.3", "'-cl-std=CL1.3'"},
    {"-cl-std=CLC++2", "'-cl-std=CLC++2'"},
    {"-create-library", "'-create-library'"},
    {"-load plugin.so", "'-load'"},
    {"-w -D", "'-D' needs a value"},
    {"-I \"open", "quote"},
};

TEST_LOOP(refuses_bad_options_with_a_reason, JET_COUNT(refusals))
{
    EXPECT_CONTAINS(expect_build_error(CL_INVALID_BUILD_OPTIONS, STORING("0"), refusals[iteration].options),
                    refusals[iteration].reason);
}

static const struct {
    const char *options;
    int version;
} versions[] = {
    {NULL, 120},
    {"-cl-std=CL1.0", 100},
    {"-cl-std=CL1.1", 110},
    {"-cl-std=CL1.2", 120},
    {"-cl-std=CL2.0", 200},
    {"-cl-std=CL3.0", 300},
};

TEST_LOOP(selects_the_language_version, JET_COUNT(versions))
{
    ck_assert_int_eq(result_of(STORING("__OPENCL_C_VERSION__"), versions[iteration].options),
                     versions[iteration].version);
}

TEST(makes_constants_single_precision)
{
    ck_assert_int_eq(result_of(STORING("sizeof 1.0"), ""), 8);
    ck_assert_int_eq(result_of(STORING("sizeof 1.0"), "-cl-single-precision-constant"), 4);
}

TEST(announces_relaxed_math)
{
    ck_assert_int_eq(result_of(STORING("__FAST_RELAXED_MATH__"), "-cl-fast-relaxed-math"), 1);
    expect_build_error(CL_BUILD_PROGRAM_FAILURE, STORING("__FAST_RELAXED_MATH__"), "");
}

TEST(shows_hides_or_refuses_warnings)
{
    const char *source = "#warning look here\n" STORING("0");
    EXPECT_CONTAINS(build_log(build_program(source, "")), "warning: look here");
    ck_assert_str_eq(build_log(build_program(source, "-w")), "");
    EXPECT_CONTAINS(expect_build_error(CL_BUILD_PROGRAM_FAILURE, source, "-Werror"), "error: look here");
}
