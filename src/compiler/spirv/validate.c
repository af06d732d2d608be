/*
 * The validator may be years older than a module's producer, and no producer keeps all of its rules. So it
 * refuses nothing by itself: it explains why a module does not translate.
 */
#include "compiler/ir/portable.h"
#include "compiler/spirv/steps.h"

#include <spirv-tools/libspirv.h>
#include <stdlib.h>

/* That header defines it, in every file of C that includes it. */
#pragma weak kDefaultMaxIdBound

bool jet_spirv_is_valid(struct jet_blob spirv, struct jet_bytes *log)
{
    struct jet_bytes words = {0};
    jet_bytes_append(&words, spirv.data, spirv.size);
    if (words.out_of_memory)
        abort();

    /* Its rules for OpenCL end at SPIR-V 1.2, and refuse every extension. */
    spv_context tools = spvContextCreate(SPV_ENV_UNIVERSAL_1_4);
    spv_diagnostic diagnostic = NULL;
    bool valid = spvValidateBinary(tools, (const uint32_t *)words.data, words.size / sizeof(uint32_t),
                                   &diagnostic) == SPV_SUCCESS;
    if (diagnostic)
        jet_bytes_printf(log, "note: the first fault that SPIRV-Tools finds: %s\n", diagnostic->error);
    spvDiagnosticDestroy(diagnostic);
    spvContextDestroy(tools);
    jet_bytes_free(&words);
    return valid;
}

bool jet_spirv_is_usable(const struct jet_spirv_job *job, struct jet_bytes *log)
{
    struct jet_bytes unread = {0};
    bool valid = jet_spirv_is_valid(job->spirv, &unread);
    jet_bytes_free(&unread);
    if (valid)
        return true;
    LLVMContextRef context = LLVMContextCreate();
    jet_log_llvm_errors(context, log);
    bool translates = jet_spirv_compile(context, job, log);
    LLVMContextDispose(context);
    return translates;
}
