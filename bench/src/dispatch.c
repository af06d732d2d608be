// The cost of commands that do almost nothing.
#include "measures.h"
#include "report.h"
#include "timing.h"

// Single commands are timed in batches, because the clock is not free at this scale.
enum {
    BATCH = 100,
    WARM_UP_BATCHES = 5,
    BATCHES = 31
};
enum {
    CHAIN_LENGTH = 10000,
    CHAIN_WIDTH = 16,
    WARM_UP_CHAINS = 1,
    CHAINS = 5
};

static const char EMPTY_SOURCE[] = "__kernel void empty(void) {}\n";

// The result depends on the order of the steps and on each one's own argument.
static const char CHAIN_SOURCE[] = "__kernel void advance(__global uint *state, uint increment) {\n"
                                   "    int i = get_global_id(0);\n"
                                   "    state[i] = state[i] * 31u + increment;\n"
                                   "}\n";

static void enqueue_1d(const Device *device, cl_kernel kernel, size_t size)
{
    REQUIRE_CL(clEnqueueNDRangeKernel(device->queue, kernel, 1, NULL, &size, NULL, 0, NULL, NULL));
}

static void report_batches(double *batch_ms)
{
    report_value("us", sort_for_median(batch_ms + WARM_UP_BATCHES, BATCHES) * 1e3 / BATCH);
}

void measure_round_trip(const Device *device)
{
    cl_program program = device_build(device, EMPTY_SOURCE, NULL);
    cl_kernel kernel = create_kernel(program, "empty");
    double batch_ms[WARM_UP_BATCHES + BATCHES];
    for (int batch = 0; batch < WARM_UP_BATCHES + BATCHES; batch++) {
        double start = now_ms();
        for (int i = 0; i < BATCH; i++) {
            enqueue_1d(device, kernel, 1);
            REQUIRE_CL(clFinish(device->queue));
        }
        batch_ms[batch] = now_ms() - start;
    }
    REQUIRE_CL(clReleaseKernel(kernel));
    REQUIRE_CL(clReleaseProgram(program));
    report_batches(batch_ms);
}

static void validate_chain(const Device *device, Storage *state)
{
    storage_download(device, state);
    const cl_uint *initial = state->initial, *got = state->result;
    Check check = {0};
    for (int i = 0; i < CHAIN_WIDTH; i++) {
        cl_uint want = initial[i];
        for (cl_uint step = 0; step < CHAIN_LENGTH; step++)
            want = want * 31u + step;
        check_exact(&check, i, got[i], want);
    }
    check_conclude(&check, 0);
}

void measure_chain(const Device *device)
{
    cl_program program = device_build(device, CHAIN_SOURCE, NULL);
    cl_kernel kernel = create_kernel(program, "advance");
    Storage state = storage_create_buffer(device, ROLE_INOUT, CHAIN_WIDTH * sizeof(cl_uint));
    cl_uint *initial = state.initial;
    REQUIRE_CL(clSetKernelArg(kernel, 0, sizeof(cl_mem), &state.handle));
    double chain_ms[WARM_UP_CHAINS + CHAINS];
    for (int chain = 0; chain < WARM_UP_CHAINS + CHAINS; chain++) {
        for (int i = 0; i < CHAIN_WIDTH; i++)
            initial[i] = (cl_uint)(chain * CHAIN_WIDTH + i);
        storage_upload(device, &state);
        double start = now_ms();
        for (cl_uint step = 0; step < CHAIN_LENGTH; step++) {
            REQUIRE_CL(clSetKernelArg(kernel, 1, sizeof step, &step));
            enqueue_1d(device, kernel, CHAIN_WIDTH);
        }
        REQUIRE_CL(clFinish(device->queue));
        chain_ms[chain] = now_ms() - start;
        validate_chain(device, &state);
    }
    storage_release(&state);
    REQUIRE_CL(clReleaseKernel(kernel));
    REQUIRE_CL(clReleaseProgram(program));
    report_value("ms", sort_for_median(chain_ms + WARM_UP_CHAINS, CHAINS));
}

void measure_small_read(const Device *device)
{
    Storage words = storage_create_buffer(device, ROLE_INPUT, BATCH * sizeof(cl_int));
    cl_int *want = words.initial;
    for (int i = 0; i < BATCH; i++)
        want[i] = 7 * i + 1;
    storage_upload(device, &words);
    Check check = {0};
    double batch_ms[WARM_UP_BATCHES + BATCHES];
    for (int batch = 0; batch < WARM_UP_BATCHES + BATCHES; batch++) {
        double start = now_ms();
        for (int i = 0; i < BATCH; i++) {
            cl_int got = 0;
            REQUIRE_CL(clEnqueueReadBuffer(device->queue, words.handle, CL_TRUE, (size_t)i * sizeof got,
                                           sizeof got, &got, 0, NULL, NULL));
            check_exact(&check, i, got, want[i]);
        }
        batch_ms[batch] = now_ms() - start;
    }
    check_conclude(&check, 0);
    storage_release(&words);
    report_batches(batch_ms);
}
