/*
 * Each kernel in faults/ has one fault if BAD is 1, and is its own correct twin if BAD is 0. Its arguments
 * are made to suit their names. Comments in it, or in functions just before it, give the report as shell
 * patterns:
 *
 *     //! TEXT    a line of the report has the place of the nearest code above, and goes on with TEXT
 *     //> TEXT    a line of the report is TEXT, but for its indent
 */
#include "reports.h"

#include "support/arith.h"
#include "support/bytes.h"

#include <CL/cl_ext.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    ITEMS = 64,
    GROUP_SIZE = 32,
    SIZE = ITEMS * sizeof(int),
    /* Buffers lie in one array, with as much unused before and after each. */
    A = 1,
    B = 3,
    PART = 5,
    READ_ONLY = 7,
    SLOTS = 9,
};

static _Alignas(SIZE) int slots[SLOTS][ITEMS];

static void fill_slots(void)
{
    for (int slot = 0; slot < SLOTS; slot++)
        for (int i = 0; i < ITEMS; i++)
            slots[slot][i] = i;
}

static void expect_no_stray_write(const char *kernel)
{
    for (int slot = 0; slot < SLOTS; slot++)
        for (int i = 0; i < ITEMS && slot != A && slot != B && slot != PART; i++)
            if (slots[slot][i] != i)
                ck_abort_msg("%s has changed element %d of slot %d", kernel, i, slot);
}

static cl_mem wrap(int slot, size_t size, cl_mem_flags flags)
{
    return CREATE(clCreateBuffer, fixture.context, flags | CL_MEM_USE_HOST_PTR, size, slots[slot]);
}

static cl_mem make_image(cl_image_desc description)
{
    return CREATE(clCreateImage, fixture.context, 0, &(cl_image_format){CL_R, CL_FLOAT}, &description, NULL);
}

static cl_mem make_memory(const char *name)
{
    if (strcmp(name, "part") == 0)
        return CREATE(clCreateSubBuffer, wrap(PART - 1, 3 * SIZE, 0), 0, CL_BUFFER_CREATE_TYPE_REGION,
                      &(cl_buffer_region){SIZE, SIZE});
    if (strcmp(name, "picture") == 0)
        return make_image((cl_image_desc){CL_MEM_OBJECT_IMAGE2D, .image_width = 16, .image_height = 4});
    if (strcmp(name, "volume") == 0)
        return make_image(
            (cl_image_desc){CL_MEM_OBJECT_IMAGE3D, .image_width = 4, .image_height = 2, .image_depth = 8});
    if (strcmp(name, "layers") == 0)
        return make_image(
            (cl_image_desc){CL_MEM_OBJECT_IMAGE1D_ARRAY, .image_width = 16, .image_array_size = 4});
    if (strcmp(name, "input") == 0 || strcmp(name, "table") == 0)
        return wrap(READ_ONLY, SIZE, CL_MEM_READ_ONLY);
    if (strcmp(name, "output") == 0)
        return wrap(PART, SIZE, CL_MEM_WRITE_ONLY);
    if (strcmp(name, "fresh") == 0) {
        cl_mem fresh = CREATE(clCreateBuffer, fixture.context, 0, SIZE, NULL);
        EXPECT_OK(clEnqueueWriteBuffer(fixture.queue, fresh, CL_TRUE, 0, SIZE / 2, slots, 0, NULL, NULL));
        return fresh;
    }
    bool is_a = strcmp(name, "a") == 0 || strcmp(name, "alias") == 0;
    return strcmp(name, "none") == 0 ? NULL : wrap(is_a ? A : B, SIZE, 0);
}

static void *make_freed(bool is_unified)
{
    void *pointer = is_unified ? CREATE(EXTENSION(clHostMemAllocINTEL), fixture.context, NULL, SIZE, 0)
                               : clSVMAlloc(fixture.context, 0, SIZE, 0);
    if (is_unified)
        EXPECT_OK(EXTENSION(clMemFreeINTEL)(fixture.context, pointer));
    else
        clSVMFree(fixture.context, pointer);
    return pointer;
}

