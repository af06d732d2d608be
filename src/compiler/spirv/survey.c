/*
 * Index a module's ids, and refuse damage that the translator would not notice.
 *
 * SPIRV-Tools' parser gives up at the first opcode or enumerant that is newer than itself. This needs to know
 * only which instructions have a result, and guesses that for a new one.
 */
#define SPV_ENABLE_UTILITY_CODE
#include "compiler/spirv/rewriter.h"

#include <stdlib.h>
#include <string.h>

/* The header has only an inline definition. */
// NOLINTNEXTLINE(readability-redundant-declaration,readability-inconsistent-declaration-parameter-name)
extern void SpvHasResultAndType(SpvOp opcode, bool *has_result, bool *has_type);

enum {
    MAX_ID_BOUND = 0x3fffff, /* SPIR-V's own limit */
    /* Zeros after the module, for reads of the operands that a damaged instruction lacks. */
    MARGIN_WORDS = 16,
    FIRST_EXTENSION_OPCODE = 4096,
};

const struct jet_spirv_id *jet_spirv_find(const struct jet_spirv_survey *survey, uint32_t id)
{
    static const uint32_t zeros[MARGIN_WORDS];
    static const struct jet_spirv_id undefined = {.definition = zeros};
    return id < survey->bound && survey->ids[id].definition ? &survey->ids[id] : &undefined;
}

bool jet_spirv_imports_debug_set(const uint32_t *instruction)
{
    static const char *const prefixes[] = {"OpenCL.DebugInfo.", "SPIRV.debug",
                                           "NonSemantic.Shader.DebugInfo."};
    bool found = false;
    for (size_t i = 0; i < JET_COUNT(prefixes) && jet_spirv_opcode(instruction) == SpvOpExtInstImport; i++)
        found |= strncmp((const char *)&instruction[2], prefixes[i], strlen(prefixes[i])) == 0;
    return found;
}

/* The word that holds the result's id, or 0. */
static uint32_t result_place(const struct jet_spirv_survey *survey, const uint32_t *instruction)
{
    bool has_result = false;
    bool has_type = false;
    SpvHasResultAndType(jet_spirv_opcode(instruction), &has_result, &has_type);
    if (has_result)
        return 1 + has_type;
    SpvOp first = jet_spirv_opcode(jet_spirv_find(survey, instruction[1])->definition);
    bool starts_with_type = first >= SpvOpTypeVoid && first <= SpvOpTypeFunction;
    bool is_new = (unsigned)jet_spirv_opcode(instruction) >= FIRST_EXTENSION_OPCODE;
    return is_new && starts_with_type && jet_spirv_length(instruction) > 2 ? 2 : 0;
}

/* How many words come before the literals of a common instruction. Those of others pass for ids. */
static uint32_t end_of_ids(const uint32_t *instruction)
{
    switch (jet_spirv_opcode(instruction)) {
    case SpvOpLine:
    case SpvOpLoopMerge:
    case SpvOpFunction:
        return 1;
    case SpvOpSwitch:
    case SpvOpLifetimeStart:
    case SpvOpLifetimeStop:
        return 2;
    case SpvOpStore:
    case SpvOpCopyMemory:
        return 3;
    case SpvOpLoad:
    case SpvOpCompositeExtract:
    case SpvOpCopyMemorySized:
        return 4;
    case SpvOpCompositeInsert:
    case SpvOpVectorShuffle:
    case SpvOpImageSampleExplicitLod:
    case SpvOpShiftLeftLogical:
    case SpvOpShiftRightLogical:
    case SpvOpShiftRightArithmetic:
        return 5;
    case SpvOpExtInst:
        return (uint32_t)jet_max(jet_spirv_length(instruction), 5);
    default:
        return jet_spirv_length(instruction);
    }
}

static void count_uses(struct jet_spirv_survey *survey, const uint32_t *instruction, uint32_t result_place)
{
    SpvOp opcode = jet_spirv_opcode(instruction);
    bool reads = opcode == SpvOpLoad || opcode == SpvOpImage;
    /* An extended instruction starts with its set and number. */
    for (uint32_t at = opcode == SpvOpExtInst ? 5 : result_place + 1; at < end_of_ids(instruction); at++) {
        if (instruction[at] < survey->bound) {
            survey->ids[instruction[at]].uses++;
            survey->ids[instruction[at]].reads += reads;
        }
    }
}

