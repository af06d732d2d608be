/*
 * Each request of a small job for memory, a thread or a descriptor is refused in turn, in a process of its
 * own. Every time, the job is right or a call gives an error, and the next job works.
 */
#include "case.h"
#include "refusing.h"

#include <dlfcn.h>
#include <semaphore.h>
#include <sys/wait.h>

enum {
    ITEMS = 1 << 16,
    GROUP = 64,
};

enum outcome {
    RIGHT,
    GAVE_ERROR,
    WRONG,
    NEXT_JOB_FAILED,
    NOTHING_REFUSED,
};

struct job {
    cl_context context;
    cl_command_queue queue, device_queue;
    cl_program program;
    cl_kernel kernel;
    cl_mem buffer;
    cl_event event;
    bool is_watched;
};

static const char *source = "#include \"step.h\"\n" SOURCE(kernel void k(global uint *out) {
    local uint ids[64];
    ids[get_local_id(0)] = get_global_id(0);
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = ids[63 - get_local_id(0)] + STEP;
});

/* The same by children, of which those that are refused run in the parent. */
static const char parent_source[] = SOURCE(kernel void k(global uint *out) {
    uint first = get_global_id(0), count = first == 0 ? 65536 - 128 : 64;
    if (first != 0 && (first < 65536 - 128 || first % 64 != 0))
        return;
    clk_event_t event;
    if (enqueue_kernel(get_default_queue(), 0, ndrange_1D(count), 0, NULL, &event, ^{
          out[first + get_global_id(0)] = ((first + get_global_id(0)) ^ 63) + 7;
        }) != CLK_SUCCESS)
        for (uint i = first; i < first + count; i++)
            out[i] = (i ^ 63) + 7;
});

static sem_t called;

static void CL_CALLBACK note_call(cl_event event, cl_int status, void *unused)
{
    (void)event, (void)status, (void)unused;
    sem_post(&called);
}

static void CL_CALLBACK note_deletion(cl_context context, void *unused)
{
    (void)context, (void)unused;
    sem_post(&called);
}

static cl_int build(struct job *job)
{
    cl_int error;
    job->context = clCreateContext(NULL, 1, &fixture.device, NULL, NULL, &error);
    if (!error)
        error = clSetContextDestructorCallback(job->context, note_deletion, NULL);
    job->is_watched = !error;
    if (!error)
        job->program = clCreateProgramWithSource(job->context, 1, &source, NULL, &error);
    return error ? error
                 : clBuildProgram(job->program, 0, NULL, source == parent_source ? "-cl-std=CL2.0" : "", NULL,
                                  NULL);
}

static cl_int run(struct job *job, cl_uint *results)
{
    cl_int error;
    job->kernel = clCreateKernel(job->program, "k", &error);
    if (!error)
        job->queue = clCreateCommandQueue(job->context, fixture.device, 0, &error);
    const cl_queue_properties on_device[] = {
        CL_QUEUE_PROPERTIES,
        CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, 0};
    if (!error && source == parent_source)
        job->device_queue =
            clCreateCommandQueueWithProperties(job->context, fixture.device, on_device, &error);
    if (!error)
        job->buffer = clCreateBuffer(job->context, 0, 1 << 20, NULL, &error);
    if (!error)
        error = clSetKernelArg(job->kernel, 0, sizeof(cl_mem), (void *)&job->buffer);
    if (!error)
        error = clEnqueueNDRangeKernel(job->queue, job->kernel, 1, NULL, SIZES(ITEMS), SIZES(GROUP), 0, NULL,
                                       &job->event);
    if (!error)
        error = clSetEventCallback(job->event, CL_COMPLETE, note_call, NULL);
    if (error)
        return error;
    error = clEnqueueReadBuffer(job->queue, job->buffer, CL_TRUE, 0, ITEMS * sizeof *results, results, 0,
                                NULL, NULL);
    sem_wait(&called);
    return error;
}

