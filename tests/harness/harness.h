/*
 * What a test of the API needs. A suite is one file of TESTs; main() comes from here.
 *
 *     TEST(doubles_each_element)
 *     {
 *         cl_kernel kernel = build_kernel(SOURCE(kernel void k(global int *x, int factor) {
 *                                             x[get_global_id(0)] *= factor;
 *                                         }), "");
 *         cl_mem x = make_buffer(2 * sizeof(int), (int[]){1, 2});
 *         SET_ARGS(kernel, ARG(x), ARG(2));
 *         launch(kernel, 2, 0);
 *         EXPECT_BUFFER(x, int, 2, 4);
 *     }
 *
 * Each test is a process of its own, so it may change the environment and need not release anything.
 * It starts in an empty folder with an empty kernel cache. A helper that meets an error fails the test.
 * A kernel that the vectorizer had to give up on fails it too. CK_RUN_CASE=name runs one test.
 */
#pragma once

#include <CL/cl.h>
#include <check.h>
#include <stdbool.h>
#include <stddef.h>

/* Defining tests. */

#define TEST(name) DEFINE_TEST(name, 1, true)
/* Runs `count` times, with `iteration` counting from 0. */
#define TEST_LOOP(name, count) DEFINE_TEST(name, count, true)
/* Starts before the platform is loaded; it may call open_fixture() itself. */
#define TEST_BARE(name) DEFINE_TEST(name, 1, false)

#define DEFINE_TEST(name, count, wants_fixture)                                                              \
    static void test_##name(int iteration);                                                                  \
    __attribute__((constructor)) static void register_test_##name(void)                                      \
    {                                                                                                        \
        static const TTest test = {#name, test_##name, __FILE__, __LINE__};                                  \
        register_test(&test, (int)(count), wants_fixture);                                                   \
    }                                                                                                        \
    static void test_##name(int iteration __attribute__((unused)))

void register_test(const TTest *test, int iterations, bool wants_fixture);

/* Runs at the start of every test. */
void watch_for_leaks(void);

/* The fixture. Its queue is in order, without profiling. */

extern struct fixture {
    cl_platform_id platform;
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;
} fixture;

void open_fixture(void);
cl_command_queue make_queue(cl_command_queue_properties properties);

/* An extension's function, as its type NAME_fn. */
#define EXTENSION(name) ((name##_fn)find_extension_function(#name))
void *find_extension_function(const char *name);

/* The callback of the fixture's context, for tests that create another. */
void CL_CALLBACK collect_message(const char *message, const void *detail, size_t detail_size,
                                 void *user_data);
/* A copy of the messages collected since the last call, one per line. */
char *take_messages(void);
/* Likewise, and a fallback that they report does not fail the test. */
char *take_fallback(void);
/* Runs at the end of every test. */
void expect_no_fallback(void);

/* Expectations. */

#define EXPECT_OK(call) EXPECT_ERROR(CL_SUCCESS, call)
#define EXPECT_ERROR(expected, call) expect_code(expected, #expected, call, #call, __FILE__, __LINE__)
#define EXPECT_CONTAINS(text, part) expect_contains(text, part, __FILE__, __LINE__)
/* The buffer starts with these values, bit for bit. */
#define EXPECT_BUFFER(buffer, type, ...)                                                                     \
    EXPECT_ELEMENTS(buffer, ((type[]){__VA_ARGS__}), sizeof((type[]){__VA_ARGS__}) / sizeof(type))
#define EXPECT_ELEMENTS(buffer, array, count)                                                                \
    expect_elements(buffer, array, count, sizeof(*(array)), __FILE__, __LINE__)

/* For calls that return an object: these pass the last argument, errcode_ret, themselves. */
#define CREATE(function, ...)                                                                                \
    __extension__({                                                                                          \
        cl_int code_ = 1;                                                                                    \
        __auto_type object_ = function(__VA_ARGS__, &code_);                                                 \
        expect_code(CL_SUCCESS, "CL_SUCCESS", code_, #function, __FILE__, __LINE__);                         \
        if (!object_)                                                                                        \
            ck_abort_msg("%s returned NULL", #function);                                                     \
        object_;                                                                                             \
    })
#define EXPECT_CREATE_ERROR(expected, function, ...)                                                         \
    do {                                                                                                     \
        cl_int code_ = 1;                                                                                    \
        const void *object_ = function(__VA_ARGS__, &code_);                                                 \
        expect_code(expected, #expected, code_, #function, __FILE__, __LINE__);                              \
        ck_assert_ptr_null(object_);                                                                         \
    } while (0)

/* The answer to a query of fixed size: QUERY(cl_uint, clGetDeviceInfo, device, CL_DEVICE_ADDRESS_BITS). */
#define QUERY(type, function, ...)                                                                           \
    __extension__({                                                                                          \
        type answer_;                                                                                        \
        size_t size_ = 0;                                                                                    \
        EXPECT_OK(function(__VA_ARGS__, sizeof(type), &answer_, &size_));                                    \
        ck_assert_uint_eq(size_, sizeof(type));                                                              \
        answer_;                                                                                             \
    })
#define QUERY_STRING(function, ...)                                                                          \
    __extension__({                                                                                          \
        size_t size_ = 0;                                                                                    \
        EXPECT_OK(function(__VA_ARGS__, 0, NULL, &size_));                                                   \
        char *answer_ = allocate(size_);                                                                     \
        EXPECT_OK(function(__VA_ARGS__, size_, answer_, NULL));                                              \
        answer_;                                                                                             \
    })

void expect_code(cl_int expected, const char *expected_name, cl_int code, const char *call, const char *file,
                 int line);
void expect_contains(const char *text, const char *part, const char *file, int line);
void expect_elements(cl_mem buffer, const void *expected, size_t count, size_t element_size, const char *file,
                     int line);

/* Programs. */

/* OpenCL C without quotes, on one line: it cannot hold a preprocessor directive. */
#define SOURCE(...) #__VA_ARGS__

cl_program make_program(const char *source);
char *build_log(cl_program program);
cl_program build_program(const char *source, const char *options);
cl_kernel make_kernel(cl_program program, const char *name);
/* The only kernel in the source. */
cl_kernel build_kernel(const char *source, const char *options);

/* Memory. */

/* Zeroed host memory. */
void *allocate(size_t size);
/* Holds a copy of `data`, or zeros if that is NULL. */
cl_mem make_buffer(size_t size, const void *data);
void read_buffer(cl_mem buffer, size_t size, void *data);
void write_file(const char *path, const char *text);

/* Launches. */

struct argument {
    size_t size;
    const void *value;
};

#define ARG(value) ((struct argument){sizeof(__typeof__(value)), (__typeof__(value)[]){value}})
#define LOCAL(size) ((struct argument){size, NULL})
#define SET_ARGS(kernel, ...)                                                                                \
    set_arguments(kernel, (struct argument[]){__VA_ARGS__},                                                  \
                  sizeof((struct argument[]){__VA_ARGS__}) / sizeof(struct argument))
#define SIZES(...) ((const size_t[]){__VA_ARGS__})

void set_arguments(cl_kernel kernel, const struct argument *arguments, size_t count);
/* Both wait for the kernel and expect it to complete. A local size of 0, or NULL, leaves the choice open. */
void launch(cl_kernel kernel, size_t global_size, size_t local_size);
void launch_nd(cl_kernel kernel, cl_uint dimensions, const size_t *offset, const size_t *global_size,
               const size_t *local_size);
