/* The library as the loader sees it, the platform, its device, and contexts. */
#include "harness.h"

#include <CL/cl_icd.h>
#include <dlfcn.h>
#include <jetcl/cl_3_1.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static const char *library_path(void)
{
    Dl_info library;
    ck_assert(dladdr(*(void **)fixture.platform, &library));
    return library.dli_fname;
}

TEST(exports_only_what_the_loader_and_gdb_look_for)
{
    ck_assert_int_eq(setenv("LIBRARY", library_path(), true), 0);
    // NOLINTNEXTLINE(bugprone-command-processor)
    FILE *symbols = popen("LC_ALL=C nm --dynamic --defined-only --format=just-symbols \"$LIBRARY\"", "r");
    ck_assert_ptr_nonnull(symbols);
    char text[256] = {0};
    ck_assert_uint_gt(fread(text, 1, sizeof text - 1, symbols), 0);
    ck_assert_str_eq(text, "__jit_debug_descriptor\n__jit_debug_register_code\n"
                           "clGetExtensionFunctionAddress\nclGetPlatformInfo\nclIcdGetPlatformIDsKHR\n");
    pclose(symbols);
}

TEST(fills_every_dispatch_slot)
{
    void *const *table = *(void *const **)fixture.platform;
    size_t last_of_3_0 = offsetof(cl_icd_dispatch, clSetContextDestructorCallback) / sizeof(void *);
    for (size_t slot = 0; slot <= last_of_3_0 + 1; slot++)
        ck_assert_msg(table[slot], "slot %zu is empty", slot);
}

TEST(finds_functions_by_name)
{
    ck_assert_ptr_nonnull(
        clGetExtensionFunctionAddressForPlatform(fixture.platform, "clIcdGetPlatformIDsKHR"));
    ck_assert_ptr_null(clGetExtensionFunctionAddressForPlatform(fixture.platform, "clNoSuchFunction"));
}

#define BY_NAME(name) ((__typeof__(&(name)))find(fixture.platform, #name))

/* This plays a loader of cl_khr_icd 2.0, beside the system's. */
TEST(passes_a_loader_s_data_on_to_every_object)
{
    const cl_icd_dispatch *table = *(cl_icd_dispatch **)fixture.platform;
    ck_assert_int_eq((intptr_t)table->clGetPlatformIDs, CL_ICD2_TAG_KHR);
    ck_assert_int_eq((intptr_t)table->clUnloadCompiler, CL_ICD2_TAG_KHR);
    EXPECT_OK(clUnloadCompiler());

    void *(*find)(cl_platform_id, const char *) =
        find_extension_function("clIcdGetFunctionAddressForPlatformKHR");
    EXPECT_OK(BY_NAME(clUnloadCompiler)());
    ck_assert_ptr_null(find(fixture.platform, "clNoSuchFunction"));
    static int data;
    EXPECT_OK(BY_NAME(clIcdSetPlatformDispatchDataKHR)(fixture.platform, &data));
    cl_context context = CREATE(BY_NAME(clCreateContext), NULL, 1, &fixture.device, NULL, NULL);
    cl_command_queue queue = CREATE(BY_NAME(clCreateCommandQueue), context, fixture.device, 0);
    cl_event marker;
    EXPECT_OK(BY_NAME(clEnqueueMarker)(queue, &marker));
    void *objects[] = {fixture.platform, fixture.device,
                       context,          queue,
                       marker,           CREATE(BY_NAME(clCreateBuffer), context, 0, 4, NULL)};
    for (size_t i = 0; i < sizeof objects / sizeof *objects; i++)
        ck_assert_ptr_eq(((void **)objects[i])[1], &data);
}

TEST(names_itself)
{
    ck_assert_str_eq(QUERY_STRING(clGetPlatformInfo, fixture.platform, CL_PLATFORM_NAME), "JetCL");
    ck_assert_str_eq(QUERY_STRING(clGetPlatformInfo, fixture.platform, CL_PLATFORM_ICD_SUFFIX_KHR), "JETCL");
}

TEST(selects_devices_by_type)
{
    cl_uint count = 9;
    EXPECT_ERROR(CL_DEVICE_NOT_FOUND, clGetDeviceIDs(fixture.platform, CL_DEVICE_TYPE_GPU, 0, NULL, &count));
    ck_assert_uint_eq(count, 0);
    EXPECT_OK(clGetDeviceIDs(fixture.platform, CL_DEVICE_TYPE_DEFAULT, 0, NULL, &count));
    ck_assert_uint_eq(count, 1);
    EXPECT_OK(clGetDeviceIDs(fixture.platform, (cl_device_type)-1, 0, NULL, &count));
    EXPECT_ERROR(CL_INVALID_DEVICE_TYPE, clGetDeviceIDs(fixture.platform, 1 << 20, 0, NULL, &count));
    EXPECT_ERROR(CL_INVALID_VALUE, clGetDeviceIDs(fixture.platform, CL_DEVICE_TYPE_ALL, 0, NULL, NULL));
}

TEST(answers_every_device_query_of_opencl_3_0)
{
    for (cl_device_info param = CL_DEVICE_TYPE; param <= CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED;
         param++) {
        bool of_an_extension = param == 0x105F;
        size_t size;
        cl_int code = clGetDeviceInfo(fixture.device, param, 0, NULL, &size);
        ck_assert_msg(code == (of_an_extension ? CL_INVALID_VALUE : CL_SUCCESS), "query %#x gave %d", param,
                      code);
    }
}

