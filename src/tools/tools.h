/* The tools for unmodified programs. They know JetCL only by the notices of <jetcl/tools.h>. */
#pragma once

#include "support/settings.h"

#include <jetcl/tools.h>

/* Starts those that the environment asks for, and checked mode's checks of the host. */
void jet_tools_start(void);

struct jet_tool {
    enum jet_setting setting; /* names its file */
    /* Returns NULL, or why the tool cannot start. */
    const char *(*open)(const char *path);
    cl_notice_kind_jetcl kinds;
    cl_notice_callback_jetcl callback;
};

extern const struct jet_tool jet_trace_tool, jet_profile_tool, jet_graph_tool;

/* Tells the user, who asked for the tool, that it has stopped. */
void jet_tool_give_up(const struct jet_tool *tool, const char *path, const char *reason);
