#include "harness.h"

#include "support/bytes.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Check's limit on a message is set above this. */
#define LONG_TEXT "%.30000s"

struct fixture fixture;

/* Messages arrive on any thread. */
static pthread_mutex_t messages_lock = PTHREAD_MUTEX_INITIALIZER;
static struct jet_bytes messages;
static size_t messages_taken;
static size_t messages_excused;

void CL_CALLBACK collect_message(const char *message, const void *detail, size_t detail_size, void *user_data)
{
    (void)detail, (void)detail_size, (void)user_data;
    pthread_mutex_lock(&messages_lock);
    jet_bytes_printf(&messages, "%s\n", message);
    pthread_mutex_unlock(&messages_lock);
}

char *take_messages(void)
{
    pthread_mutex_lock(&messages_lock);
    char *copy = strdup(jet_bytes_text(&messages) + messages_taken);
    messages_taken = messages.size;
    pthread_mutex_unlock(&messages_lock);
    ck_assert_ptr_nonnull(copy);
    return copy;
}

char *take_fallback(void)
{
    char *taken = take_messages();
    messages_excused = messages_taken;
    return taken;
}

void expect_no_fallback(void)
{
    messages_taken = messages_excused;
    char *all = take_messages();
    ck_assert_msg(!strstr(all, "runs at width 1") && !strstr(all, "keeps its general code"),
                  "the vectorizer gave up:\n" LONG_TEXT, all);
    free(all);
}

void open_fixture(void)
{
    EXPECT_OK(clGetPlatformIDs(1, &fixture.platform, NULL));
    EXPECT_OK(clGetDeviceIDs(fixture.platform, CL_DEVICE_TYPE_ALL, 1, &fixture.device, NULL));
    fixture.context = CREATE(clCreateContext, NULL, 1, &fixture.device, collect_message, NULL);
    fixture.queue = make_queue(0);
}

cl_command_queue make_queue(cl_command_queue_properties properties)
{
    const cl_queue_properties list[] = {CL_QUEUE_PROPERTIES, properties, 0};
    return CREATE(clCreateCommandQueueWithProperties, fixture.context, fixture.device, list);
}

void *find_extension_function(const char *name)
{
    void *function = clGetExtensionFunctionAddressForPlatform(fixture.platform, name);
    if (!function)
        ck_abort_msg("the platform has no %s", name);
    return function;
}

void expect_code(cl_int expected, const char *expected_name, cl_int code, const char *call, const char *file,
                 int line)
{
    /* Not ck_assert_msg: it writes to a file even on success, which a million calls would feel. */
    if (code != expected)
        ck_abort_msg("%s:%d: %s gave %d, not %s (%d)\n" LONG_TEXT, file, line, call, code, expected_name,
                     expected, take_messages());
}

void expect_contains(const char *text, const char *part, const char *file, int line)
{
    ck_assert_msg(strstr(text, part), "%s:%d: \"%s\" is not in:\n" LONG_TEXT, file, line, part, text);
}

/* An element as one little-endian number. */
static const char *in_hex(const unsigned char *element, size_t size)
{
    struct jet_bytes text = {0};
    while (size > 0)
        jet_bytes_printf(&text, "%02x", element[--size]);
    return jet_bytes_text(&text);
}

void expect_elements(cl_mem buffer, const void *expected, size_t count, size_t element_size, const char *file,
                     int line)
{
    unsigned char *elements = allocate(count * element_size);
    read_buffer(buffer, count * element_size, elements);
    for (size_t i = 0; i < count; i++) {
        const unsigned char *found = elements + i * element_size;
        const unsigned char *wanted = (const unsigned char *)expected + i * element_size;
        if (memcmp(found, wanted, element_size) != 0)
            ck_abort_msg("%s:%d: element %zu is 0x%s, not 0x%s", file, line, i, in_hex(found, element_size),
                         in_hex(wanted, element_size));
    }
    free(elements);
}

cl_program make_program(const char *source)
{
    return CREATE(clCreateProgramWithSource, fixture.context, 1, &source, NULL);
}

char *build_log(cl_program program)
{
    return QUERY_STRING(clGetProgramBuildInfo, program, fixture.device, CL_PROGRAM_BUILD_LOG);
}

cl_program build_program(const char *source, const char *options)
{
    cl_program program = make_program(source);
    cl_int code = clBuildProgram(program, 0, NULL, options, NULL, NULL);
    ck_assert_msg(code == CL_SUCCESS, "clBuildProgram gave %d:\n" LONG_TEXT, code, build_log(program));
    return program;
}

cl_kernel make_kernel(cl_program program, const char *name)
{
    return CREATE(clCreateKernel, program, name);
}

cl_kernel build_kernel(const char *source, const char *options)
{
    cl_program program = build_program(source, options);
    cl_kernel kernel = NULL;
    EXPECT_OK(clCreateKernelsInProgram(program, 1, &kernel, NULL));
    ck_assert_msg(kernel, "the program has no kernel");
    EXPECT_OK(clReleaseProgram(program));
    return kernel;
}

void *allocate(size_t size)
{
    void *memory = calloc(1, size);
    ck_assert_ptr_nonnull(memory);
    return memory;
}

cl_mem make_buffer(size_t size, const void *data)
{
    void *zeros = data ? NULL : allocate(size);
    cl_mem buffer =
        CREATE(clCreateBuffer, fixture.context, CL_MEM_COPY_HOST_PTR, size, data ? (void *)data : zeros);
    free(zeros);
    return buffer;
}

void read_buffer(cl_mem buffer, size_t size, void *data)
{
    EXPECT_OK(clEnqueueReadBuffer(fixture.queue, buffer, CL_TRUE, 0, size, data, 0, NULL, NULL));
}

void write_file(const char *path, const char *text)
{
    FILE *file = fopen(path, "w");
    ck_assert_msg(file && fputs(text, file) >= 0 && fclose(file) == 0, "cannot write %s", path);
}

void set_arguments(cl_kernel kernel, const struct argument *arguments, size_t count)
{
    for (cl_uint i = 0; i < count; i++) {
        cl_int code = clSetKernelArg(kernel, i, arguments[i].size, arguments[i].value);
        if (code != CL_SUCCESS)
            ck_abort_msg("argument %u gave %d\n" LONG_TEXT, i, code, take_messages());
    }
}

void launch(cl_kernel kernel, size_t global_size, size_t local_size)
{
    launch_nd(kernel, 1, NULL, &global_size, local_size ? &local_size : NULL);
}

void launch_nd(cl_kernel kernel, cl_uint dimensions, const size_t *offset, const size_t *global_size,
               const size_t *local_size)
{
    cl_event event;
    EXPECT_OK(clEnqueueNDRangeKernel(fixture.queue, kernel, dimensions, offset, global_size, local_size, 0,
                                     NULL, &event));
    EXPECT_OK(clWaitForEvents(1, &event));
    EXPECT_OK(clReleaseEvent(event));
}