/* The loader refuses those that are NULL. */
static void release(const struct job *job)
{
    clFinish(job->queue);
    clReleaseEvent(job->event);
    clReleaseMemObject(job->buffer);
    clReleaseCommandQueue(job->queue);
    clReleaseCommandQueue(job->device_queue);
    clReleaseKernel(job->kernel);
    clReleaseProgram(job->program);
    clReleaseContext(job->context);
    /* Every object holds the context, so this hangs if a failure has lost a reference. */
    if (job->is_watched)
        sem_wait(&called);
}

static enum outcome whole_job(void)
{
    static cl_uint results[ITEMS];
    memset(results, 0, sizeof results);
    struct job job = {0};
    bool gave_error = build(&job) || run(&job, results);
    release(&job);
    for (cl_uint i = 0; i < ITEMS && !gave_error; i++)
        if (results[i] != (i ^ (GROUP - 1)) + 7)
            return WRONG;
    return gave_error ? GAVE_ERROR : RIGHT;
}

/* It starts a compiler and fills the cache. The next job shows whether what it left there is right. */
static enum outcome build_anew(void)
{
    static char text[512];
    if (source != text)
        snprintf(text, sizeof text, "%s // %d", source, (int)getpid());
    source = text;
    struct job job = {0};
    cl_int error = build(&job);
    release(&job);
    return error ? GAVE_ERROR : RIGHT;
}

static cl_int (*get_platforms)(cl_uint, cl_platform_id *, cl_uint *);

static enum outcome open_platform(void)
{
    return get_platforms(1, &fixture.platform, NULL) ? GAVE_ERROR : RIGHT;
}

static enum outcome try_twice(enum outcome (*work)(void), long granted, bool lasts)
{
    refuse_after(granted, lasts);
    enum outcome outcome = work();
    if (!stop_refusing())
        return outcome == RIGHT ? NOTHING_REFUSED : WRONG;
    if (outcome != WRONG && (work == open_platform ? work : whole_job)() != RIGHT)
        return NEXT_JOB_FAILED;
    return outcome;
}

static void refuse_each_request(enum outcome (*work)(void), bool lasts)
{
    long errors = 0;
    for (long granted = 0;; granted++) {
        pid_t child = fork();
        if (child == 0)
            _exit(try_twice(work, granted, lasts));
        int status;
        ck_assert_int_eq(waitpid(child, &status, 0), child);
        ck_assert_msg(WIFEXITED(status), "request %ld: %s", granted, strsignal(WTERMSIG(status)));
        if (WEXITSTATUS(status) == NOTHING_REFUSED)
            break;
        ck_assert_msg(WEXITSTATUS(status) <= GAVE_ERROR, "request %ld: outcome %d", granted,
                      WEXITSTATUS(status));
        errors += WEXITSTATUS(status) == GAVE_ERROR;
    }
    ck_assert_int_gt(errors, 0);
}

static int fill_cache(int unused)
{
    return (int)whole_job() + unused;
}

/* In another process, so that this one has started nothing. */
static void prepare(void)
{
    write_file("step.h", "#define STEP 7\n");
    sem_init(&called, 0, 0);
    expect_exit(start_child(fill_cache, 0), RIGHT);
}

/* The shortage is over at once, or lasts until the job has ended. */
TEST_LOOP(in_a_job_from_the_cache, 2)
{
    prepare();
    refuse_each_request(whole_job, iteration);
}

TEST_LOOP(in_a_job_with_children, 2)
{
    source = parent_source;
    prepare();
    refuse_each_request(whole_job, iteration);
}

TEST(in_a_build_that_needs_the_compiler)
{
    prepare();
    refuse_each_request(build_anew, false);
}

TEST_BARE(in_opening_the_platform)
{
    get_platforms = dlsym(dlopen(BUILD_FOLDER "/icd/libjetcl.so", RTLD_NOW), "clIcdGetPlatformIDsKHR");
    refuse_each_request(open_platform, false);
}
