/* From SPIR-V to portable IR, in the compiler process. On failure the log says why. */
#pragma once

#include "formats/options.h"
#include "formats/wire.h"

#include <llvm-c/Types.h>

/* `spirv` has passed jet_spirv_check. */
bool jet_spirv_validate(struct jet_blob spirv, struct jet_bytes *log);

struct jet_spirv_job {
    struct jet_blob spirv;  /* valid */
    const char *translator; /* its path */
    unsigned seconds;       /* how long it may take */
    unsigned option_flags;
    bool is_whole_program;
};

LLVMModuleRef jet_spirv_compile(LLVMContextRef context, const struct jet_spirv_job *job,
                                struct jet_bytes *log);

/* Samplers and events from SPIR-V are pointers of other types than Clang's. Mends the calls between the two.
 */
void jet_spirv_mend_linked_calls(LLVMModuleRef module);
