#include "core/graph.h"

#include "core/schedule.h"
#include "core/watcher.h"

#include <stdlib.h>

struct jet_graph *jet_graph_create(cl_command_queue queue)
{
    struct jet_graph *graph = calloc(1, sizeof *graph);
    if (!graph)
        return NULL;
    graph->id = jet_new_ids(1);
    jet_retain(queue);
    graph->queue = queue;
    graph->in_order = !(atomic_load(&queue->properties) & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    JET_TELL_WATCHER(graph_created, graph);
    return graph;
}

static void release_command(cl_event command)
{
    if (command)
        jet_event_release(command);
}

void jet_graph_destroy(struct jet_graph *graph)
{
    for (uint32_t i = 0; i < graph->node_count; i++) {
        release_command(graph->nodes[i].command);
        free(graph->nodes[i].predecessors);
    }
    jet_schedule_release(graph->schedule);
    jet_queue_release(graph->queue);
    free(graph->nodes);
    free(graph);
}

static int compare_nodes(const void *a, const void *b)
{
    uint32_t first = *(const uint32_t *)a, second = *(const uint32_t *)b;
    return (first > second) - (first < second);
}

/* The node waits for its list, and for the nodes from `first` up to `end`. False without memory. */
static bool list_predecessors(struct jet_node *node, const struct jet_recording *recording, uint32_t first,
                              uint32_t end)
{
    size_t count = recording->wait_count;
    if (count + (end - first) == 0)
        return true;
    uint32_t *list = malloc((count + (end - first)) * sizeof *list);
    if (!list)
        return false;
    for (size_t i = 0; i < count; i++)
        list[i] = recording->wait_list[i];
    while (first < end)
        list[count++] = first++;
    qsort(list, count, sizeof *list, compare_nodes);
    for (size_t i = 0; i < count; i++)
        if (i == 0 || list[i] != list[i - 1])
            list[node->predecessor_count++] = list[i];
    node->predecessors = list;
    return true;
}

static bool make_room(struct jet_graph *graph)
{
    if (graph->node_count < graph->node_capacity)
        return true;
    uint32_t capacity = graph->node_capacity ? graph->node_capacity * 2 : 16;
    struct jet_node *nodes = capacity ? reallocarray(graph->nodes, capacity, sizeof *nodes) : NULL;
    if (!nodes)
        return false;
    graph->nodes = nodes;
    graph->node_capacity = capacity;
    return true;
}

/* Under the lock. The order is that of a queue of the same kind. */
static cl_int append(const struct jet_recording *recording, struct jet_node node)
{
    struct jet_graph *graph = recording->graph;
    if (graph->is_final)
        return CL_INVALID_OPERATION;
    uint32_t index = graph->node_count;
    bool is_fence = graph->in_order || node.type == CL_COMMAND_BARRIER;
    bool joins = graph->in_order || (is_fence && recording->wait_count == 0);
    uint32_t last_known = joins ? graph->join_end : graph->fence_end;
    if (!make_room(graph) ||
        !list_predecessors(&node, recording, last_known - (last_known > 0), joins ? index : last_known))
        return CL_OUT_OF_HOST_MEMORY;

    graph->nodes[graph->node_count++] = node;
    graph->empty_count += !node.command;
    if (is_fence)
        graph->fence_end = index + 1;
    if (joins)
        graph->join_end = index + 1;
    if (recording->node)
        *recording->node = index;
    JET_TELL_WATCHER(node_added, graph, index);
    return CL_SUCCESS;
}

cl_int jet_graph_add(const struct jet_recording *recording, cl_command_type type, cl_event command)
{
    if (command)
        command->is_recorded = true;
    jet_long_lock(&recording->graph->lock);
    cl_int error = append(recording, (struct jet_node){.command = command, .type = type});
    jet_long_unlock(&recording->graph->lock);
    if (error != CL_SUCCESS)
        release_command(command);
    return error;
}

/* Under the lock. `*old` is for the caller to release. False without memory. */
static bool reschedule(struct jet_graph *graph, struct jet_schedule **old)
{
    struct jet_schedule *schedule = graph->empty_count == 0 ? jet_schedule_create(graph) : NULL;
    if (!schedule && graph->empty_count == 0)
        return false;
    *old = graph->schedule;
    graph->schedule = schedule;
    return true;
}

cl_int jet_graph_finalize(struct jet_graph *graph)
{
    struct jet_schedule *none;
    jet_long_lock(&graph->lock);
    cl_int error = CL_INVALID_OPERATION;
    if (!graph->is_final)
        error = reschedule(graph, &none) ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY;
    if (error == CL_SUCCESS) {
        graph->is_final = true;
        JET_TELL_WATCHER(graph_finalized, graph);
    }
    jet_long_unlock(&graph->lock);
    return error;
}

static void swap_command(struct jet_graph *graph, struct jet_replacement *change)
{
    cl_event old = graph->nodes[change->node].command;
    graph->nodes[change->node].command = change->command;
    graph->empty_count += !change->command - !old;
    change->command = old;
}

cl_int jet_graph_replace(struct jet_graph *graph, struct jet_replacement *changes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (changes[i].command)
            changes[i].command->is_recorded = true;

    struct jet_schedule *old = NULL;
    jet_long_lock(&graph->lock);
    for (size_t i = 0; i < count; i++)
        swap_command(graph, &changes[i]);
    bool done = !graph->is_final || reschedule(graph, &old);
    for (size_t i = count; !done && i-- > 0;)
        swap_command(graph, &changes[i]);
    jet_long_unlock(&graph->lock);

    jet_schedule_release(old);
    for (size_t i = 0; i < count; i++)
        release_command(changes[i].command);
    return done ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY;
}