static bool ends_block(SpvOp opcode)
{
    return opcode >= SpvOpBranch && opcode <= SpvOpUnreachable;
}

struct position {
    bool in_function;
    bool in_body;
    uint32_t label; /* 0 between blocks */
};

/* What is wrong, or NULL. */
static const char *advance(struct jet_spirv_survey *survey, const uint32_t *instruction, struct position *at)
{
    SpvOp opcode = jet_spirv_opcode(instruction);
    if ((opcode == SpvOpLabel || opcode == SpvOpFunctionEnd) && at->label)
        return "a block does not end in a branch or a return";
    if (opcode == SpvOpFunction && at->in_function)
        return "a function lacks its OpFunctionEnd";
    if ((opcode == SpvOpLabel || opcode == SpvOpFunctionEnd) && !at->in_function)
        return "there is code outside any function";
    if (opcode == SpvOpFunction || opcode == SpvOpFunctionEnd)
        *at = (struct position){.in_function = opcode == SpvOpFunction};
    if (opcode == SpvOpLabel) {
        survey->body_count += !at->in_body;
        *at = (struct position){true, true, instruction[1]};
    }
    if (opcode == SpvOpSwitch)
        survey->ids[at->label].final_switch = instruction;
    if (ends_block(opcode))
        at->label = 0;
    return NULL;
}

static const char *read_instruction(struct jet_spirv_survey *survey, const uint32_t *instruction,
                                    struct position *at)
{
    uint32_t place = result_place(survey, instruction);
    if (place >= jet_spirv_length(instruction) || end_of_ids(instruction) > jet_spirv_length(instruction))
        return "an instruction lacks operands";
    uint32_t result = place ? instruction[place] : 0;
    if (place && (result == 0 || result >= survey->bound || survey->ids[result].definition))
        return "an id is out of bounds, or defined twice";
    if (jet_spirv_opcode(instruction) == SpvOpTypeVector && instruction[3] > UINT16_MAX)
        return "a vector is absurdly long";
    const char *damage = advance(survey, instruction, at);
    if (place) {
        survey->ids[result].definition = instruction;
        survey->ids[result].type = place == 2 ? instruction[1] : 0;
        survey->ids[result].body = at->in_body ? survey->body_count : 0;
    }
    if (at->in_function)
        count_uses(survey, instruction, place);
    survey->kernel_count += jet_spirv_opcode(instruction) == SpvOpEntryPoint;
    survey->has_debug_information |= jet_spirv_imports_debug_set(instruction);
    return damage;
}

static const char *read_module(struct jet_spirv_survey *survey)
{
    struct position at = {0};
    JET_EACH_SPIRV_INSTRUCTION (instruction, &survey->words) {
        const char *damage = read_instruction(survey, instruction, &at);
        if (damage)
            return damage;
    }
    return at.in_function ? "the last function lacks its OpFunctionEnd" : NULL;
}

bool jet_spirv_survey(struct jet_blob spirv, struct jet_spirv_survey *survey, struct jet_bytes *log)
{
    *survey = (struct jet_spirv_survey){0};
    jet_bytes_append(&survey->words, spirv.data, spirv.size);
    jet_bytes_append(&survey->words, (uint32_t[MARGIN_WORDS]){0}, MARGIN_WORDS * sizeof(uint32_t));
    if (survey->words.out_of_memory)
        abort();
    survey->words.size = spirv.size;
    survey->bound = jet_min(((const uint32_t *)survey->words.data)[JET_SPIRV_BOUND_WORD], MAX_ID_BOUND);
    survey->ids = calloc(survey->bound + 1, sizeof *survey->ids);
    if (!survey->ids) {
        jet_bytes_printf(log, "error: there is no memory for the SPIR-V's %u ids\n", (unsigned)survey->bound);
        return false;
    }
    const char *damage = read_module(survey);
    if (damage)
        jet_bytes_printf(log, "error: the SPIR-V is damaged: %s\n", damage);
    return !damage;
}

void jet_spirv_survey_finish(struct jet_spirv_survey *survey)
{
    jet_bytes_free(&survey->words);
    free(survey->ids);
}
