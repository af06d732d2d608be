/* A graph in Graphviz's DOT language. */
#pragma once

#include "support/bytes.h"

#include <jetcl/tools.h>

/* `graph` is the record of an instantiation. */
void jet_append_dot(struct jet_bytes *dot, const cl_graph_notice_jetcl *graph);
