/* Shared virtual memory. */
#include "harness.h"

#include <stdint.h>

static void *make_svm(size_t size, cl_uint alignment)
{
    void *pointer =
        clSVMAlloc(fixture.context, CL_MEM_READ_WRITE | CL_MEM_SVM_FINE_GRAIN_BUFFER, size, alignment);
    ck_assert_ptr_nonnull(pointer);
    return pointer;
}

TEST(aligns_allocations)
{
    ck_assert_uint_eq((uintptr_t)make_svm(1, 0) % sizeof(cl_long16), 0);
    for (cl_uint alignment = 1; alignment <= 1 << 21; alignment *= 8)
        ck_assert_uint_eq((uintptr_t)make_svm(1, alignment) % alignment, 0);
}

TEST(refuses_bad_allocations)
{
    ck_assert_ptr_null(clSVMAlloc(fixture.context, 0, 0, 0));
    ck_assert_ptr_null(clSVMAlloc(fixture.context, 0, SIZE_MAX, 0));
    ck_assert_ptr_null(clSVMAlloc(fixture.context, 0, 4, 24));
    ck_assert_ptr_null(clSVMAlloc(fixture.context, CL_MEM_SVM_ATOMICS, 4, 0));
    ck_assert_ptr_null(clSVMAlloc(fixture.context, CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY, 4, 0));
}

TEST(fills_and_copies_within_an_allocation)
{
    int *shared = make_svm(4 * sizeof(int), 0);
    int host[4];
    EXPECT_OK(clEnqueueSVMMemFill(fixture.queue, shared, &(int){7}, sizeof(int), sizeof host, 0, NULL, NULL));
    EXPECT_OK(clEnqueueSVMMemcpy(fixture.queue, CL_FALSE, shared + 1, &(int){8}, sizeof(int), 0, NULL, NULL));
    EXPECT_OK(clEnqueueSVMMemcpy(fixture.queue, CL_TRUE, host, shared, sizeof host, 0, NULL, NULL));
    ck_assert_mem_eq(host, ((int[]){7, 8, 7, 7}), sizeof host);
    EXPECT_ERROR(CL_MEM_COPY_OVERLAP,
                 clEnqueueSVMMemcpy(fixture.queue, CL_TRUE, shared + 1, shared, 8, 0, NULL, NULL));
    EXPECT_ERROR(CL_INVALID_VALUE,
                 clEnqueueSVMMemcpy(fixture.queue, CL_TRUE, shared + 1, host, sizeof host, 0, NULL, NULL));
}

TEST(a_buffer_knows_that_it_uses_svm)
{
    char *shared = make_svm(256, 0);
    cl_mem inside = CREATE(clCreateBuffer, fixture.context, CL_MEM_USE_HOST_PTR, 128, shared + 128);
    ck_assert(QUERY(cl_bool, clGetMemObjectInfo, inside, CL_MEM_USES_SVM_POINTER));
    ck_assert(!QUERY(cl_bool, clGetMemObjectInfo, make_buffer(4, NULL), CL_MEM_USES_SVM_POINTER));
    EXPECT_CREATE_ERROR(CL_INVALID_BUFFER_SIZE, clCreateBuffer, fixture.context, CL_MEM_USE_HOST_PTR, 257,
                        shared);
}

TEST(frees_in_its_turn_and_reports_a_second_free)
{
    void *shared = make_svm(4, 0);
    EXPECT_OK(clEnqueueSVMFree(fixture.queue, 1, &shared, NULL, NULL, 0, NULL, NULL));
    EXPECT_OK(clFinish(fixture.queue));
    ck_assert_str_eq(take_messages(), "");
    clSVMFree(fixture.context, shared);
    EXPECT_CONTAINS(take_messages(), "did not come from clSVMAlloc");
}

TEST(a_kernel_follows_pointers_into_the_hosts_memory)
{
    cl_kernel kernel = build_kernel(
        SOURCE(kernel void k(global ulong * addresses) { *(global int *)addresses[get_global_id(0)] += 1; }),
        "");
    int on_stack = 1;
    int *shared = make_svm(sizeof(int), 0);
    *shared = 10;
    int **addresses = (int **)make_svm(2 * sizeof(int *), 0);
    addresses[0] = &on_stack;
    addresses[1] = shared;
    EXPECT_OK(clSetKernelArgSVMPointer(kernel, 0, (void *)addresses));
    EXPECT_OK(clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, sizeof shared, (void *)&shared));
    launch(kernel, 2, 0);
    ck_assert_int_eq(on_stack, 2);
    ck_assert_int_eq(*shared, 11);
}
