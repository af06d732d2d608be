#include "core/commands/graph_event.h"

#include "core/watcher.h"

struct graph_event {
    struct _cl_event base;
    struct jet_schedule *schedule;
    atomic_int failure;
    uint32_t unarmed_count;
    cl_event steps[];
};

struct step_event {
    struct _cl_event base;
    struct graph_event *whole; /* it ends only after every step */
    const struct jet_step *step;
};

static struct jet_run describe_node(const struct graph_event *whole, uint32_t node)
{
    return (struct jet_run){.id = whole->base.id + 1 + node,
                            .command = whole->schedule->commands[node],
                            .queue = whole->base.queue,
                            .submission = whole->base.id,
                            .graph = whole->schedule->graph_id,
                            .node = node};
}

static void describe_step(cl_event event, struct jet_run *run)
{
    const struct step_event *part = (struct step_event *)event;
    *run = describe_node(part->whole, part->step->first_node);
    run->note = &event->watchers_note;
}

static void describe_submission(cl_event event, struct jet_run *run)
{
    run->graph = ((struct graph_event *)event)->schedule->graph_id;
}

static cl_int run_node(const struct graph_event *whole, uint32_t node, jet_run_recorded_fn run, void *worker)
{
    cl_event command = whole->schedule->commands[node];
    return command->units > 0 ? run(command, 0, command->units, worker) : CL_COMPLETE;
}

static cl_int run_watched_node(const struct graph_event *whole, uint32_t node, jet_run_recorded_fn run,
                               void *worker)
{
    struct jet_run description = describe_node(whole, node);
    description.note = &(uint64_t){0};
    JET_TELL_WATCHER(command_started, &description);
    cl_int status = run_node(whole, node, run, worker);
    JET_TELL_WATCHER(command_ended, &description, jet_public_status(status));
    return status;
}

/* Threads that share a watched batch would spend longer contending in the tool than running its commands. */
static bool is_one_unit(const struct graph_event *whole, const struct jet_step *step)
{
    return step->kind == JET_STEP_CHAIN || (step->kind == JET_STEP_BATCH && whole->base.id);
}

cl_int jet_run_step(cl_event event, size_t first, size_t count, jet_run_recorded_fn run, void *worker)
{
    const struct jet_step *step = ((struct step_event *)event)->step;
    struct graph_event *whole = ((struct step_event *)event)->whole;
    cl_int status = CL_COMPLETE;
    if (step->kind == JET_STEP_SINGLE) {
        status = run(whole->schedule->commands[step->first_node], first, count, worker);
    } else {
        uint32_t node = step->first_node + (uint32_t)first;
        uint32_t end = node + (is_one_unit(whole, step) ? step->node_count : (uint32_t)count);
        for (; node < end && status == CL_COMPLETE; node++)
            status = (whole->base.id ? run_watched_node : run_node)(whole, node, run, worker);
        if (node < end) /* the nodes after the failure are lost */
            status = jet_public_status(status);
    }
    if (status != CL_COMPLETE)
        jet_add_failure(&whole->failure, status);
    return status;
}

cl_event jet_first_command_of_step(cl_event event)
{
    const struct step_event *part = (struct step_event *)event;
    return part->whole->schedule->commands[part->step->first_node];
}

static void end_submission(cl_event last_step)
{
    struct graph_event *whole = ((struct step_event *)last_step)->whole;
    cl_int status = atomic_load(&whole->failure);
    /* A step that failed without running could not be given a thread. */
    if (status == CL_COMPLETE && atomic_load(&last_step->doom) != CL_COMPLETE)
        status = CL_OUT_OF_RESOURCES;
    jet_event_finish(&whole->base, status);
}

static void arm_steps(cl_event event)
{
    struct graph_event *whole = (struct graph_event *)event;
    uint32_t count = whole->unarmed_count;
    whole->unarmed_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        whole->steps[i]->sequence = event->sequence;
        jet_event_arm(whole->steps[i]);
    }
}

static void finish_submission(cl_event event)
{
    struct graph_event *whole = (struct graph_event *)event;
    for (uint32_t i = 0; i < whole->unarmed_count; i++)
        jet_event_release(whole->steps[i]);
    jet_schedule_release(whole->schedule);
}

/* False without memory. */
static bool add_step(struct graph_event *whole, const struct jet_step *step)
{
    static const struct jet_event_ops step_ops = {.describe = describe_step};
    static const struct jet_event_ops last_step_ops = {.finish = end_submission};
    struct step_event *part = jet_command_create(sizeof *part, step->node_count ? &step_ops : &last_step_ops,
                                                 whole->base.queue, whole->base.command_type);
    if (!part)
        return false;
    cl_event event = &part->base;
    whole->steps[whole->unarmed_count++] = event;
    part->whole = whole;
    part->step = step;
    event->is_step = true;
    event->in_family = step->node_count > 0 && jet_first_command_of_step(event)->in_family;
    event->profiled = false;
    event->units = is_one_unit(whole, step) ? 1 : step->units;
    event->brief = step->brief;
    event->stack_size = step->stack_size;
    event->id = whole->base.id && step->node_count == 1 ? describe_node(whole, step->first_node).id : 0;

    if (!jet_event_reserve_edges(event, step->predecessor_count))
        return false;
    for (uint32_t i = 0; i < step->predecessor_count; i++)
        jet_event_block_on(event, whole->steps[step->predecessors[i]], &event->edges[i], true);
    return true;
}

/* Returns NULL without memory. */
static cl_event create_submission(cl_command_queue queue, cl_command_type type, struct jet_schedule *schedule)
{
    static const struct jet_event_ops ops = {.begin = arm_steps,
                                             .finish = finish_submission,
                                             .describe = describe_submission,
                                             .may_use = jet_may_use_any};
    struct graph_event *whole =
        jet_command_create(sizeof *whole + schedule->step_count * sizeof(cl_event), &ops, queue, type);
    if (!whole)
        return NULL;
    atomic_fetch_add(&schedule->references, 1);
    whole->schedule = schedule;
    if (whole->base.id)
        whole->base.id = jet_new_ids(1 + (uint64_t)schedule->node_count);
    for (uint32_t i = 0; i < schedule->step_count; i++) {
        if (!add_step(whole, &schedule->steps[i])) {
            jet_command_discard(&whole->base);
            return NULL;
        }
    }
    return &whole->base;
}

cl_int jet_graph_submit(struct jet_graph *graph, cl_command_queue queue, cl_command_type type,
                        const struct jet_enqueue *how)
{
    jet_long_lock(&graph->lock);
    bool can_run = graph->schedule != NULL;
    cl_event command = can_run ? create_submission(queue, type, graph->schedule) : NULL;
    if (command && command->id)
        JET_TELL_WATCHER(graph_submitted, graph, command);
    jet_long_unlock(&graph->lock);
    if (!command)
        return can_run ? CL_OUT_OF_HOST_MEMORY : CL_INVALID_OPERATION;
    return jet_queue_enqueue(command, how);
}
