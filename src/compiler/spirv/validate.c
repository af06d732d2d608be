/*
 * The validator may be years older than a module's producer, and no producer keeps all of its rules. So it
 * refuses nothing by itself: it explains why a module does not translate. Only what no later SPIR-V could
 * allow is refused without a trial, as the translator may take that and make nonsense of it.
 */
#include "compiler/ir/portable.h"
#include "compiler/spirv/rewriter.h"
#include "compiler/spirv/steps.h"

#include <spirv-tools/libspirv.h>
#include <stdlib.h>
#include <string.h>

/* That header defines it, in every file of C that includes it. */
#pragma weak kDefaultMaxIdBound

bool jet_spirv_is_valid(struct jet_blob spirv, struct jet_bytes *log)
{
    struct jet_bytes words = {0};
    jet_bytes_append(&words, spirv.data, spirv.size);
    if (words.out_of_memory)
        abort();

    /* Its rules for OpenCL end at SPIR-V 1.2, and refuse every extension. */
    spv_context tools = spvContextCreate(SPV_ENV_UNIVERSAL_1_6);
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

struct scan {
    struct jet_spirv_survey survey;
    bool uses_undefined_id;
};

static bool only_describes(const struct scan *scan, const spv_parsed_instruction_t *instruction)
{
    return instruction->opcode == SpvOpName || instruction->opcode == SpvOpDecorate ||
           (instruction->opcode == SpvOpExtInst &&
            jet_spirv_imports_debug_set(jet_spirv_find(&scan->survey, instruction->words[3])->definition));
}

static spv_result_t look_for_undefined_id(void *user, const spv_parsed_instruction_t *instruction)
{
    struct scan *scan = user;
    for (unsigned i = 0; i < instruction->num_operands && !only_describes(scan, instruction); i++) {
        spv_parsed_operand_t operand = instruction->operands[i];
        if (operand.type == SPV_OPERAND_TYPE_ID || operand.type == SPV_OPERAND_TYPE_TYPE_ID)
            scan->uses_undefined_id |=
                !*jet_spirv_find(&scan->survey, instruction->words[operand.offset])->definition;
    }
    return SPV_SUCCESS;
}

static bool is_damaged(struct jet_blob spirv, struct jet_bytes *log)
{
    struct scan scan = {0};
    bool damaged = !jet_spirv_survey(spirv, &scan.survey, log);
    if (!damaged) {
        spv_context tools = spvContextCreate(SPV_ENV_UNIVERSAL_1_6);
        spv_diagnostic diagnostic = NULL;
        spv_result_t result =
            spvBinaryParse(tools, &scan, (const uint32_t *)scan.survey.words.data,
                           spirv.size / sizeof(uint32_t), NULL, look_for_undefined_id, &diagnostic);
        /* The parser's other complaints are of opcodes and enumerants, which may only be new. */
        bool is_malformed =
            diagnostic && (result == SPV_ERROR_INVALID_ID || strstr(diagnostic->error, "no more operands"));
        damaged = is_malformed || (result == SPV_SUCCESS && scan.uses_undefined_id);
        if (damaged)
            jet_bytes_printf(log, "error: the SPIR-V is damaged: %s\n",
                             is_malformed ? diagnostic->error : "an id is used and not defined");
        spvDiagnosticDestroy(diagnostic);
        spvContextDestroy(tools);
    }
    jet_spirv_survey_finish(&scan.survey);
    return damaged;
}

bool jet_spirv_is_usable(const struct jet_spirv_job *job, struct jet_bytes *log)
{
    struct jet_bytes fault = {0};
    bool valid = jet_spirv_is_valid(job->spirv, &fault);
    bool damaged = !valid && is_damaged(job->spirv, log);
    if (damaged)
        jet_bytes_append(log, fault.data, fault.size);
    jet_bytes_free(&fault);
    if (valid || damaged)
        return valid;

    LLVMContextRef context = LLVMContextCreate();
    jet_log_llvm_errors(context, log);
    bool translates = jet_spirv_compile(context, job, log);
    LLVMContextDispose(context);
    return translates;
}
