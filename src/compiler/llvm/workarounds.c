#include "compiler/llvm/workarounds.h"

#include "support/arith.h"

#include <string.h>

#define NAME(id, name) name,
static const char *const names[] = {JET_WORKAROUNDS(NAME)};
static bool is_dropped[JET_COUNT(names)];

bool jet_works_around(enum jet_workaround workaround)
{
    return !is_dropped[workaround];
}

bool jet_drop_workaround(const char *name)
{
    for (size_t i = 0; i < JET_COUNT(names); i++) {
        if (strcmp(names[i], name) == 0) {
            is_dropped[i] = true;
            return true;
        }
    }
    return false;
}
