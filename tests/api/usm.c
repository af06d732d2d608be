/* cl_intel_unified_shared_memory. */
#include "harness.h"

#include <CL/cl_ext.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <string.h>
#include <unistd.h>

enum {
    HOST,
    DEVICE,
    SHARED,
    SHARED_WITHOUT_DEVICE,
    TYPE_COUNT,
};

static void *try_allocation(int type, const cl_mem_properties_intel *properties, size_t size,
                            cl_uint alignment, cl_int *code)
{
    if (type == HOST)
        return EXTENSION(clHostMemAllocINTEL)(fixture.context, properties, size, alignment, code);
    if (type == DEVICE)
        return EXTENSION(clDeviceMemAllocINTEL)(fixture.context, fixture.device, properties, size, alignment,
                                                code);
    return EXTENSION(clSharedMemAllocINTEL)(fixture.context, type == SHARED ? fixture.device : NULL,
                                            properties, size, alignment, code);
}

static void *make_usm(int type, size_t size)
{
    return CREATE(try_allocation, type, NULL, size, 0);
}

#define FLAGS(flags) ((cl_mem_properties_intel[]){CL_MEM_ALLOC_FLAGS_INTEL, flags, 0})
#define INFO(type, pointer, param)                                                                           \
    QUERY(type, EXTENSION(clGetMemAllocInfoINTEL), fixture.context, pointer, CL_MEM_ALLOC_##param##_INTEL)

static cl_int fill(void *target, const void *pattern, size_t pattern_size, size_t size)
{
    return EXTENSION(clEnqueueMemFillINTEL)(fixture.queue, target, pattern, pattern_size, size, 0, NULL,
                                            NULL);
}

static cl_int copy(void *target, const void *source, size_t size)
{
    return EXTENSION(clEnqueueMemcpyINTEL)(fixture.queue, CL_TRUE, target, source, size, 0, NULL, NULL);
}

static void expect_unknown(const void *pointer)
{
    ck_assert_uint_eq(INFO(cl_unified_shared_memory_type_intel, pointer, TYPE), CL_MEM_TYPE_UNKNOWN_INTEL);
    ck_assert_ptr_null(INFO(void *, pointer, BASE_PTR));
    ck_assert_uint_eq(INFO(size_t, pointer, SIZE), 0);
    ck_assert_ptr_null(INFO(cl_device_id, pointer, DEVICE));
    ck_assert_uint_eq(INFO(cl_mem_alloc_flags_intel, pointer, FLAGS), 0);
}

TEST(has_every_capability)
{
    for (cl_device_info param = CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL;
         param <= CL_DEVICE_SHARED_SYSTEM_MEM_CAPABILITIES_INTEL; param++)
        ck_assert_uint_eq(
            QUERY(cl_device_unified_shared_memory_capabilities_intel, clGetDeviceInfo, fixture.device, param),
            0xf);
}

TEST_LOOP(describes_an_allocation_from_any_of_its_bytes, TYPE_COUNT)
{
    static const cl_unified_shared_memory_type_intel types[] = {
        CL_MEM_TYPE_HOST_INTEL, CL_MEM_TYPE_DEVICE_INTEL, CL_MEM_TYPE_SHARED_INTEL, CL_MEM_TYPE_SHARED_INTEL};
    cl_mem_alloc_flags_intel flags = CL_MEM_ALLOC_WRITE_COMBINED_INTEL |
                                     (iteration == SHARED ? CL_MEM_ALLOC_INITIAL_PLACEMENT_HOST_INTEL : 0);
    char *start = CREATE(try_allocation, iteration, FLAGS(flags), 256, 4);
    ck_assert_uint_eq((uintptr_t)make_usm(iteration, 1) % sizeof(cl_long16), 0);
    for (char *pointer = start; pointer < start + 256; pointer += 85) {
        ck_assert_uint_eq(INFO(cl_unified_shared_memory_type_intel, pointer, TYPE), types[iteration]);
        ck_assert_ptr_eq(INFO(void *, pointer, BASE_PTR), start);
        ck_assert_uint_eq(INFO(size_t, pointer, SIZE), 256);
        ck_assert_ptr_eq(INFO(cl_device_id, pointer, DEVICE),
                         iteration == DEVICE || iteration == SHARED ? fixture.device : NULL);
        ck_assert_uint_eq(INFO(cl_mem_alloc_flags_intel, pointer, FLAGS), flags);
    }
    expect_unknown(start + 256);
    EXPECT_OK(EXTENSION(clMemFreeINTEL)(fixture.context, start));
    expect_unknown(start);
}

TEST(knows_no_other_memory)
{
    clGetMemAllocInfoINTEL_fn get_info = EXTENSION(clGetMemAllocInfoINTEL);
    void *pointer = make_usm(HOST, 4);
    size_t size;
    EXPECT_ERROR(CL_INVALID_VALUE, get_info(fixture.context, pointer, CL_MEM_SIZE, sizeof size, &size, NULL));
    EXPECT_ERROR(CL_INVALID_VALUE,
                 get_info(fixture.context, pointer, CL_MEM_ALLOC_SIZE_INTEL, 4, &size, NULL));
    EXPECT_ERROR(CL_INVALID_CONTEXT,
                 get_info(NULL, pointer, CL_MEM_ALLOC_SIZE_INTEL, sizeof size, &size, NULL));
    expect_unknown(NULL);
    expect_unknown(&size);
    expect_unknown(clSVMAlloc(fixture.context, 0, 4, 0));
    open_fixture();
    expect_unknown(pointer);
}

TEST_LOOP(refuses_bad_allocations, TYPE_COUNT)
{
    const cl_mem_properties_intel twice[] = {CL_MEM_ALLOC_FLAGS_INTEL, 0, CL_MEM_ALLOC_FLAGS_INTEL, 0, 0};
    const cl_mem_properties_intel unknown[] = {CL_MEM_ALLOC_TYPE_INTEL, 0, 0};
    cl_ulong limit = QUERY(cl_ulong, clGetDeviceInfo, fixture.device, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    EXPECT_CREATE_ERROR(CL_INVALID_BUFFER_SIZE, try_allocation, iteration, NULL, 0, 0);
    EXPECT_CREATE_ERROR(CL_INVALID_BUFFER_SIZE, try_allocation, iteration, NULL, limit + 1, 0);
    EXPECT_CREATE_ERROR(CL_INVALID_VALUE, try_allocation, iteration, NULL, 4, 24);
    EXPECT_CREATE_ERROR(CL_INVALID_VALUE, try_allocation, iteration, NULL, 4, 4 << 20);
    ck_assert_uint_eq((uintptr_t)CREATE(try_allocation, iteration, NULL, 4, 2 << 20) % (2 << 20), 0);
    EXPECT_CREATE_ERROR(CL_INVALID_PROPERTY, try_allocation, iteration, twice, 4, 0);
    EXPECT_CREATE_ERROR(CL_INVALID_PROPERTY, try_allocation, iteration, unknown, 4, 0);
    EXPECT_CREATE_ERROR(CL_INVALID_PROPERTY, try_allocation, iteration, FLAGS(1 << 3), 4, 0);
    cl_mem_alloc_flags_intel placement =
        CL_MEM_ALLOC_INITIAL_PLACEMENT_DEVICE_INTEL |
        (iteration >= SHARED ? CL_MEM_ALLOC_INITIAL_PLACEMENT_HOST_INTEL : 0);
    EXPECT_CREATE_ERROR(CL_INVALID_PROPERTY, try_allocation, iteration, FLAGS(placement), 4, 0);
    CREATE(try_allocation, iteration, (cl_mem_properties_intel[]){0}, 4, 128);

    if (iteration == DEVICE || iteration == SHARED) {
        fixture.device = iteration == DEVICE ? NULL : (cl_device_id)fixture.queue;
        EXPECT_CREATE_ERROR(CL_INVALID_DEVICE, try_allocation, iteration, NULL, 4, 0);
    }
    fixture.context = NULL;
    EXPECT_CREATE_ERROR(CL_INVALID_CONTEXT, try_allocation, iteration, NULL, 4, 0);
}

TEST_LOOP(frees_only_its_own_allocations, 2)
{
    clMemFreeINTEL_fn free_usm = iteration ? EXTENSION(clMemBlockingFreeINTEL) : EXTENSION(clMemFreeINTEL);
    char *pointer = make_usm(SHARED, 4);
    EXPECT_OK(free_usm(fixture.context, NULL));
    EXPECT_ERROR(CL_INVALID_CONTEXT, free_usm(NULL, pointer));
    EXPECT_ERROR(CL_INVALID_VALUE, free_usm(fixture.context, pointer + 1));
    EXPECT_ERROR(CL_INVALID_VALUE, free_usm(fixture.context, clSVMAlloc(fixture.context, 0, 4, 0)));
    clSVMFree(fixture.context, pointer);
    EXPECT_CONTAINS(take_messages(), "did not come from clSVMAlloc");
    EXPECT_OK(free_usm(fixture.context, pointer));
    EXPECT_ERROR(CL_INVALID_VALUE, free_usm(fixture.context, pointer));
}

static void *open_later(void *gate)
{
    /* The test holds however long this takes; the pause only lets a free that does not wait be seen. */
    usleep(20000);
    EXPECT_OK(clSetUserEventStatus(gate, CL_COMPLETE));
    return NULL;
}

TEST(waits_for_every_queue_in_a_blocking_free)
{
    int *source = make_usm(HOST, sizeof(int));
    int target = 0;
    *source = 5;
    cl_event gate = CREATE(clCreateUserEvent, fixture.context);
    EXPECT_OK(EXTENSION(clEnqueueMemcpyINTEL)(make_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE), CL_FALSE,
                                              &target, source, sizeof target, 1, &gate, NULL));
    pthread_t thread;
    ck_assert_int_eq(pthread_create(&thread, NULL, open_later, gate), 0);
    EXPECT_OK(EXTENSION(clMemBlockingFreeINTEL)(fixture.context, source));
    ck_assert_int_eq(target, 5);
    expect_unknown(source);
    ck_assert_int_eq(pthread_join(thread, NULL), 0);
}

/* The kernel gets other memory, the allocation in a struct, or word of indirect access. */
TEST_LOOP(waits_only_for_possible_users_in_a_blocking_free, 3)
{
    int *freed = make_usm(HOST, sizeof(int)), *out = make_usm(HOST, sizeof(int));
    cl_kernel kernel =
        build_kernel("struct s { long a, b; }; kernel void k(global int *o, struct s s) { *o = 5; }", "");
    EXPECT_OK(clSetKernelArgSVMPointer(kernel, 0, out));
    EXPECT_OK(clSetKernelArg(kernel, 1, 2 * sizeof(void *),
                             (void *)(void *[]){NULL, iteration == 1 ? freed : NULL}));
    EXPECT_OK(clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL, sizeof(cl_bool),
                                  &(cl_bool){iteration == 2}));
    cl_event gate = CREATE(clCreateUserEvent, fixture.context);
    *out = 0;
    EXPECT_OK(clEnqueueTask(fixture.queue, kernel, 1, &gate, NULL));
    pthread_t thread;
    ck_assert(iteration == 0 || pthread_create(&thread, NULL, open_later, gate) == 0);
    EXPECT_OK(EXTENSION(clMemBlockingFreeINTEL)(fixture.context, freed));
    ck_assert_int_eq(*out, iteration == 0 ? 0 : 5);
    ck_assert(iteration == 0 || pthread_join(thread, NULL) == 0);
}

