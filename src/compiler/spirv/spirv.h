/* From SPIR-V to portable IR, in the compiler process. On failure the log says why. */
#pragma once

#include "formats/options.h"
#include "formats/wire.h"

#include <llvm-c/Types.h>

struct jet_spirv_job {
    struct jet_blob spirv;  /* has passed jet_spirv_check */
    const char *translator; /* its path */
    unsigned seconds;       /* how long it may take */
    unsigned option_flags;
    bool is_whole_program;
    bool is_trial; /* the same module is likely to come again */
};

/* Whether the module is valid or, failing that, translates all the same. */
bool jet_spirv_is_usable(const struct jet_spirv_job *job, struct jet_bytes *log);

LLVMModuleRef jet_spirv_compile(LLVMContextRef context, const struct jet_spirv_job *job,
                                struct jet_bytes *log);

/* Samplers and events from SPIR-V are pointers of other types than Clang's. Mends the calls between the two.
 */
void jet_spirv_mend_linked_calls(LLVMModuleRef module);
