#include "core/schedule.h"

#include "support/arith.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* A step of more brief commands than this is worth a worker. */
    BRIEF_STEP_SIZE = 8,
};

struct node_facts {
    uint32_t successor_count;
    uint32_t step;
};

static bool is_brief(const struct jet_node *node)
{
    return node->command->brief || node->command->units == 0;
}

static bool needs_one_thread(const struct jet_node *node)
{
    return node->command->brief || node->command->units <= 1;
}

static bool continues_chain(const struct jet_graph *graph, const struct node_facts *facts, uint32_t index)
{
    const struct jet_node *node = &graph->nodes[index];
    return needs_one_thread(node) && needs_one_thread(node - 1) && node->predecessor_count == 1 &&
           node->predecessors[0] == index - 1 && facts[index - 1].successor_count == 1;
}

static bool continues_batch(const struct jet_node *node)
{
    const struct jet_node *before = node - 1;
    return is_brief(node) && is_brief(before) && node->predecessor_count == before->predecessor_count &&
           (node->predecessor_count == 0 || memcmp(node->predecessors, before->predecessors,
                                                   node->predecessor_count * sizeof(uint32_t)) == 0);
}

/* False if the node, which comes just after the step's last, needs a step of its own. */
static bool extend_step(struct jet_step *step, const struct jet_graph *graph, const struct node_facts *facts,
                        uint32_t index)
{
    /* Children are waited for at the end of a step. */
    if (graph->nodes[index].command->in_family || graph->nodes[index - 1].command->in_family)
        return false;
    if (step->kind != JET_STEP_BATCH && continues_chain(graph, facts, index))
        step->kind = JET_STEP_CHAIN;
    else if (step->kind != JET_STEP_CHAIN && continues_batch(&graph->nodes[index]))
        step->kind = JET_STEP_BATCH;
    else
        return false;
    step->node_count++;
    step->units = step->kind == JET_STEP_CHAIN ? 1 : step->node_count;
    step->brief &= is_brief(&graph->nodes[index]) && step->node_count <= BRIEF_STEP_SIZE;
    step->stack_size = jet_max(step->stack_size, graph->nodes[index].command->stack_size);
    return true;
}

/* The step is the last one, and its list ends at `*edge`. Predecessors come in ascending order. */
static void add_predecessor(struct jet_step *step, uint32_t **edge, uint32_t predecessor)
{
    if (step->predecessor_count > 0 && (*edge)[-1] == predecessor)
        return;
    *(*edge)++ = predecessor;
    step->predecessor_count++;
}

static void cut_into_steps(struct jet_schedule *schedule, const struct jet_graph *graph,
                           struct node_facts *facts)
{
    uint32_t *edge = schedule->edges;
    for (uint32_t i = 0; i < graph->node_count; i++) {
        const struct jet_node *node = &graph->nodes[i];
        if (i == 0 || !extend_step(&schedule->steps[schedule->step_count - 1], graph, facts, i)) {
            struct jet_step *step = &schedule->steps[schedule->step_count++];
            *step = (struct jet_step){JET_STEP_SINGLE,           i, 1,   node->command->units, is_brief(node),
                                      node->command->stack_size, 0, edge};
            for (uint32_t k = 0; k < node->predecessor_count; k++)
                add_predecessor(step, &edge, facts[node->predecessors[k]].step);
        }
        facts[i].step = schedule->step_count - 1;
    }

    struct jet_step *last = &schedule->steps[schedule->step_count++];
    *last = (struct jet_step){.predecessors = edge};
    for (uint32_t i = 0; i < graph->node_count; i++)
        if (facts[i].successor_count == 0)
            add_predecessor(last, &edge, facts[i].step);
}

struct jet_schedule *jet_schedule_create(const struct jet_graph *graph)
{
    size_t room = (size_t)graph->node_count + 1;
    size_t edge_count = room;
    for (uint32_t i = 0; i < graph->node_count; i++)
        edge_count += graph->nodes[i].predecessor_count;

    struct node_facts *facts = calloc(room, sizeof *facts);
    struct jet_schedule *schedule =
        malloc(sizeof *schedule + room * (sizeof(struct jet_step) + sizeof(cl_event)) +
               edge_count * sizeof(uint32_t));
    if (!facts || !schedule) {
        free(facts);
        free(schedule);
        return NULL;
    }
    *schedule =
        (struct jet_schedule){.references = 1, .graph_id = graph->id, .node_count = graph->node_count};
    schedule->steps = (struct jet_step *)(schedule + 1);
    schedule->commands = (cl_event *)(schedule->steps + room);
    schedule->edges = (uint32_t *)(schedule->commands + room);

    for (uint32_t i = 0; i < graph->node_count; i++) {
        const struct jet_node *node = &graph->nodes[i];
        jet_retain(node->command);
        schedule->commands[i] = node->command;
        for (uint32_t k = 0; k < node->predecessor_count; k++)
            facts[node->predecessors[k]].successor_count++;
    }
    cut_into_steps(schedule, graph, facts);
    free(facts);
    return schedule;
}

void jet_schedule_release(struct jet_schedule *schedule)
{
    if (!schedule || atomic_fetch_sub(&schedule->references, 1) != 1)
        return;
    for (uint32_t i = 0; i < schedule->node_count; i++)
        jet_event_release(schedule->commands[i]);
    free(schedule);
}