/* NULL unless the name is that of a pointer. */
static void *make_pointer(const char *name)
{
    if (strncmp(name, "freed", strlen("freed")) == 0)
        return make_freed(strcmp(name, "freed_usm") == 0);
    if (strcmp(name, "coarse") == 0)
        return clSVMAlloc(fixture.context, 0, SIZE, 0);
    bool wants_host = strcmp(name, "host") == 0;
    bool wants_links = strcmp(name, "links") == 0;
    if (!wants_host && !wants_links && strcmp(name, "shared") != 0 && strcmp(name, "middle") != 0)
        return NULL;
    int *shared = clSVMAlloc(fixture.context, CL_MEM_SVM_FINE_GRAIN_BUFFER, SIZE, 2 * SIZE);
    if (!wants_host && !wants_links)
        return strcmp(name, "shared") == 0 ? shared : shared + ITEMS / 2;

    /* A page to write, one that cannot be touched, and one to read. */
    size_t page = (size_t)getpagesize();
    char *pages = mmap(NULL, 3 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    ck_assert(mprotect(pages + page, page, PROT_NONE) == 0 &&
              mprotect(pages + 2 * page, page, PROT_READ) == 0);
    void *links[] = {shared,           shared + ITEMS,   NULL, pages + page - SIZE, pages + page,
                     pages + 2 * page, make_freed(false)};
    return wants_host ? pages + page - SIZE
                      : memcpy(clSVMAlloc(fixture.context, CL_MEM_SVM_FINE_GRAIN_BUFFER, sizeof links, 0),
                               links, sizeof links);
}

static cl_int set_argument(cl_kernel kernel, cl_uint index)
{
    const char *name = QUERY_STRING(clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_NAME);
    if (strcmp(name, "n") == 0)
        return clSetKernelArg(kernel, index, sizeof(int), &(int){ITEMS});
    if (strcmp(name, "value") == 0)
        return clSetKernelArg(kernel, index, sizeof(int[4]), slots);
    if (strcmp(name, "scratch") == 0)
        return clSetKernelArg(kernel, index, GROUP_SIZE * sizeof(int), NULL);
    void *pointer = make_pointer(name);
    return pointer ? clSetKernelArgSVMPointer(kernel, index, pointer)
                   : clSetKernelArg(kernel, index, sizeof(cl_mem), &(cl_mem){make_memory(name)});
}

/* Returns the command's status. */
static cl_int run(cl_program program, const char *name)
{
    cl_kernel kernel = make_kernel(program, name);
    fill_slots();
    for (cl_uint i = 0; i < QUERY(cl_uint, clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS); i++)
        EXPECT_OK(set_argument(kernel, i));
    cl_int status = status_of_launch(kernel, 1, NULL, SIZES(ITEMS), SIZES(GROUP_SIZE));
    expect_no_stray_write(name);
    return status;
}

static void expect_line(const char *report, const char *pattern)
{
    char *lines = strdup(report);
    bool found = false;
    for (char *rest = lines, *line; !found && (line = strsep(&rest, "\n"));)
        found = fnmatch(pattern, line + strspn(line, " "), 0) == 0;
    ck_assert_msg(found, "no line is like \"%s\" in:\n%s", pattern, report);
    free(lines);
}

/* `patterns` has one on each line. */
static void expect_fault(cl_program program, const char *name, char *patterns)
{
    cl_int status = run(program, name);
    const char *report = take_messages();
    ck_assert_msg(count_reports(report) == 1, "%s has not one report:\n%s", name, report);
    ck_assert_int_eq(status, CL_OUT_OF_RESOURCES);
    ck_assert_msg(patterns, "%s expects nothing", name);
    for (char *pattern; *(pattern = strsep(&patterns, "\n"));)
        expect_line(report, pattern);
}

static void expect_no_fault(cl_program program, const char *name)
{
    cl_int status = run(program, name);
    ck_assert_str_eq(take_messages(), "");
    ck_assert_int_eq(status, CL_COMPLETE);
}

static void run_file(const char *name, bool is_bad, const char *more_options)
{
    char path[4096];
    snprintf(path, sizeof path, "%s/%s.cl", SOURCE_FOLDER, name);
    char *source = read_text(path);
    char options[128];
    snprintf(options, sizeof options, "-cl-std=CL3.0 -cl-kernel-arg-info -w -DBAD=%d %s", is_bad,
             more_options);
    cl_program program = build_program(source, options);

    struct jet_bytes patterns = {0};
    char kernel[64] = "";
    size_t kernel_count = 0;
    for (int number = 1, code_number = 0; source; number++) {
        const char *line = strsep(&source, "\n");
        const char *text = line + strspn(line, " ");
        if (strncmp(text, "//! ", 4) == 0)
            jet_bytes_printf(&patterns, "<source>:%d:[1-9]*: %s*\n", code_number, text + 4);
        else if (strncmp(text, "//> ", 4) == 0)
            jet_bytes_printf(&patterns, "%s\n", text + 4);
        else
            code_number = number;
        if (sscanf(line, "kernel void %63[^(]", kernel) == 1 || strcmp(line, "}") != 0 || !*kernel)
            continue;
        if (is_bad)
            expect_fault(program, kernel, patterns.data);
        else
            expect_no_fault(program, kernel);
        jet_bytes_free(&patterns);
        *kernel = '\0';
        kernel_count++;
    }
    ck_assert_uint_eq(kernel_count, QUERY(size_t, clGetProgramInfo, program, CL_PROGRAM_NUM_KERNELS));
}

static const char *const files[] = {"faults/barriers",     "faults/buffers", "faults/builtins",
                                    "faults/pointers",     "faults/races",   "faults/variables",
                                    "faults/global_races", "faults/misuse",  "faults/unset"};

DEFINE_TEST(reports_each_fault, JET_COUNT(files), false)
{
    start_checking();
    open_fixture();
    /* The cost model would leave some of these small kernels at one lane. */
    setenv("JETCL_WIDTH", "8", 1);
    run_file(files[iteration], true, "");
}

DEFINE_TEST(reports_each_fault_without_optimization, JET_COUNT(files), false)
{
    start_checking();
    open_fixture();
    run_file(files[iteration], true, "-cl-opt-disable");
}

DEFINE_TEST(reports_no_correct_twin, JET_COUNT(files), false)
{
    start_checking();
    open_fixture();
    run_file(files[iteration], false, "");
}

DEFINE_TEST(reports_nothing_legal, 2, false)
{
    start_checking();
    open_fixture();
    setenv("JETCL_WIDTH", iteration ? "16" : "1", 1);
    run_file("legal", false, "");
}
