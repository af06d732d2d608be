/* The ways in which a test builds one source. */
#pragma once

#include "spirv/common.h"

#include <stdlib.h>

enum way {
    OPTIMIZED,
    QUICK,
    WIDE,
    CHECKED,
    FROM_SPIRV,
    WAY_COUNT
};

static inline cl_program build_in_way(const char *source, enum way way)
{
    if (way == QUICK)
        setenv("JETCL_TIERS", "quick", true);
    if (way == WIDE)
        setenv("JETCL_WIDTH", "32", true);
    if (way == CHECKED)
        setenv("JETCL_CHECK", "1", true);
    return way == FROM_SPIRV ? build(make_il_program(compile_to_spirv(source, "-O0")), "")
                             : build_program(source, "-cl-std=CL3.0");
}
