/*
 * A work-item that does not take a branch must not load or store in it. The buffers wrap host pages
 * between inaccessible ones, so a stray lane is seen.
 */
#include "case.h"

#include <sys/mman.h>

static const char source[] =
    SOURCE(kernel void k(global const uint *in, global uint *out, global const uint *absent, int n) {
        int i = (int)get_global_id(0) - 5;
        if (i < 0 || i >= n)
            return;
        uint v = in[i];
        if (v % 7 == 0)
            return;
        uint r = v + in[n - 1 - i];
        uint far = v & 1 ? v % n : v | 0x10000000;
        if (far < n)
            r += in[far];
        if (i + 3 < n)
            r ^= in[i + 3];
        if (v == 1)
            r += *absent;
        for (int j = i; j < n && j < i + (int)(v >> 28); j++)
            r += in[j];
        out[i] = r;
    });

static cl_uint model_item(const cl_uint *in, int i, int n)
{
    cl_uint v = in[i];
    if (v % 7 == 0)
        return v;
    cl_uint r = v + in[n - 1 - i];
    if (v & 1)
        r += in[v % n];
    if (i + 3 < n)
        r ^= in[i + 3];
    for (int j = i; j < n && j < i + (int)(v >> 28); j++)
        r += in[j];
    return r;
}

static cl_mem fenced_buffer(size_t page_size, const void *data)
{
    char *pages = mmap(NULL, 3 * page_size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    ck_assert_ptr_ne(pages, MAP_FAILED);
    char *middle = pages + page_size;
    ck_assert_int_eq(mprotect(middle, page_size, PROT_READ | PROT_WRITE), 0);
    memcpy(middle, data, page_size);
    return CREATE(clCreateBuffer, fixture.context, CL_MEM_USE_HOST_PTR, page_size, middle);
}

static const struct {
    size_t spare_items, local_size;
} launches[] = {{64, 64}, {7, 0}};

TEST_LOOP(idle_lanes_touch_no_memory, JET_COUNT(launches))
{
    size_t size = sysconf(_SC_PAGESIZE);
    int n = size / sizeof(cl_uint);
    cl_uint *in = allocate(size), *expected = allocate(size);
    for (int i = 0; i < n; i++)
        in[i] = scramble(i) | 2;
    for (int i = 0; i < n; i++)
        expected[i] = model_item(in, i, n);

    cl_kernel kernel = build_kernel(source, "");
    cl_mem out = fenced_buffer(size, in), absent = NULL;
    SET_ARGS(kernel, ARG(fenced_buffer(size, in)), ARG(out), ARG(absent), ARG(n));
    launch(kernel, n + launches[iteration].spare_items, launches[iteration].local_size);
    EXPECT_ELEMENTS(out, expected, n);
}
