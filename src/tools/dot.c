#include "tools/dot.h"

#include "support/text.h"
#include "tools/notice_text.h"

#include <inttypes.h>

static void append_label(struct jet_bytes *dot, const char *name)
{
    struct jet_bytes readable = {0};
    jet_append_readable(&readable, name);
    for (const char *at = jet_bytes_text(&readable); *at; at++) {
        if (*at == '"' || *at == '\\')
            jet_bytes_append(dot, "\\", 1);
        jet_bytes_append(dot, at, 1);
        if (*at == '&') /* Graphviz reads HTML's entities */
            jet_bytes_append(dot, "amp;", 4);
    }
    dot->out_of_memory |= readable.out_of_memory;
    jet_bytes_free(&readable);
}

static void append_node(struct jet_bytes *dot, const cl_node_notice_jetcl *node)
{
    const char *look = node->kernel_name ? "shape=box, fillcolor=lightblue" : "shape=box, fillcolor=wheat";
    if (node->notice.kind == CL_NOTICE_AGGREGATE_NODE_ADDED_JETCL)
        look = "shape=ellipse, fillcolor=lightgray";

    cl_ulong id = node->notice.node_id;
    jet_bytes_printf(dot, "    %" PRIu64 " [%s, label=\"%" PRIu64 ": ", id, look, id);
    append_label(dot, node->kernel_name ? node->kernel_name : jet_command_type_name(node->command_type));
    jet_bytes_printf(dot, "\"];\n");
    for (cl_uint i = 0; i < node->num_predecessors; i++)
        jet_bytes_printf(dot, "    %" PRIu64 " -> %" PRIu64 ";\n", node->predecessors[i], id);
}

void jet_append_dot(struct jet_bytes *dot, const cl_graph_notice_jetcl *graph)
{
    if (!graph->nodes) {
        dot->out_of_memory = true;
        return;
    }
    jet_bytes_printf(dot, "digraph graph_%" PRIu64 " {\n", graph->notice.graph_id);
    jet_bytes_printf(dot, "    node [fontname=\"sans-serif\", style=filled];\n");
    for (cl_uint i = 0; i < graph->num_nodes; i++)
        append_node(dot, graph->nodes[i]);
    jet_bytes_printf(dot, "}\n");
}
