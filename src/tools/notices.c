#include "tools/notices.h"

#include "core/commands/kernel_event.h"
#include "core/commands/transfer_event.h"
#include "core/graph.h"
#include "core/watcher.h"
#include "support/clock.h"
#include "tools/subscriptions.h"

#include <stdlib.h>

/* The ids in a record, which are few but for a wide join. */
struct id_list {
    cl_ulong *ids; /* NULL without memory */
    cl_ulong few[16];
};

static void id_list_init(struct id_list *list, size_t capacity)
{
    list->ids =
        capacity * sizeof(cl_ulong) <= sizeof list->few ? list->few : malloc(capacity * sizeof(cl_ulong));
}

static void id_list_finish(struct id_list *list)
{
    if (list->ids != list->few)
        free(list->ids);
}

/* Numbers the predecessors as if node 0 had `first_id`. Returns how many it wrote. */
static cl_uint list_predecessors(const struct jet_node *node, cl_ulong first_id, cl_ulong *ids)
{
    if (!ids)
        return 0;
    for (uint32_t i = 0; i < node->predecessor_count; i++)
        ids[i] = first_id + node->predecessors[i];
    return node->predecessor_count;
}

/* Member by member, here and below: gcc would build a whole struct elsewhere, and stall on copying it. */
static void set_notice(cl_notice_jetcl *notice, cl_notice_kind_jetcl kind, size_t size, uint64_t time,
                       cl_command_queue queue, uint64_t graph_id, uint64_t node_id)
{
    notice->kind = kind;
    notice->size = size;
    notice->time = time;
    notice->device_id = queue->device->id;
    notice->queue_id = queue->id;
    notice->graph_id = graph_id;
    notice->node_id = node_id;
}

static const struct jet_kernel_event *launch_of(cl_event command)
{
    return command ? jet_as_kernel_event(command) : NULL;
}

static void describe_run(cl_command_notice_jetcl *record, cl_notice_kind_jetcl kind,
                         const struct jet_run *run, cl_int status, uint64_t time)
{
    const struct jet_kernel_event *launch = launch_of(run->command);
    set_notice(&record->notice, kind, sizeof *record, time, run->queue, run->graph,
               run->submission ? run->node + 1 : 0);
    record->command_id = run->id;
    record->submission_id = run->submission;
    record->command_type = run->command->command_type;
    record->status = status;
    record->kernel_name = launch ? launch->kernel->info->display_name : NULL;
    record->width = launch ? launch->width : 0;
    record->quick = launch && launch->is_quick;
    record->num_dependencies = 0;
    record->dependencies = NULL;
    record->start_time = time;
    const struct jet_transfer *transfer = jet_transfer_of(run->command);
    record->num_bytes = transfer ? jet_box_size(transfer->extent) : 0;
    record->work_dim = launch ? launch->range.dimensions : 0;
    record->global_work_size = launch ? launch->range.global_size : NULL;
    record->local_work_size = launch ? launch->range.local_size : NULL;
}

static void command_enqueued(cl_event command, const struct jet_enqueue *how)
{
    if (!jet_notice_is_wanted(CL_NOTICE_COMMAND_ENQUEUED_JETCL))
        return;
    struct jet_run run = {.id = command->id, .command = command, .queue = command->queue};
    if (command->ops->describe)
        command->ops->describe(command, &run);
    cl_command_notice_jetcl record;
    describe_run(&record, CL_NOTICE_COMMAND_ENQUEUED_JETCL, &run, CL_QUEUED, jet_clock_ns());

    struct id_list list;
    id_list_init(&list, how->wait_count);
    record.dependencies = list.ids;
    for (cl_uint i = 0; list.ids && i < how->wait_count; i++)
        if (how->wait_list[i]->id)
            list.ids[record.num_dependencies++] = how->wait_list[i]->id;
    jet_notice_deliver(&record.notice);
    id_list_finish(&list);
}

