/*
 * How the core and its devices tell tools what happens. The hooks run on any thread, with no lock held, and
 * what they are given lasts only for the call. Times are those of jet_clock_ns.
 */
#pragma once

#include "core/queue.h"

#include <jetcl/hardware_events.h>

struct jet_graph;

/* One run of a command: enqueued by itself, or as a node of a submitted graph. */
struct jet_run {
    uint64_t id;
    cl_event command; /* says what it does; for a node, its status and queue mean nothing */
    cl_command_queue queue;
    uint64_t submission; /* the id of the command that runs the graph, or 0. A node's id is this + 1 + node */
    uint64_t graph;
    uint32_t node;
    uint64_t *note; /* the watcher's own: it starts as 0, and lasts as long as the run */
};

/* Machine code that a kernel has been given. */
struct jet_code_report {
    cl_device_id device;
    cl_kernel kernel;
    bool from_cache;
    uint64_t start;
    uint64_t end;
    uint32_t width; /* work-items that run as one */
    cl_hardware_event_set_jetcl events;
    bool is_quick;
    const char *plan;
};

/* The end of a trial of another plan for a kernel. */
struct jet_trial_report {
    cl_device_id device;
    const char *kernel_name;
    const char *plan;
    double time_ratio; /* to the best plan before it */
    bool has_won;
};

struct jet_watcher {
    /* Before the command can start. Its `id` is set, and so is that of each watched event in the wait list.
     */
    void (*command_enqueued)(cl_event command, const struct jet_enqueue *how);
    /* Not called for a command whose wait list failed. Nodes after a failed one may get neither call. */
    void (*command_started)(const struct jet_run *run);
    /* Before anyone can see that the command has ended. */
    void (*command_ended)(const struct jet_run *run, cl_int status);
    /* The calling thread has done its share of a command that several threads could work on. A command with
     * no such call ran wholly on the thread that started it. */
    void (*worked)(const struct jet_run *run, uint64_t start, uint64_t end);

    void (*program_built)(cl_program program, cl_device_id device, cl_int error, uint64_t start,
                          uint64_t end);
    void (*code_made)(const struct jet_code_report *report);
    void (*plan_tried)(const struct jet_trial_report *report);

    void (*graph_created)(const struct jet_graph *graph);
    void (*node_added)(const struct jet_graph *graph, uint32_t node);
    void (*graph_finalized)(const struct jet_graph *graph);
    /* Just before command_enqueued for `command`. */
    void (*graph_submitted)(const struct jet_graph *graph, cl_event command);
};

/* NULL while nobody watches. A table lasts for ever, and has every hook. Commands that were made while this
 * was NULL stay unwatched. */
extern const struct jet_watcher *_Atomic jet_watcher;

#define JET_TELL_WATCHER(hook, ...)                                                                          \
    do {                                                                                                     \
        const struct jet_watcher *watcher_ = atomic_load_explicit(&jet_watcher, memory_order_acquire);       \
        if (watcher_)                                                                                        \
            watcher_->hook(__VA_ARGS__);                                                                     \
    } while (0)

/* The first of `count` ids in a row, which nothing else in the process has. Never 0. */
uint64_t jet_new_ids(uint64_t count);

/* For events whose `id` is set. */
void jet_tell_started(cl_event event);
void jet_tell_worked(cl_event event, uint64_t start);
void jet_tell_ended(cl_event event, cl_int status);
