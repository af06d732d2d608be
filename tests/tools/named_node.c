/* Prints a graph whose one kernel is named by the argument. SPIR-V allows names that OpenCL C cannot spell.
 */
#include "tools/dot.h"

#include <stdio.h>

int main(int argc, char **argv)
{
    const cl_node_notice_jetcl node = {.notice = {.node_id = 1}, .kernel_name = argv[argc - 1]};
    const cl_node_notice_jetcl *nodes = &node;
    struct jet_bytes dot = {0};
    jet_append_dot(&dot, &(cl_graph_notice_jetcl){.num_nodes = 1, .nodes = &nodes});
    fputs(jet_bytes_text(&dot), stdout);
    jet_bytes_free(&dot);
    return 0;
}
