/* Separate compilation, libraries and embedded headers. */
#include "common.h"

#include "support/arith.h"

#include <sys/stat.h>

static const char caller[] = "int f(void);" STORING("f()");

static cl_program compile(const char *source)
{
    cl_program program = make_program(source);
    EXPECT_OK(clCompileProgram(program, 0, NULL, NULL, 0, NULL, NULL, NULL, NULL));
    return program;
}

static cl_program link_two(cl_program first, cl_program second, const char *options)
{
    return CREATE(clLinkProgram, fixture.context, 0, NULL, options, 2, (cl_program[]){first, second}, NULL,
                  NULL);
}

/* Returns the log. */
static char *expect_link_failure(cl_program first, cl_program second)
{
    cl_int error;
    cl_program program =
        clLinkProgram(fixture.context, 0, NULL, NULL, 2, (cl_program[]){first, second}, NULL, NULL, &error);
    EXPECT_ERROR(CL_LINK_PROGRAM_FAILURE, error);
    return build_log(program);
}

TEST(links_objects_and_keeps_their_own_functions_apart)
{
    cl_program first = compile("static int s(void) { return 1; } inline int i(void) { return 20; }"
                               "int f(void);" STORING("s() + i() + f()"));
    cl_program second = compile("static int s(void) { return 300; } inline int i(void) { return 4000; }"
                                "int f(void) { return s() + i(); }");
    ck_assert_int_eq(result_of_program(link_two(first, second, "-cl-fast-relaxed-math")), 4321);
}

TEST(links_against_a_library)
{
    cl_program library = link_two(compile("extern constant int value; int f(void) { return value; }"),
                                  compile("constant int value = 9;"), "-create-library -enable-link-options");
    ck_assert_uint_eq(QUERY(cl_uint, clGetProgramBuildInfo, library, fixture.device, CL_PROGRAM_BINARY_TYPE),
                      CL_PROGRAM_BINARY_TYPE_LIBRARY);
    ck_assert_int_eq(result_of_program(link_two(compile(caller), library, NULL)), 9);
}

static const char *const inline_forms[] = {
    "inline int f(void) { return 6; }",
    "extern inline int f(void) { return 6; }",
    "int f(void); inline int f(void) { return 6; }",
    "inline int f(void) { return 6; } extern int f(void);",
    "inline __attribute__((always_inline)) int f(void) { return 6; }",
    "inline __attribute__((noinline)) int f(void) { return 6; }",
    "extern inline __attribute__((gnu_inline)) int f(void) { return 6; }",
    "int absent(void); inline int unused(void) { return absent(); } inline int f(void) { return 6; }",
};

TEST_LOOP(calls_an_inline_function_of_other_objects, JET_COUNT(inline_forms))
{
    cl_program object = compile(inline_forms[iteration]);
    ck_assert_int_eq(result_of_program(link_two(compile(caller), object, "")), 6);
    ck_assert_int_eq(
        result_of_program(link_two(link_two(object, object, "-create-library"), compile(caller), "")), 6);
}

TEST(prefers_an_ordinary_definition_to_another_object_s_inline_one)
{
    cl_program inlined = compile("inline int f(void) { return 1; } int g(void) { return f(); }");
    cl_program ordinary = compile("int f(void) { return 20; }");
    cl_program user = compile("int f(void); int g(void);" STORING("f() + g()"));
    ck_assert_int_eq(result_of_program(link_two(link_two(inlined, ordinary, "-create-library"), user, "")),
                     21);
    ck_assert_int_eq(result_of_program(link_two(link_two(user, ordinary, "-create-library"), inlined, "")),
                     21);
}

TEST(keeps_a_static_inline_function_to_its_object)
{
    EXPECT_CONTAINS(expect_link_failure(compile(caller), compile("static inline int f(void) { return 1; }")),
                    "undefined function 'f'");
}

TEST(names_a_missing_or_repeated_definition)
{
    EXPECT_CONTAINS(expect_link_failure(compile(caller), compile("")), "undefined function 'f'");
    EXPECT_CONTAINS(expect_link_failure(compile(caller), compile(caller)), "multiply defined");
}

TEST(finds_recursion_across_objects)
{
    EXPECT_CONTAINS(expect_link_failure(compile("int f(void); int g(void) { return f(); }" STORING("g()")),
                                        compile("int g(void); int f(void) { return g() / 2; }")),
                    "recursive");
}

TEST(links_with_the_options_of_a_build)
{
    const char *options = "-D X=2 -I folder -cl-std=CL2.0 -cl-mad-enable -cl-opt-disable -g -w -Werror";
    ck_assert_int_eq(
        result_of_program(link_two(compile(caller), compile("int f(void) { return 3; }"), options)), 3);
}

TEST(refuses_unknown_link_options_and_those_of_a_link_in_a_compile)
{
    cl_program object = compile(STORING("0"));
    EXPECT_CREATE_ERROR(CL_INVALID_LINKER_OPTIONS, clLinkProgram, fixture.context, 0, NULL,
                        "-DX -cl-no-such-thing", 1, &object, NULL, NULL);
    EXPECT_CREATE_ERROR(CL_INVALID_LINKER_OPTIONS, clLinkProgram, fixture.context, 0, NULL,
                        "-enable-link-options", 1, &object, NULL, NULL);
    EXPECT_ERROR(CL_INVALID_COMPILER_OPTIONS,
                 clCompileProgram(object, 0, NULL, "-create-library", 0, NULL, NULL, NULL, NULL));
}

static int result_with_headers(const char *last_header)
{
    const char *names[] = {"lib/a.h", "./lib/b.h", "c.h", "c.h"};
    cl_program headers[] = {make_program("#include \"b.h\"\n"), make_program("#include \"../c.h\"\n"),
                            make_program(last_header), make_program("#error the first of a name counts\n")};
    cl_program program = make_program("#include <lib/a.h>\nint f(void) { return VALUE; }");
    EXPECT_OK(clCompileProgram(program, 0, NULL, "-I disk", 4, headers, names, NULL, NULL));
    return result_of_program(link_two(compile(caller), program, ""));
}

TEST(finds_embedded_headers_before_files)
{
    ck_assert(mkdir("disk", 0700) == 0 && mkdir("disk/lib", 0700) == 0);
    write_file("disk/lib/a.h", "#error from the disk\n");
    write_file("c.h", "#error from the disk\n");
    ck_assert_int_eq(result_with_headers("#define VALUE 1\n"), 1);
    ck_assert_int_eq(result_with_headers("#define VALUE 2\n"), 2);
}

TEST(refuses_programs_of_another_context)
{
    cl_context other = CREATE(clCreateContext, NULL, 1, &fixture.device, NULL, NULL);
    cl_program object = compile(STORING("1"));
    EXPECT_CREATE_ERROR(CL_INVALID_CONTEXT, clLinkProgram, other, 0, NULL, "", 1, &object, NULL, NULL);
    const char *text = "h";
    cl_program header = CREATE(clCreateProgramWithSource, other, 1, &text, NULL);
    EXPECT_ERROR(CL_INVALID_CONTEXT, clCompileProgram(object, 0, NULL, "", 1, &header, &text, NULL, NULL));
}
