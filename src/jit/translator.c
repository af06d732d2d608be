#include "jit/translator.h"

#include "jit/file.h"
#include "jit/process.h"
#include "support/settings.h"

#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define PROGRAM_PREFIX "llvm-spirv-"

enum {
    OLDEST_RELEASE = 15,
    FIRST_WITH_SPIRV_1_6 = 19,
    /* That of our own LLVM, which cannot read later bitcode. */
    NEWEST_RELEASE = 22,
};

static char path[PATH_MAX];
static char identity[JET_FILE_IDENTITY_SIZE];
static struct jet_translator translator = {JET_SPIRV_NONE, path, identity};

/* Takes the program that `path` names, if it is one. */
static bool take(long release)
{
    if (path[0] != '/' || access(path, X_OK) != 0 || !jet_file_identify(path, identity))
        return false;
    translator.support = release >= FIRST_WITH_SPIRV_1_6 ? JET_SPIRV_UP_TO_1_6 : JET_SPIRV_UP_TO_1_3;
    return true;
}

static bool take_named(const char *name)
{
    const char *dash = strrchr(name, '-');
    long release = dash ? strtol(dash + 1, NULL, 10) : 0;
    return release >= OLDEST_RELEASE && release <= NEWEST_RELEASE && strlen(name) < sizeof path &&
           snprintf(path, sizeof path, "%s", name) > 0 && take(release);
}

/* `folders` has the form of PATH. */
static bool take_from(const char *folders, int release)
{
    for (size_t length; folders && *folders; folders += length + (folders[length] == ':')) {
        length = strcspn(folders, ":");
        int needed = snprintf(path, sizeof path, "%.*s/" PROGRAM_PREFIX "%d", (int)length, folders, release);
        if (length > 0 && needed < (int)sizeof path && take(release))
            return true;
    }
    return false;
}

static bool take_beside_compiler(const char *folder, int release)
{
    const char *compiler = jet_process_program();
    const char *slash = strrchr(compiler, '/');
    return slash &&
           snprintf(path, sizeof path, "%.*s/%s/bin/" PROGRAM_PREFIX "%d", (int)(slash - compiler), compiler,
                    folder, release) < (int)sizeof path &&
           take(release);
}

/* It was tested with the package, so nothing in PATH displaces it. */
static bool take_packaged(void)
{
    for (int release = NEWEST_RELEASE; release >= OLDEST_RELEASE; release--) {
        if (take_beside_compiler("llvm-spirv", release))
            return true;
    }
    return false;
}

static bool take_newest(void)
{
    const char *folders = jet_setting(JET_SETTING_PATH);
    for (int release = NEWEST_RELEASE; release >= OLDEST_RELEASE; release--) {
        if (take_beside_compiler("fetched", release) || take_from(folders, release) ||
            take_from("/usr/bin", release))
            return true;
    }
    return false;
}

static void find(void)
{
    const char *chosen = jet_setting(JET_SETTING_LLVM_SPIRV);
    if (!(chosen ? take_named(chosen) : take_packaged() || take_newest()))
        path[0] = '\0';
}

const struct jet_translator *jet_translator(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find);
    return &translator;
}