TEST_BARE(has_the_same_uuids_in_every_process)
{
    cl_uchar(*uuids)[2][CL_UUID_SIZE] =
        mmap(NULL, 2 * sizeof *uuids, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    pid_t child = fork();
    open_fixture();
    EXPECT_OK(clGetDeviceInfo(fixture.device, CL_DEVICE_UUID, CL_UUID_SIZE, uuids[child == 0][0], NULL));
    EXPECT_OK(clGetDeviceInfo(fixture.device, CL_DRIVER_UUID, CL_UUID_SIZE, uuids[child == 0][1], NULL));
    if (child == 0)
        _exit(0);
    ck_assert_int_eq(waitpid(child, NULL, 0), child);
    ck_assert_mem_eq(uuids[0], uuids[1], sizeof uuids[0]);
    ck_assert_mem_ne(uuids[0][0], uuids[0][1], CL_UUID_SIZE);
    ck_assert(!QUERY(cl_bool, clGetDeviceInfo, fixture.device, CL_DEVICE_LUID_VALID));
}

TEST(has_what_opencl_1_2_asks_of_double)
{
    const cl_device_fp_config required = CL_FP_FMA | CL_FP_ROUND_TO_NEAREST | CL_FP_ROUND_TO_ZERO |
                                         CL_FP_ROUND_TO_INF | CL_FP_INF_NAN | CL_FP_DENORM;
    cl_device_fp_config config =
        QUERY(cl_device_fp_config, clGetDeviceInfo, fixture.device, CL_DEVICE_DOUBLE_FP_CONFIG);
    ck_assert_uint_eq(config & required, required);
}

TEST(lists_the_same_extensions_in_both_forms)
{
    cl_name_version extensions[128];
    size_t size;
    EXPECT_OK(clGetDeviceInfo(fixture.device, CL_DEVICE_EXTENSIONS_WITH_VERSION, sizeof extensions,
                              extensions, &size));
    char *names = QUERY_STRING(clGetDeviceInfo, fixture.device, CL_DEVICE_EXTENSIONS);
    for (size_t i = 0; i < size / sizeof extensions[0]; i++) {
        const char *name = strsep(&names, " ");
        ck_assert_pstr_eq(name, extensions[i].name);
    }
    ck_assert_ptr_null(names);
}

TEST(leaves_a_short_buffer_alone)
{
    char text[6] = "xxxxx";
    EXPECT_ERROR(CL_INVALID_VALUE, clGetPlatformInfo(fixture.platform, CL_PLATFORM_NAME, 5, text, NULL));
    ck_assert_str_eq(text, "xxxxx");
    EXPECT_OK(clGetPlatformInfo(fixture.platform, CL_PLATFORM_NAME, 6, text, NULL));
    ck_assert_str_eq(text, "JetCL");
}

TEST(refuses_absent_features)
{
    EXPECT_CREATE_ERROR(CL_INVALID_CONTEXT, clCreateFromGLBuffer, fixture.context, 0, 1);
    EXPECT_CREATE_ERROR(CL_INVALID_VALUE, clCreateProgramWithBuiltInKernels, fixture.context, 1,
                        &fixture.device, "k");
}

TEST(keeps_a_contexts_properties_and_ignores_repeated_devices)
{
    const cl_context_properties given[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)fixture.platform, 0};
    const cl_device_id twice[] = {fixture.device, fixture.device};
    cl_context context = CREATE(clCreateContext, given, 2, twice, NULL, NULL);
    ck_assert_uint_eq(QUERY(cl_uint, clGetContextInfo, context, CL_CONTEXT_NUM_DEVICES), 1);
    cl_context_properties kept[8];
    size_t size;
    EXPECT_OK(clGetContextInfo(context, CL_CONTEXT_PROPERTIES, sizeof kept, kept, &size));
    ck_assert_uint_eq(size, sizeof given);
    ck_assert_mem_eq(kept, given, sizeof given);
}

TEST(refuses_bad_contexts)
{
    const cl_context_properties unknown[] = {0x7777, 1, 0};
    const cl_context_properties repeated[] = {CL_CONTEXT_INTEROP_USER_SYNC, 1, CL_CONTEXT_INTEROP_USER_SYNC,
                                              1, 0};
    EXPECT_CREATE_ERROR(CL_INVALID_PROPERTY, clCreateContext, unknown, 1, &fixture.device, NULL, NULL);
    EXPECT_CREATE_ERROR(CL_INVALID_PROPERTY, clCreateContext, repeated, 1, &fixture.device, NULL, NULL);
    EXPECT_CREATE_ERROR(CL_INVALID_VALUE, clCreateContext, NULL, 1, &fixture.device, NULL, &fixture);
    EXPECT_CREATE_ERROR(CL_DEVICE_NOT_FOUND, clCreateContextFromType, NULL, CL_DEVICE_TYPE_GPU, NULL, NULL);
}

static char destroyed[4];

static void CL_CALLBACK note_destruction(cl_context context, void *letter)
{
    (void)context;
    destroyed[strlen(destroyed)] = *(char *)letter;
}

TEST(destroys_a_context_after_its_last_object)
{
    EXPECT_OK(clSetContextDestructorCallback(fixture.context, note_destruction, "a"));
    EXPECT_OK(clSetContextDestructorCallback(fixture.context, note_destruction, "b"));
    EXPECT_OK(clReleaseContext(fixture.context));
    ck_assert_str_eq(destroyed, "");
    EXPECT_OK(clReleaseCommandQueue(fixture.queue));
    ck_assert_str_eq(destroyed, "ba");
}