TEST_LOOP(fills_and_copies, TYPE_COUNT)
{
    enum {
        SIZE = 1 << 20
    };
    unsigned char *memory = make_usm(iteration, SIZE);
    unsigned char *other = make_usm(DEVICE, SIZE);
    unsigned char *result = allocate(SIZE);
    unsigned char *expected = allocate(SIZE);
    unsigned char pattern[128];
    for (size_t i = 0; i < sizeof pattern; i++)
        pattern[i] = (unsigned char)(i + 1);

    for (size_t size = 1; size <= sizeof pattern; size *= 2) {
        EXPECT_OK(copy(memory, memset(expected, 0, SIZE), SIZE));
        EXPECT_OK(fill(memory + size, pattern, size, SIZE - 2 * size));
        EXPECT_OK(copy(other, memory, SIZE));
        EXPECT_OK(copy(result, other, SIZE));
        for (size_t i = size; i < SIZE - size; i++)
            expected[i] = pattern[i & (size - 1)];
        ck_assert_int_eq(memcmp(result, expected, SIZE), 0);
    }
}

TEST(refuses_bad_fills_and_copies)
{
    char *memory = make_usm(DEVICE, 512);
    char host[1024] = "";
    EXPECT_OK(fill(memory, host, 4, 0));
    EXPECT_OK(copy(memory, host, 0));
    EXPECT_ERROR(CL_INVALID_VALUE, fill(NULL, host, 4, 4));
    EXPECT_ERROR(CL_INVALID_VALUE, fill(memory + 2, host, 4, 4));
    EXPECT_ERROR(CL_INVALID_VALUE, fill(memory, NULL, 4, 4));
    EXPECT_ERROR(CL_INVALID_VALUE, fill(memory, host, 3, 6));
    EXPECT_ERROR(CL_INVALID_VALUE, fill(memory, host, 256, 256));
    EXPECT_ERROR(CL_INVALID_VALUE, fill(memory, host, 4, 6));
    EXPECT_ERROR(CL_INVALID_VALUE, fill(memory + 4, host, 4, 512));
    EXPECT_ERROR(CL_INVALID_VALUE, copy(NULL, host, 4));
    EXPECT_ERROR(CL_INVALID_VALUE, copy(memory, NULL, 4));
    EXPECT_ERROR(CL_INVALID_VALUE, copy(memory, host, 513));
    EXPECT_ERROR(CL_INVALID_VALUE, copy(host, memory, 513));
    EXPECT_ERROR(CL_MEM_COPY_OVERLAP, copy(memory + 3, memory, 4));
    fixture.queue = NULL;
    EXPECT_ERROR(CL_INVALID_COMMAND_QUEUE, fill(memory, host, 4, 4));
    EXPECT_ERROR(CL_INVALID_COMMAND_QUEUE, copy(memory, host, 4));
}

