/* Finds the library that was built or installed with this command, and points the ICD loader at it. */
#include "cli/cli.h"
#include "support/arith.h"

#include <dlfcn.h>
#include <err.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void set_variable(const char *name, const char *value)
{
    if (setenv(name, value, true) != 0)
        err(JET_EXIT_FAILED, "cannot set %s", name);
}

void jet_cli_set(enum jet_setting setting, const char *value)
{
    set_variable(jet_setting_name(setting), value);
}

const char *jet_cli_library(void)
{
    /* From the command's folder, so that an installed tree may move. The second is the build folder's. */
    static const char *const places[] = {JET_LIBRARY_FOLDER, "../../icd"};
    static char library[PATH_MAX];

    char folder[PATH_MAX];
    if (!realpath("/proc/self/exe", folder))
        err(JET_EXIT_FAILED, "cannot find its own folder");
    *strrchr(folder, '/') = '\0';

    for (size_t i = 0; i < JET_COUNT(places); i++) {
        char path[2 * PATH_MAX];
        snprintf(path, sizeof path, "%s/%s/libjetcl.so", places[i][0] == '/' ? "" : folder, places[i]);
        if (realpath(path, library))
            return library;
    }
    errx(JET_EXIT_FAILED, "libjetcl.so is not in %s, as seen from %s", places[0], folder);
}

const char *jet_cli_own_loader(void)
{
    static char loader[2 * PATH_MAX];
    const char *library = jet_cli_library();
    snprintf(loader, sizeof loader, "%.*s/jetcl/loader/libOpenCL.so.1",
             (int)(strrchr(library, '/') - library), library);
    return access(loader, R_OK) == 0 ? loader : NULL;
}

static void offer_own_loader(void)
{
    const char *loader = jet_cli_own_loader();
    if (!loader || dlopen("libOpenCL.so.1", RTLD_LAZY))
        return;
    const char *others = jet_setting(JET_SETTING_LIBRARY_PATH);
    char *folders;
    if (asprintf(&folders, "%s%s%.*s", others ? others : "", others ? ":" : "",
                 (int)(strrchr(loader, '/') - loader), loader) < 0)
        err(JET_EXIT_FAILED, "cannot name %s", loader);
    jet_cli_set(JET_SETTING_LIBRARY_PATH, folders);
    free(folders);
}

void jet_cli_select_platform(void)
{
    offer_own_loader();
    /* ocl-icd takes a library in place of the vendors folder. Khronos's loader then finds no folder to read,
     * and takes the library from the second variable. */
    const char *library = jet_cli_library();
    jet_cli_set(JET_SETTING_VENDORS, library);
    set_variable("OCL_ICD_FILENAMES", library);
    unsetenv("OCL_ICD_DEFAULT_PLATFORM");
    jet_cli_prepare_stacks();
}
