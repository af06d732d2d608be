#include "cli/cli.h"
#include "tools/shared_file.h"

static int trace(int argc, char **argv)
{
    const char *path = jet_cli_output_option(argc, argv, "trace.json");
    jet_cli_record(jet_cli_program(argc, argv), JET_SETTING_TRACE, path, &jet_trace_format);
}

const struct jet_cli_command jet_cli_trace = {
    .name = "trace",
    .arguments = "[-o FILE] [--] PROGRAM [ARGUMENT...]",
    .summary = "Run a program, and write its timeline for Perfetto",
    .help = "  -o, --output=FILE  write to FILE instead of trace.json\n",
    .main = trace,
};