static cl_int enqueue(cl_command_type type, void *memory, cl_uint wait_count, const cl_event *wait_list,
                      cl_event *event)
{
    cl_command_queue queue = make_queue(0);
    switch (type) {
    case CL_COMMAND_MEMFILL_INTEL:
        return EXTENSION(clEnqueueMemFillINTEL)(queue, memory, "x", 1, 1, wait_count, wait_list, event);
    case CL_COMMAND_MEMCPY_INTEL:
        return EXTENSION(clEnqueueMemcpyINTEL)(queue, CL_FALSE, memory, "x", 1, wait_count, wait_list, event);
    case CL_COMMAND_MIGRATEMEM_INTEL:
        return EXTENSION(clEnqueueMigrateMemINTEL)(queue, memory, 1, 0, wait_count, wait_list, event);
    default:
        return EXTENSION(clEnqueueMemAdviseINTEL)(queue, memory, 1, 0, wait_count, wait_list, event);
    }
}

TEST_LOOP(gives_each_command_its_type_and_its_wait_list, 4)
{
    cl_command_type type = CL_COMMAND_MEMFILL_INTEL + iteration;
    char *memory = make_usm(SHARED, 1);
    *memory = 'a';
    cl_event gate = CREATE(clCreateUserEvent, fixture.context);
    cl_event event;
    EXPECT_ERROR(CL_INVALID_EVENT_WAIT_LIST, enqueue(type, memory, 1, NULL, NULL));
    EXPECT_OK(enqueue(type, memory, 1, &gate, &event));
    ck_assert_uint_eq(QUERY(cl_command_type, clGetEventInfo, event, CL_EVENT_COMMAND_TYPE), type);
    ck_assert_int_eq(QUERY(cl_int, clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS), CL_QUEUED);
    EXPECT_OK(clSetUserEventStatus(gate, CL_COMPLETE));
    EXPECT_OK(clWaitForEvents(1, &event));
    ck_assert_int_eq(*memory, type <= CL_COMMAND_MEMCPY_INTEL ? 'x' : 'a');
}

