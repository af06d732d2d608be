/* Rules of the API that few programs meet. */
#include "compiler/common.h"
#include "image_support.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

TEST(a_buffer_cannot_copy_more_than_an_svm_allocation_holds)
{
    void *small = clSVMAlloc(fixture.context, CL_MEM_READ_WRITE, 4096, 0);
    EXPECT_CREATE_ERROR(CL_INVALID_BUFFER_SIZE, clCreateBuffer, fixture.context, CL_MEM_COPY_HOST_PTR, 4097,
                        small);
    CREATE(clCreateBuffer, fixture.context, CL_MEM_COPY_HOST_PTR, 4096, small);
}

TEST(the_platform_lists_the_extensions_of_its_device)
{
    const char *listed = QUERY_STRING(clGetPlatformInfo, fixture.platform, CL_PLATFORM_EXTENSIONS);
    const char *devices = QUERY_STRING(clGetDeviceInfo, fixture.device, CL_DEVICE_EXTENSIONS);
    ck_assert_str_eq(listed, devices);
}

TEST(the_loader_finds_own_functions_by_their_suffix)
{
    ck_assert_ptr_eq(clGetExtensionFunctionAddress("clCreateTimerEventJETCL"),
                     find_extension_function("clCreateTimerEventJETCL"));
}

TEST(a_depth_argument_takes_only_a_depth_image)
{
    cl_kernel kernel = build_kernel("kernel void k(image2d_depth_t image) {}", "-cl-std=CL3.0");
    const cl_image_desc desc = {.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 1, .image_height = 1};
    cl_mem colour = make_image(&(cl_image_format){CL_R, CL_FLOAT}, &desc, &(float){0});
    EXPECT_ERROR(CL_INVALID_MEM_OBJECT, clSetKernelArg(kernel, 0, sizeof(cl_mem), (void *)&colour));
    SET_ARGS(kernel, ARG(make_image(&(cl_image_format){CL_DEPTH, CL_FLOAT}, &desc, &(float){0})));
}

static void CL_CALLBACK pass_status_on(cl_event event, cl_int status, void *heard)
{
    (void)event;
    EXPECT_OK(clSetUserEventStatus(heard, status));
}

TEST(a_user_event_that_is_released_unset_fails_for_its_callbacks)
{
    cl_event event = CREATE(clCreateUserEvent, fixture.context),
             heard = CREATE(clCreateUserEvent, fixture.context);
    EXPECT_OK(clSetEventCallback(event, CL_COMPLETE, pass_status_on, heard));
    EXPECT_OK(clReleaseEvent(event));
    EXPECT_ERROR(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, clWaitForEvents(1, &heard));
}

TEST(the_source_comes_back_without_nuls)
{
    cl_program program =
        CREATE(clCreateProgramWithSource, fixture.context, 1, &(const char *){"a\0b\0"}, SIZES(4));
    char text[8];
    size_t size;
    EXPECT_OK(clGetProgramInfo(program, CL_PROGRAM_SOURCE, sizeof text, text, &size));
    ck_assert_uint_eq(size, 3);
    ck_assert_str_eq(text, "ab");
}

static cl_device_id parts[2];

static void *build_for_first(void *program)
{
    EXPECT_OK(clBuildProgram(program, 1, parts, "", NULL, NULL));
    return NULL;
}

TEST_BARE(builds_for_two_devices_go_side_by_side)
{
    ck_assert_int_eq(setenv("JETCL_THREADS", "2", true), 0);
    open_fixture();
    EXPECT_OK(clCreateSubDevices(
        fixture.device, (cl_device_partition_property[]){CL_DEVICE_PARTITION_EQUALLY, 1, 0}, 2, parts, NULL));
    pid_t compiler = start_compiler();
    fixture.context = CREATE(clCreateContext, NULL, 2, parts, NULL, NULL);
    cl_program program = make_program(STORING("1"));

    /* The first build wakes its compiler, and so shows that it has begun. */
    pthread_t thread;
    ck_assert(kill(compiler, SIGSTOP) == 0 && waitpid(compiler, NULL, WUNTRACED) == compiler);
    ck_assert_int_eq(pthread_create(&thread, NULL, build_for_first, program), 0);
    ck_assert(waitpid(compiler, NULL, WCONTINUED) == compiler && kill(compiler, SIGSTOP) == 0);
    EXPECT_OK(clBuildProgram(program, 1, parts + 1, "", NULL, NULL));
    ck_assert(kill(compiler, SIGCONT) == 0 && pthread_join(thread, NULL) == 0);
    for (int i = 0; i < 2; i++)
        ck_assert_int_eq(
            QUERY(cl_build_status, clGetProgramBuildInfo, program, parts[i], CL_PROGRAM_BUILD_STATUS),
            CL_BUILD_SUCCESS);
}
