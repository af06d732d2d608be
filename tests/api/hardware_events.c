/* cl_jetcl_hardware_events, and what the compiler and the device make of the sets. */
#include "harness.h"

#include <jetcl/hardware_events.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char *names_of(cl_hardware_event_set_jetcl set)
{
    enum {
        ROOM = 256
    };
    char *names = allocate(ROOM);
    CL_EACH_HARDWARE_EVENT_JETCL (event, set)
        snprintf(names + strlen(names), ROOM - strlen(names), "%s%s", *names ? " " : "",
                 clHardwareEventNameJETCL(event));
    return names;
}

static char *kernel_events(cl_kernel kernel)
{
    return names_of(QUERY(cl_hardware_event_set_jetcl, clGetKernelWorkGroupInfo, kernel, fixture.device,
                          CL_KERNEL_HARDWARE_EVENTS_JETCL));
}

static char *argument_events(cl_kernel kernel, cl_uint index)
{
    return names_of(QUERY(cl_hardware_event_set_jetcl, clGetKernelArgInfo, kernel, index,
                          CL_KERNEL_ARG_HARDWARE_EVENTS_JETCL));
}

TEST(is_listed)
{
    EXPECT_CONTAINS(QUERY_STRING(clGetDeviceInfo, fixture.device, CL_DEVICE_EXTENSIONS),
                    "cl_jetcl_hardware_events");
}

TEST_BARE(sets_have_union_intersection_and_test)
{
    cl_hardware_event_set_jetcl both = clHardwareEventUnionJETCL(CL_HARDWARE_EVENT_SET_JETCL(PRINTF),
                                                                 CL_HARDWARE_EVENT_SET_JETCL(GLOBAL_READ));
    ck_assert_str_eq(names_of(both), "global-read printf");
    ck_assert_str_eq(
        names_of(clHardwareEventIntersectionJETCL(both, ~CL_HARDWARE_EVENT_SET_JETCL(GLOBAL_READ))),
        "printf");
    ck_assert(clHasHardwareEventJETCL(both, CL_HARDWARE_EVENT_PRINTF_JETCL));
    ck_assert(!clHasHardwareEventJETCL(both, CL_HARDWARE_EVENT_GATHER_JETCL));
    ck_assert_ptr_null(clHardwareEventNameJETCL(CL_HARDWARE_EVENT_COUNT_JETCL));
}

/* Programs are compiled with these numbers. */
TEST_BARE(events_keep_their_numbers)
{
    ck_assert_str_eq(names_of(0x7fff),
                     "global-read global-write local-read local-write constant-read constant-write "
                     "private-read private-write gather scatter atomic image-read image-write "
                     "barrier printf");
}

static const struct {
    const char *body;
    const char *events;
} kernels[] = {
    {"", ""},
    {"a[i] = b[i];", "global-read global-write"},
    {"a[i] = c[i];", "global-write constant-read"},
    {"a[i] = b[b[i]];", "global-read global-write gather"},
    {"a[b[i]] = 1;", "global-read global-write scatter"},
    {"atomic_add(a, 1);", "global-read global-write atomic"},
    {"l[i] = 1; barrier(CLK_LOCAL_MEM_FENCE); a[i] = l[0];", "global-write local-read local-write barrier"},
    {"a[i] = 1; barrier(CLK_GLOBAL_MEM_FENCE); b[i] = a[0];", "global-read global-write barrier"},
    {"barrier(CLK_LOCAL_MEM_FENCE); a[i] = b[i]; barrier(CLK_GLOBAL_MEM_FENCE);", "global-read global-write"},
    {"int p[64] = {0}; p[c[0]] = i; a[i] = p[c[1]];",
     "global-write constant-read private-read private-write"},
    {"printf(\"hello\\n\");", "constant-read private-read private-write printf"},
};

TEST_LOOP(a_kernel_has_the_events_of_its_code, sizeof kernels / sizeof *kernels)
{
    setenv("JETCL_WIDTH", "4", true);
    char source[256];
    snprintf(source, sizeof source,
             "kernel void k(global int *a, global int *b, constant int *c, local int *l) { int i = "
             "get_global_id(0); %s }",
             kernels[iteration].body);
    ck_assert_str_eq(kernel_events(build_kernel(source, "")), kernels[iteration].events);
}

