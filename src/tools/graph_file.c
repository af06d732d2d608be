/* JETCL_GRAPH: each graph goes to a file when it is instantiated. */
#include "tools/dot.h"
#include "tools/shared_file.h"
#include "tools/tools.h"

#include <stdatomic.h>

static struct jet_shared_file file;

static const char *open_file(const char *path)
{
    return jet_shared_file_open(&file, path, &jet_dot_format);
}

static void CL_CALLBACK write_graph(const cl_notice_jetcl *notice, void *unused)
{
    (void)unused;
    static atomic_bool stopped;
    if (stopped)
        return;
    struct jet_bytes dot = {0};
    jet_bytes_append(&dot, "\n", 1);
    jet_append_dot(&dot, (const cl_graph_notice_jetcl *)notice);
    const char *problem =
        dot.out_of_memory ? "Out of memory" : jet_shared_file_add(&file, dot.data, dot.size);
    if (problem && !atomic_exchange(&stopped, true))
        jet_tool_give_up(&jet_graph_tool, file.path, problem);
    jet_bytes_free(&dot);
}

const struct jet_tool jet_graph_tool = {
    .setting = JET_SETTING_GRAPH,
    .open = open_file,
    .kinds = CL_NOTICE_GRAPH_INSTANTIATED_JETCL,
    .callback = write_graph,
};
