/*
 * The programs that the last few orders were about. Their functions are read when a kernel first needs them,
 * so that a kernel costs the same among thousands as alone.
 */
#pragma once

#include "formats/digest.h"
#include "formats/module.h"

#include <llvm-c/Types.h>

struct jet_open_program {
    struct jet_module *module;
    LLVMModuleRef ir; /* in a context of its own; NULL until it is needed */
    unsigned copies;  /* made in that context, which never shrinks */
};

/* NULL unless it is open. The result of either lasts until another is opened. */
struct jet_open_program *jet_find_open_program(struct jet_digest digest);
struct jet_open_program *jet_open_program(const struct jet_bytes *binary, struct jet_bytes *log);

/*
 * A module for the caller to dispose of, with at least the kernel and all that it uses; with everything if
 * `kernel` is NULL. LLVM's errors about it go to the log. NULL on failure.
 */
LLVMModuleRef jet_copy_from_program(struct jet_open_program *program, const char *kernel,
                                    struct jet_bytes *log);
