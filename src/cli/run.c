#include "cli/cli.h"

#include <stddef.h>

static int run(int argc, char **argv)
{
    jet_cli_next_option(argc, argv, "+h", NULL);
    jet_cli_exec(jet_cli_program(argc, argv));
}

const struct jet_cli_command jet_cli_run = {
    .name = "run",
    .arguments = "[--] PROGRAM [ARGUMENT...]",
    .summary = "Run a program with JetCL as its only OpenCL platform",
    .help = "JetCL need not be registered with the ICD loader. SYCL programs of DPC++ and HIP programs of\n"
            "chipStar are told to choose it. The exit status is the program's.\n",
    .main = run,
};