TEST(each_argument_has_its_own_events)
{
    setenv("JETCL_WIDTH", "4", true);
    cl_kernel kernel = build_kernel(
        SOURCE(kernel void k(global int *out, global int *table, global int *keys, global int *unused,
                             int n) { out[get_global_id(0)] = table[keys[get_global_id(0)]] + n; }),
        "");
    const char *expected[] = {"global-write", "global-read gather", "global-read", "", ""};
    for (cl_uint i = 0; i < 5; i++)
        ck_assert_str_eq(argument_events(kernel, i), expected[i]);
}

TEST(an_access_through_a_chosen_pointer_counts_for_each_candidate)
{
    setenv("JETCL_WIDTH", "1", true);
    cl_kernel kernel = build_kernel(
        SOURCE(kernel void k(global int *a, global int *b, constant int *c) { *(*c ? a : b) = 1; }), "");
    ck_assert_str_eq(argument_events(kernel, 0), "global-write");
    ck_assert_str_eq(argument_events(kernel, 1), "global-write");
    ck_assert_str_eq(argument_events(kernel, 2), "constant-read");
}

TEST(images_have_events_of_their_own)
{
    setenv("JETCL_WIDTH", "1", true);
    cl_kernel kernel = build_kernel(SOURCE(kernel void k(read_only image2d_t in, write_only image2d_t out) {
                                        int2 at = (int2)(get_global_id(0), 0);
                                        write_imagef(out, at, read_imagef(in, at));
                                    }),
                                    "");
    ck_assert_str_eq(argument_events(kernel, 0), "image-read");
    ck_assert_str_eq(argument_events(kernel, 1), "image-write");
}

TEST(the_set_follows_the_newest_code)
{
    cl_kernel kernel = build_kernel(SOURCE(kernel void k(global int *a) {
                                        if (get_local_size(0) > 4)
                                            a[get_global_id(0)] = 1;
                                    }),
                                    "");
    ck_assert_str_ne(kernel_events(kernel), "");
    SET_ARGS(kernel, ARG(make_buffer(64, NULL)));
    launch(kernel, 4, 4);
    ck_assert_str_eq(kernel_events(kernel), "");
}

/* Of two barriers in a row one goes, and the write before it must still be seen at the other. */
TEST(one_of_several_barriers_between_a_write_and_a_read_stays)
{
    cl_kernel kernel = build_kernel(SOURCE(kernel void k(global int *out, int turns) {
                                        local int cell[4];
                                        int i = get_local_id(0), value = i;
                                        for (int turn = 0; turn < turns; turn++) {
                                            barrier(CLK_LOCAL_MEM_FENCE);
                                            cell[i] = value;
                                            barrier(CLK_LOCAL_MEM_FENCE);
                                            barrier(CLK_LOCAL_MEM_FENCE);
                                            value = cell[(i + 1) % 4];
                                            barrier(CLK_LOCAL_MEM_FENCE);
                                        }
                                        out[i] = value;
                                    }),
                                    "");
    cl_mem out = make_buffer(4 * sizeof(int), NULL);
    SET_ARGS(kernel, ARG(out), ARG(3));
    launch(kernel, 4, 4);
    EXPECT_BUFFER(out, int, 3, 0, 1, 2);
}

/* The buffers that may be assumed apart differ from launch to launch. */
TEST(overlapping_arguments_are_told_from_the_others)
{
    cl_kernel kernel =
        build_kernel(SOURCE(kernel void k(global int *sum, global int *a, global int *b, int n) {
                         for (int i = 0; i < n; i++)
                             *sum += *a + *b;
                     }),
                     "");
    cl_mem sum = make_buffer(sizeof(int), &(int){1});
    cl_mem two = make_buffer(sizeof(int), &(int){2});
    SET_ARGS(kernel, ARG(sum), ARG(two), ARG(two), ARG(3));
    launch(kernel, 1, 1);
    EXPECT_BUFFER(sum, int, 13);
    SET_ARGS(kernel, ARG(sum), ARG(two), ARG(sum), ARG(2));
    launch(kernel, 1, 1);
    EXPECT_BUFFER(sum, int, 58);
}
