#include "jit/cache.h"
#include "cli/cli.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>

static int cache(int argc, char **argv)
{
    static const struct option options[] = {{"clear", no_argument, NULL, 'c'}, JET_CLI_LAST_OPTIONS};
    bool clears = false;
    while (jet_cli_next_option(argc, argv, "h", options) == 'c')
        clears = true;
    if (optind < argc)
        jet_cli_usage_error("'%s' is not an option", argv[optind]);

    char folder[JET_CACHE_FOLDER_SIZE];
    if (!jet_cache_find_folder(folder)) {
        puts("There is no cache: JETCL_CACHE is 0, or neither XDG_CACHE_HOME nor HOME is an absolute path.");
        return EXIT_SUCCESS;
    }
    struct jet_cache_usage usage = jet_cache_trim(folder, clears ? 0 : SIZE_MAX);
    printf("%s: %zu entries, %.1f of %d MiB\n", folder, usage.entries, (double)usage.bytes / (1 << 20),
           JET_CACHE_SIZE_LIMIT >> 20);
    if (clears && usage.entries > 0)
        errx(EXIT_FAILURE, "some entries could not be removed");
    return EXIT_SUCCESS;
}

const struct jet_cli_command jet_cli_cache = {
    .name = "cache",
    .arguments = "[--clear]",
    .summary = "Show or clear the cache of compiled kernels",
    .help = "      --clear  remove every entry; running programs are not disturbed\n",
    .main = cache,
};
