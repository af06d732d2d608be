/* The core's watcher, which turns what it is told into the records of <jetcl/tools.h>. */
#pragma once

#include <jetcl/tools.h>
#include <stdbool.h>

struct jet_graph;

void jet_notices_switch(bool on);

/* Under the graph's lock: the record of its instantiation. The caller frees `nodes`. */
cl_graph_notice_jetcl jet_describe_graph(const struct jet_graph *graph);
