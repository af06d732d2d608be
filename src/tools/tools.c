#include "tools/tools.h"

#include "core/check/hooks.h"
#include "support/arith.h"
#include "tools/subscriptions.h"

#include <stdio.h>

void jet_tool_give_up(const struct jet_tool *tool, const char *path, const char *reason)
{
    fprintf(stderr, "jetcl: %s: cannot write %s: %s\n", jet_setting_name(tool->setting), path, reason);
}

void jet_tools_start(void)
{
    jet_checks_start();
    const struct jet_tool *const tools[] = {&jet_trace_tool, &jet_profile_tool, &jet_graph_tool};
    for (size_t i = 0; i < JET_COUNT(tools); i++) {
        const struct jet_tool *tool = tools[i];
        const char *path = jet_setting(tool->setting);
        if (!path)
            continue;
        const char *problem = tool->open(path);
        if (!problem && !jet_subscribe(tool->kinds, tool->callback, NULL, NULL))
            problem = "Out of memory";
        if (problem)
            jet_tool_give_up(tool, path, problem);
    }
}
