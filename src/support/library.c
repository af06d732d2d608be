#include "support/library.h"

#include <dlfcn.h>
#include <stddef.h>

void *jet_library_find(struct jet_library *library, const char *symbol)
{
    void *handle = library->handle;
    if (!handle && (handle = dlopen(library->file, RTLD_LAZY | RTLD_LOCAL)))
        library->handle = handle;
    return handle ? dlsym(handle, symbol) : NULL;
}