TEST(refuses_unknown_hints)
{
    clEnqueueMigrateMemINTEL_fn migrate = EXTENSION(clEnqueueMigrateMemINTEL);
    void *memory = make_usm(SHARED, 4);
    EXPECT_OK(migrate(fixture.queue, memory, 4, CL_MIGRATE_MEM_OBJECT_HOST, 0, NULL, NULL));
    EXPECT_ERROR(CL_INVALID_VALUE, migrate(fixture.queue, memory, 4, 1 << 2, 0, NULL, NULL));
    EXPECT_ERROR(CL_INVALID_VALUE,
                 EXTENSION(clEnqueueMemAdviseINTEL)(fixture.queue, memory, 4, 1, 0, NULL, NULL));
}

TEST(passes_pointers_of_every_type_to_a_kernel)
{
    clSetKernelArgMemPointerINTEL_fn set_pointer = EXTENSION(clSetKernelArgMemPointerINTEL);
    cl_kernel kernel =
        build_kernel(SOURCE(kernel void k(global int *sum, constant int *x, global int *none, int n) {
                         atomic_add(sum, x[get_global_id(0)] * n + (none != 0));
                     }),
                     "");
    EXPECT_OK(clSetKernelArg(kernel, 3, sizeof(int), &(int){10}));
    EXPECT_ERROR(CL_INVALID_ARG_VALUE, set_pointer(kernel, 3, NULL));
    EXPECT_ERROR(CL_INVALID_ARG_INDEX, set_pointer(kernel, 4, NULL));
    EXPECT_ERROR(CL_INVALID_KERNEL, set_pointer(NULL, 0, NULL));
    EXPECT_OK(set_pointer(kernel, 2, NULL));

    for (int type = 0; type <= TYPE_COUNT; type++) {
        int *x = type < TYPE_COUNT ? make_usm(type, 4 * sizeof(int)) : allocate(4 * sizeof(int));
        int sum;
        EXPECT_OK(copy(x, (int[]){0, 1, 2, 3}, 4 * sizeof(int)));
        EXPECT_OK(set_pointer(kernel, 0, x));
        EXPECT_OK(set_pointer(kernel, 1, x + 1));
        launch(kernel, 3, 0);
        EXPECT_OK(copy(&sum, x, sizeof sum));
        ck_assert_int_eq(sum, 60);
    }
}

