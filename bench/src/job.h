// A job is one workload set up on a device: its memory, its launches and its program.
#ifndef YARDSTICK_JOB_H
#define YARDSTICK_JOB_H

#include "check.h"
#include "launch.h"
#include "storage.h"

typedef struct Job Job;

typedef struct {
    const char *name; // also the stem of its .c and .cl files
    // Creates the memory, fills the inputs and records the launches of one run.
    void (*setup)(Job *job);
    // Compares the results of one run with a host reference.
    void (*verify)(const Job *job, Check *check);
    // Share of comparisons that may miss; only for results that are discontinuous in rounding.
    double outlier_share;
    const char *options; // for the build; may be NULL
} Workload;

typedef enum {
    SCALE_FULL,
    SCALE_TENFOLD, // each size is ten times the full one
    SCALE_SMALL
} Scale;

// For workloads.

// Chooses a problem size: full for throughput, small for time to first result.
int job_size(const Job *job, int full, int small);

// These return the zeroed host array that gives the object its initial content. The job owns the
// array, and no run changes it.
void *job_buffer(Job *job, Role role, int count, size_t element_bytes);
void *job_image(Job *job, Role role, cl_image_format format, int width, int height);
// The job owns it too. A run must leave it empty.
Arg job_pipe(Job *job, size_t packet_bytes, int capacity);
// Gives the kernels a default queue on the device.
void job_device_queue(Job *job);

void job_launch(Job *job, const char *kernel, Grid grid, const Arg *args, size_t arg_count);
#define JOB_LAUNCH(job, kernel, grid, ...)                                                                   \
    job_launch(job, kernel, grid, (const Arg[]){__VA_ARGS__},                                                \
               sizeof((const Arg[]){__VA_ARGS__}) / sizeof(Arg))

// What the run left in the ROLE_INOUT or ROLE_OUTPUT object that belongs to this host array.
const void *job_result(const Job *job, const void *array);

// For measures.

// Sets the workload up and uploads its memory, ready for a first run.
Job *job_create(const Device *device, const Workload *workload, Scale scale);
// Takes the workload's SPIR-V in place of the source, if source_load_spirv has any.
void job_build(Job *job, const char *source);
void job_unbuild(Job *job);
// Sets the arguments of every launch, enqueues it, and finishes the queue.
void job_run(const Job *job);
// Fails unless the last run was correct.
void job_validate(Job *job);
// Restores and poisons memory for another run.
void job_reset(const Job *job);
void job_destroy(Job *job);

#endif
