#include "tools/notice_text.h"

#include "support/arith.h"
#include "support/text.h"

#include <inttypes.h>
#include <jetcl/hardware_events.h>

void jet_append_hardware_events(struct jet_bytes *text, cl_bitfield events)
{
    const char *separator = "";
    CL_EACH_HARDWARE_EVENT_JETCL (event, events) {
        jet_bytes_printf(text, "%s%s", separator, clHardwareEventNameJETCL(event));
        separator = ",";
    }
}

static void append_number(struct jet_bytes *text, const char *key, cl_ulong value)
{
    if (value)
        jet_bytes_printf(text, " %s=%" PRIu64, key, value);
}

static void append_string(struct jet_bytes *text, const char *key, const char *value)
{
    if (!value)
        return;
    jet_bytes_printf(text, " %s=", key);
    jet_append_json_string(text, value);
}

static void append_predecessors(struct jet_bytes *text, const cl_ulong *ids, cl_uint count)
{
    for (cl_uint i = 0; i < count; i++)
        jet_bytes_printf(text, "%s%" PRIu64, i == 0 ? " after=" : ",", ids[i]);
}

static void append_sizes(struct jet_bytes *text, const char *key, const size_t *sizes, cl_uint count)
{
    for (cl_uint i = 0; i < count; i++)
        jet_bytes_printf(text, "%s%zu", i == 0 ? key : "x", sizes[i]);
}

static void append_command(struct jet_bytes *text, const cl_notice_jetcl *notice)
{
    const cl_command_notice_jetcl *command = (const cl_command_notice_jetcl *)notice;
    append_number(text, "command", command->command_id);
    append_number(text, "submission", command->submission_id);
    jet_bytes_printf(text, " type=%s", jet_command_type_name(command->command_type));
    append_string(text, "kernel", command->kernel_name);
    append_number(text, "width", command->width);
    append_sizes(text, " global=", command->global_work_size, command->work_dim);
    append_sizes(text, " local=", command->local_work_size, command->work_dim);
    append_number(text, "quick", command->quick);
    append_number(text, "bytes", command->num_bytes);
    append_predecessors(text, command->dependencies, command->num_dependencies);
    if (notice->kind == CL_NOTICE_COMMAND_ENDED_JETCL)
        jet_bytes_printf(text, " status=%d", command->status);
    append_number(text, "ns", notice->time - command->start_time);
}

static void append_program(struct jet_bytes *text, const cl_notice_jetcl *notice)
{
    const cl_program_notice_jetcl *program = (const cl_program_notice_jetcl *)notice;
    append_string(text, "options", program->options);
    jet_bytes_printf(text, " status=%d", program->status);
    append_number(text, "ns", notice->time - program->start_time);
}

static void append_kernel(struct jet_bytes *text, const cl_notice_jetcl *notice)
{
    const cl_kernel_notice_jetcl *kernel = (const cl_kernel_notice_jetcl *)notice;
    append_string(text, "kernel", kernel->kernel_name);
    append_number(text, "width", kernel->width);
    if (kernel->hardware_events)
        jet_bytes_printf(text, " events=");
    jet_append_hardware_events(text, kernel->hardware_events);
    append_number(text, "quick", kernel->quick);
    append_number(text, "ns", notice->time - kernel->start_time);
}

static void append_trial(struct jet_bytes *text, const cl_notice_jetcl *notice)
{
    const cl_trial_notice_jetcl *trial = (const cl_trial_notice_jetcl *)notice;
    append_string(text, "kernel", trial->kernel_name);
    append_string(text, "plan", trial->plan);
    append_number(text, "percent", (cl_ulong)(100 * trial->time_ratio));
    append_number(text, "won", trial->won);
}

static void append_graph(struct jet_bytes *text, const cl_notice_jetcl *notice)
{
    const cl_graph_notice_jetcl *graph = (const cl_graph_notice_jetcl *)notice;
    append_number(text, "command", graph->command_id);
    append_number(text, "nodes", graph->num_nodes);
}

static void append_node(struct jet_bytes *text, const cl_notice_jetcl *notice)
{
    const cl_node_notice_jetcl *node = (const cl_node_notice_jetcl *)notice;
    jet_bytes_printf(text, " type=%s", jet_command_type_name(node->command_type));
    append_string(text, "kernel", node->kernel_name);
    append_predecessors(text, node->predecessors, node->num_predecessors);
}

#define KIND(name, words, record)                                                                            \
    {CL_NOTICE_##name##_JETCL, words, sizeof(cl_##record##_notice_jetcl), append_##record}

static const struct {
    cl_notice_kind_jetcl kind;
    const char *words;
    size_t size;
    void (*append)(struct jet_bytes *text, const cl_notice_jetcl *notice);
} kinds[] = {
    KIND(COMMAND_ENQUEUED, "command enqueued", command),
    KIND(COMMAND_STARTED, "command started", command),
    KIND(COMMAND_WORKED_ON, "command worked on", command),
    KIND(COMMAND_ENDED, "command ended", command),
    KIND(PROGRAM_BUILT, "program built", program),
    KIND(KERNEL_COMPILED, "kernel compiled", kernel),
    KIND(KERNEL_FOUND_IN_CACHE, "kernel found in cache", kernel),
    KIND(PLAN_TRIED, "plan tried", trial),
    KIND(GRAPH_CREATED, "graph created", graph),
    KIND(GRAPH_INSTANTIATED, "graph instantiated", graph),
    KIND(GRAPH_SUBMITTED, "graph submitted", graph),
    KIND(NODE_ADDED, "node added", node),
    KIND(AGGREGATE_NODE_ADDED, "aggregate node added", node),
};

bool jet_append_notice(struct jet_bytes *text, const cl_notice_jetcl *notice)
{
    for (size_t i = 0; i < JET_COUNT(kinds); i++) {
        if (kinds[i].kind != notice->kind || notice->size < kinds[i].size)
            continue;
        jet_bytes_printf(text, "%s:", kinds[i].words);
        append_number(text, "device", notice->device_id);
        append_number(text, "queue", notice->queue_id);
        append_number(text, "graph", notice->graph_id);
        append_number(text, "node", notice->node_id);
        kinds[i].append(text, notice);
        return true;
    }
    return false;
}