TEST(follows_pointers_that_are_stored_in_memory)
{
    struct node {
        struct node *next;
        cl_long value;
    } *list = NULL;
    for (int type = 0; type < TYPE_COUNT; type++) {
        struct node *node = make_usm(type, sizeof *node);
        EXPECT_OK(copy(node, &(struct node){list, 1 << type}, sizeof *node));
        list = node;
    }
    cl_kernel kernel =
        build_kernel(SOURCE(
                         struct node {
                             global struct node *next;
                             long value;
                         };
                         kernel void k(global struct node * list) {
                             for (global struct node *node = list->next; node; node = node->next)
                                 list->value += node->value;
                         }),
                     "");
    for (cl_kernel_exec_info param = CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL;
         param <= CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL; param++) {
        EXPECT_OK(clSetKernelExecInfo(kernel, param, sizeof(cl_bool), &(cl_bool){CL_TRUE}));
        EXPECT_ERROR(CL_INVALID_VALUE, clSetKernelExecInfo(kernel, param, 1, "x"));
    }
    EXPECT_OK(clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL, sizeof(void *),
                                  (const void *)&list->next));
    EXPECT_ERROR(CL_INVALID_VALUE,
                 clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL, sizeof(void *), NULL));
    EXPECT_OK(EXTENSION(clSetKernelArgMemPointerINTEL)(kernel, 0, list));
    launch(kernel, 1, 0);
    ck_assert_int_eq(list->value, 15);
}

TEST(shares_atomics_with_the_host_while_a_kernel_runs)
{
    cl_kernel kernel = build_kernel(
        SOURCE(kernel void k(global atomic_int * turn) {
            atomic_store_explicit(turn, 1, memory_order_release, memory_scope_all_devices);
            while (atomic_load_explicit(turn, memory_order_acquire, memory_scope_all_devices) != 2) {
            }
            atomic_fetch_add(turn, 1);
        }),
        "-cl-std=CL3.0");
    atomic_int *turn = make_usm(SHARED, sizeof *turn);
    atomic_store(turn, 0);
    EXPECT_OK(EXTENSION(clSetKernelArgMemPointerINTEL)(kernel, 0, turn));
    EXPECT_OK(clEnqueueNDRangeKernel(fixture.queue, kernel, 1, NULL, SIZES(1), NULL, 0, NULL, NULL));
    while (atomic_load(turn) != 1)
        usleep(100);
    atomic_store(turn, 2);
    EXPECT_OK(clFinish(fixture.queue));
    ck_assert_int_eq(atomic_load(turn), 3);
}

TEST(backs_a_buffer)
{
    int *memory = make_usm(HOST, sizeof(int));
    *memory = 9;
    EXPECT_CREATE_ERROR(CL_INVALID_BUFFER_SIZE, clCreateBuffer, fixture.context, CL_MEM_USE_HOST_PTR, 8,
                        memory);
    cl_mem buffer = CREATE(clCreateBuffer, fixture.context, CL_MEM_USE_HOST_PTR, sizeof(int), memory);
    EXPECT_BUFFER(buffer, int, 9);
    ck_assert(!QUERY(cl_bool, clGetMemObjectInfo, buffer, CL_MEM_USES_SVM_POINTER));
}