static void command_started(const struct jet_run *run)
{
    if (jet_notice_is_wanted(CL_NOTICE_COMMAND_STARTED_JETCL | CL_NOTICE_COMMAND_ENDED_JETCL))
        *run->note = jet_clock_ns();
    if (*run->note && jet_notice_is_wanted(CL_NOTICE_COMMAND_STARTED_JETCL)) {
        cl_command_notice_jetcl record;
        describe_run(&record, CL_NOTICE_COMMAND_STARTED_JETCL, run, CL_RUNNING, *run->note);
        jet_notice_deliver(&record.notice);
    }
}

static void worked(const struct jet_run *run, uint64_t start, uint64_t end)
{
    cl_command_notice_jetcl record;
    describe_run(&record, CL_NOTICE_COMMAND_WORKED_ON_JETCL, run, CL_RUNNING, end);
    record.start_time = start;
    jet_notice_deliver(&record.notice);
}

static void command_ended(const struct jet_run *run, cl_int status)
{
    if (!jet_notice_is_wanted(CL_NOTICE_COMMAND_ENDED_JETCL))
        return;
    cl_command_notice_jetcl record;
    describe_run(&record, CL_NOTICE_COMMAND_ENDED_JETCL, run, status, jet_clock_ns());
    if (*run->note)
        record.start_time = *run->note;
    jet_notice_deliver(&record.notice);
}

static void program_built(cl_program program, cl_device_id device, cl_int error, uint64_t start, uint64_t end)
{
    cl_program_notice_jetcl record = {
        .notice = {CL_NOTICE_PROGRAM_BUILT_JETCL, sizeof record, end, .device_id = device->id},
        .start_time = start,
        .program = program,
        .options = jet_bytes_text(&jet_program_find_build(program, device)->options),
        .status = error,
    };
    jet_notice_deliver(&record.notice);
}

static void code_made(const struct jet_code_report *report)
{
    cl_notice_kind_jetcl kind =
        report->from_cache ? CL_NOTICE_KERNEL_FOUND_IN_CACHE_JETCL : CL_NOTICE_KERNEL_COMPILED_JETCL;
    cl_kernel_notice_jetcl record = {
        .notice = {kind, sizeof record, report->end, .device_id = report->device->id},
        .start_time = report->start,
        .kernel_name = report->kernel->info->display_name,
        .hardware_events = report->events,
        .width = report->width,
        .quick = report->is_quick,
        .plan = report->plan,
    };
    jet_notice_deliver(&record.notice);
}

static void plan_tried(const struct jet_trial_report *report)
{
    cl_trial_notice_jetcl record = {
        .notice = {CL_NOTICE_PLAN_TRIED_JETCL, sizeof record, jet_clock_ns(),
                   .device_id = report->device->id},
        .kernel_name = report->kernel_name,
        .plan = report->plan,
        .time_ratio = report->time_ratio,
        .won = report->has_won,
    };
    jet_notice_deliver(&record.notice);
}

static cl_graph_notice_jetcl graph_notice(cl_notice_kind_jetcl kind, const struct jet_graph *graph,
                                          cl_command_queue queue)
{
    cl_graph_notice_jetcl record = {.num_nodes = graph->node_count};
    set_notice(&record.notice, kind, sizeof record, jet_clock_ns(), queue, graph->id, 0);
    return record;
}

/* `ids` is room for the predecessors. */
static cl_node_notice_jetcl describe_node(const struct jet_graph *graph, uint32_t index, uint64_t time,
                                          cl_ulong *ids)
{
    const struct jet_node *node = &graph->nodes[index];
    const struct jet_kernel_event *launch = launch_of(node->command);
    cl_notice_kind_jetcl kind =
        node->type == CL_COMMAND_BARRIER ? CL_NOTICE_AGGREGATE_NODE_ADDED_JETCL : CL_NOTICE_NODE_ADDED_JETCL;
    cl_node_notice_jetcl record = {
        .command_type = node->type,
        .num_predecessors = list_predecessors(node, 1, ids),
        .predecessors = ids,
        .kernel_name = launch ? launch->kernel->info->display_name : NULL,
    };
    set_notice(&record.notice, kind, sizeof record, time, graph->queue, graph->id, index + 1);
    return record;
}

