#include "cli/cli.h"
#include "tools/shared_file.h"

static int graph(int argc, char **argv)
{
    const char *path = jet_cli_output_option(argc, argv, "graph.dot");
    jet_cli_record(jet_cli_program(argc, argv), JET_SETTING_GRAPH, path, &jet_dot_format);
}

const struct jet_cli_command jet_cli_graph = {
    .name = "graph",
    .arguments = "[-o FILE] [--] PROGRAM [ARGUMENT...]",
    .summary = "Run a program, and write its command buffers for Graphviz",
    .help = "  -o, --output=FILE  write to FILE instead of graph.dot\n",
    .main = graph,
};
