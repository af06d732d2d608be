#include "compiler/spirv/repair.h"
#include "compiler/spirv/spirv.h"
#include "formats/spirv_words.h"

#include <spirv-tools/libspirv.h>
#include <stdlib.h>

/* That header defines it, in every file of C that includes it. */
#pragma weak kDefaultMaxIdBound

/* Swaps what the validator would wrongly refuse for something of the same length that it knows. */
static void excuse(uint32_t *instruction)
{
    switch (jet_spirv_opcode(instruction)) {
    case SpvOpCapability:
        /* The validator may be older than cl_khr_kernel_clock, and take a clock as the mark of a shader. */
        if (jet_spirv_length(instruction) == 2 && instruction[1] == SpvCapabilityShaderClockKHR)
            instruction[1] = SpvCapabilityKernel;
        break;
    case SpvOpReadClockKHR:
        if (jet_spirv_length(instruction) == 4) {
            instruction[0] = 3U << SpvWordCountShift | SpvOpUndef;
            instruction[3] = 1U << SpvWordCountShift | SpvOpNoLine;
        }
        break;
    default:
        break;
    }
}

bool jet_spirv_validate(struct jet_blob spirv, struct jet_bytes *log)
{
    struct jet_bytes words = {0};
    if (!jet_spirv_repair(spirv, &words))
        abort();
    JET_EACH_SPIRV_INSTRUCTION (instruction, &words)
        excuse(instruction);

    /* Its rules for OpenCL end at SPIR-V 1.2, and refuse every extension. */
    spv_context tools = spvContextCreate(SPV_ENV_UNIVERSAL_1_4);
    spv_diagnostic diagnostic = NULL;
    bool valid = spvValidateBinary(tools, (const uint32_t *)words.data, words.size / sizeof(uint32_t),
                                   &diagnostic) == SPV_SUCCESS;
    if (!valid)
        jet_bytes_printf(log, "%s", diagnostic ? diagnostic->error : "the validator refuses it");
    spvDiagnosticDestroy(diagnostic);
    spvContextDestroy(tools);
    jet_bytes_free(&words);
    return valid;
}