cl_graph_notice_jetcl jet_describe_graph(const struct jet_graph *graph)
{
    cl_graph_notice_jetcl record = graph_notice(CL_NOTICE_GRAPH_INSTANTIATED_JETCL, graph, graph->queue);
    size_t count = graph->node_count, edge_count = 1;
    for (size_t i = 0; i < count; i++)
        edge_count += graph->nodes[i].predecessor_count;
    const cl_node_notice_jetcl **list = (const cl_node_notice_jetcl **)malloc(
        count * (sizeof(void *) + sizeof(cl_node_notice_jetcl)) + edge_count * sizeof(cl_ulong));
    if (!list)
        return record;

    cl_node_notice_jetcl *nodes = (cl_node_notice_jetcl *)(list + count);
    cl_ulong *ids = (cl_ulong *)(nodes + count);
    for (uint32_t i = 0; i < count; i++) {
        nodes[i] = describe_node(graph, i, record.notice.time, ids);
        ids += nodes[i].num_predecessors;
        list[i] = &nodes[i];
    }
    record.nodes = list;
    return record;
}

static void graph_created(const struct jet_graph *graph)
{
    cl_graph_notice_jetcl record = graph_notice(CL_NOTICE_GRAPH_CREATED_JETCL, graph, graph->queue);
    jet_notice_deliver(&record.notice);
}

static void node_added(const struct jet_graph *graph, uint32_t index)
{
    struct id_list list;
    id_list_init(&list, graph->nodes[index].predecessor_count);
    cl_node_notice_jetcl record = describe_node(graph, index, jet_clock_ns(), list.ids);
    jet_notice_deliver(&record.notice);
    id_list_finish(&list);
}

static void graph_finalized(const struct jet_graph *graph)
{
    if (!jet_notice_is_wanted(CL_NOTICE_GRAPH_INSTANTIATED_JETCL))
        return;
    cl_graph_notice_jetcl record = jet_describe_graph(graph);
    jet_notice_deliver(&record.notice);
    free((void *)record.nodes);
}

static void graph_submitted(const struct jet_graph *graph, cl_event command)
{
    cl_graph_notice_jetcl whole = graph_notice(CL_NOTICE_GRAPH_SUBMITTED_JETCL, graph, command->queue);
    whole.command_id = command->id;
    jet_notice_deliver(&whole.notice);

    cl_ulong first_id = command->id + 1;
    for (uint32_t i = 0; i < graph->node_count && jet_notice_is_wanted(CL_NOTICE_COMMAND_ENQUEUED_JETCL);
         i++) {
        const struct jet_node *node = &graph->nodes[i];
        struct jet_run run = {first_id + i, node->command, command->queue, command->id, graph->id, i, NULL};
        cl_command_notice_jetcl record;
        describe_run(&record, CL_NOTICE_COMMAND_ENQUEUED_JETCL, &run, CL_QUEUED, whole.notice.time);
        struct id_list list;
        id_list_init(&list, node->predecessor_count);
        record.num_dependencies = graph->in_order ? 0 : list_predecessors(node, first_id, list.ids);
        record.dependencies = list.ids;
        jet_notice_deliver(&record.notice);
        id_list_finish(&list);
    }
}

void jet_notices_switch(bool on)
{
    static const struct jet_watcher watcher = {
        .command_enqueued = command_enqueued,
        .command_started = command_started,
        .command_ended = command_ended,
        .worked = worked,
        .program_built = program_built,
        .code_made = code_made,
        .plan_tried = plan_tried,
        .graph_created = graph_created,
        .node_added = node_added,
        .graph_finalized = graph_finalized,
        .graph_submitted = graph_submitted,
    };
    atomic_store(&jet_watcher, on ? &watcher : NULL);
}
