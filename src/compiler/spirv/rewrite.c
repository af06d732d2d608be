/*
 * Spare the translator the instructions that it lacks or gets wrong.
 *
 * Each is put in other terms, or becomes a call of an imported stand-in, which operations.c lowers:
 *
 *     %r = OpIAddCarry %pair %a %b    =>    %r = OpFunctionCall %pair %"jet.spirv.149.r" %a %b
 *
 * Needs:  a valid module.
 * Leaves: one that the translator reads, though it may repeat types and have decorations out of place.
 */
#include "compiler/spirv/repair.h"
#include "compiler/spirv/rewriter.h"
#include "compiler/spirv/steps.h"

#include <spirv-tools/libspirv.h>
#include <spirv/unified1/OpenCL.std.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_STAND_IN_OPERANDS = 3,
    NAME_WORDS = 8,
};

static spv_result_t survey(void *user, const spv_parsed_instruction_t *instruction)
{
    struct jet_rewriter *rewriter = user;
    rewriter->in_functions |= instruction->opcode == SpvOpFunction;
    if (instruction->opcode == SpvOpLabel)
        rewriter->label = instruction->result_id;
    if (instruction->opcode == SpvOpSwitch)
        rewriter->ids[rewriter->label].final_switch = instruction->words;
    if (instruction->result_id) {
        rewriter->ids[instruction->result_id].definition = instruction->words;
        rewriter->ids[instruction->result_id].type = instruction->type_id;
    }
    for (unsigned i = 0; rewriter->in_functions && i < instruction->num_operands; i++) {
        if (instruction->operands[i].type != SPV_OPERAND_TYPE_ID)
            continue;
        struct jet_spirv_id *used = &rewriter->ids[instruction->words[instruction->operands[i].offset]];
        used->uses++;
        used->reads += instruction->opcode == SpvOpLoad || instruction->opcode == SpvOpImage;
    }
    return SPV_SUCCESS;
}

struct operands {
    size_t count;
    uint32_t values[MAX_STAND_IN_OPERANDS];
    uint32_t types[MAX_STAND_IN_OPERANDS];
};

static void call_stand_in(struct jet_rewriter *rewriter, SpvOp opcode, uint32_t type, uint32_t result,
                          struct operands operands)
{
    uint32_t function = rewriter->next_id++;
    uint32_t function_type = rewriter->next_id++;

    uint32_t linkage[2 + NAME_WORDS + 1] = {function, SpvDecorationLinkageAttributes};
    int length = snprintf((char *)&linkage[2], NAME_WORDS * sizeof *linkage, JET_STAND_IN_PREFIX "%u.%u",
                          opcode, result);
    size_t after_name = 2 + ((size_t)length / sizeof *linkage) + 1;
    linkage[after_name] = SpvLinkageTypeImport;
    jet_spirv_emit(&rewriter->globals, SpvOpDecorate, linkage, after_name + 1);

    uint32_t signature[2 + MAX_STAND_IN_OPERANDS] = {function_type, type};
    memcpy(&signature[2], operands.types, sizeof operands.types);
    jet_spirv_emit(&rewriter->globals, SpvOpTypeFunction, signature, 2 + operands.count);

    JET_EMIT(&rewriter->stand_ins, SpvOpFunction, type, function, SpvFunctionControlMaskNone, function_type);
    for (size_t i = 0; i < operands.count; i++) {
        uint32_t parameter = rewriter->next_id++;
        JET_EMIT(&rewriter->stand_ins, SpvOpFunctionParameter, operands.types[i], parameter);
    }
    jet_spirv_emit(&rewriter->stand_ins, SpvOpFunctionEnd, NULL, 0);

    uint32_t call[3 + MAX_STAND_IN_OPERANDS] = {type, result, function};
    memcpy(&call[3], operands.values, sizeof operands.values);
    jet_spirv_emit(&rewriter->functions, SpvOpFunctionCall, call, 3 + operands.count);
}

/* Passes on the first `count` operands. */
static bool stand_in(struct jet_rewriter *rewriter, const uint32_t *instruction, size_t count)
{
    struct operands operands = {.count = count};
    for (size_t i = 0; i < count; i++) {
        operands.values[i] = instruction[3 + i];
        operands.types[i] = rewriter->ids[instruction[3 + i]].type;
    }
    call_stand_in(rewriter, jet_spirv_opcode(instruction), instruction[1], instruction[2], operands);
    return true;
}

/* LLVM's pointers have no pointee, so the stand-in gets a value of that type. */
static bool measure_pointee(struct jet_rewriter *rewriter, uint32_t type, uint32_t result, uint32_t pointer)
{
    uint32_t pointee = jet_spirv_type_of(rewriter, pointer)[3];
    uint32_t sample = rewriter->next_id++;
    JET_EMIT(&rewriter->globals, SpvOpUndef, pointee, sample);
    call_stand_in(rewriter, SpvOpSizeOf, type, result, (struct operands){1, {sample}, {pointee}});
    return true;
}

static bool rewrite_copy(struct jet_rewriter *rewriter, const uint32_t *instruction)
{
    /* Translators that take SPIR-V 1.4 have the instruction. */
    if (rewriter->version >= JET_SPIRV_VERSION(4))
        return false;
    uint32_t size_type = rewriter->next_id++;
    uint32_t size = rewriter->next_id++;
    JET_EMIT(&rewriter->globals, SpvOpTypeInt, size_type, 64, 0);
    measure_pointee(rewriter, size_type, size, instruction[1]);

    /* The memory operands are a mask and an alignment at most. */
    uint32_t operands[5] = {instruction[1], instruction[2], size};
    size_t more = jet_min(jet_spirv_length(instruction) - 3, 2);
    memcpy(&operands[3], &instruction[3], more * sizeof *instruction);
    jet_spirv_emit(&rewriter->functions, SpvOpCopyMemorySized, operands, 3 + more);
    return true;
}

/* LLVM wants a count as wide as the value. */
static bool rewrite_shift(struct jet_rewriter *rewriter, const uint32_t *instruction)
{
    if (rewriter->ids[instruction[4]].type == instruction[1])
        return false;
    uint32_t count = rewriter->next_id++;
    JET_EMIT(&rewriter->functions, SpvOpUConvert, instruction[1], count, instruction[4]);
    jet_spirv_copy(&rewriter->functions, instruction)[4] = count;
    return true;
}

/* The barrier with the widest scope and strongest order serves for any that is chosen at run time. */
static bool rewrite_barrier(struct jet_rewriter *rewriter, const uint32_t *instruction)
{
    if (jet_spirv_is_a(rewriter, instruction[2], SpvOpConstant) &&
        jet_spirv_is_a(rewriter, instruction[3], SpvOpConstant))
        return false;
    uint32_t type = rewriter->ids[instruction[3]].type;
    uint32_t scope = rewriter->next_id++;
    uint32_t semantics = rewriter->next_id++;
    JET_EMIT(&rewriter->globals, SpvOpConstant, type, scope, SpvScopeCrossDevice);
    JET_EMIT(&rewriter->globals, SpvOpConstant, type, semantics,
             SpvMemorySemanticsSequentiallyConsistentMask | SpvMemorySemanticsWorkgroupMemoryMask |
                 SpvMemorySemanticsCrossWorkgroupMemoryMask | SpvMemorySemanticsImageMemoryMask);
    JET_EMIT(&rewriter->functions, SpvOpControlBarrier, instruction[1], scope, semantics);
    return true;
}

static bool is_only_read(const struct jet_rewriter *rewriter, uint32_t id)
{
    return rewriter->ids[id].uses == rewriter->ids[id].reads;
}

/* If `id` points to a component of a built-in variable and is only loaded from, the id of the index; or 0. */
static uint32_t built_in_component(const struct jet_rewriter *rewriter, uint32_t id)
{
    const uint32_t *chain = rewriter->ids[id].definition;
    bool is_plain = jet_spirv_is_a(rewriter, id, SpvOpAccessChain) ||
                    jet_spirv_is_a(rewriter, id, SpvOpInBoundsAccessChain);
    bool has_element = jet_spirv_is_a(rewriter, id, SpvOpPtrAccessChain) ||
                       jet_spirv_is_a(rewriter, id, SpvOpInBoundsPtrAccessChain);
    if ((!is_plain && !has_element) || jet_spirv_length(chain) != 5U + has_element ||
        !jet_spirv_is_a(rewriter, chain[3], SpvOpVariable) || !is_only_read(rewriter, id))
        return 0;
    const uint32_t *pointer = jet_spirv_type_of(rewriter, chain[3]);
    bool is_built_in =
        pointer[2] == SpvStorageClassInput && jet_spirv_is_a(rewriter, pointer[3], SpvOpTypeVector);
    return is_built_in ? chain[4 + has_element] : 0;
}

/* The translator would take a variable index for 0. So the chain loads the vector, and its loads pick from
 * that.
 */
static bool rewrite_chain(struct jet_rewriter *rewriter, const uint32_t *instruction)
{
    if (!built_in_component(rewriter, instruction[2]))
        return false;
    JET_EMIT(&rewriter->functions, SpvOpLoad, jet_spirv_type_of(rewriter, instruction[3])[3], instruction[2],
             instruction[3]);
    return true;
}

static bool rewrite_load(struct jet_rewriter *rewriter, const uint32_t *instruction)
{
    uint32_t index = built_in_component(rewriter, instruction[3]);
    if (index)
        JET_EMIT(&rewriter->functions, SpvOpVectorExtractDynamic, instruction[1], instruction[2],
                 instruction[3], index);
    return index;
}

/* Defines the result of `instruction` as the image that was given to the OpSampledImage `sampled`. */
static bool take_image(struct jet_rewriter *rewriter, const uint32_t *instruction, uint32_t sampled)
{
    if (!jet_spirv_is_a(rewriter, sampled, SpvOpSampledImage))
        return false;
    uint32_t image = rewriter->ids[sampled].definition[3];
    JET_EMIT(&rewriter->functions, SpvOpCopyObject, rewriter->ids[image].type, instruction[2], image);
    return true;
}

/* Only the plain form is known to every translator. */
static bool rewrite_mode(struct jet_rewriter *rewriter, const uint32_t *instruction)
{
    uint32_t mode = instruction[2];
    if (mode != SpvExecutionModeLocalSizeId && mode != SpvExecutionModeLocalSizeHintId)
        return mode == SpvExecutionModeSubgroupsPerWorkgroupId;
    uint32_t sizes[3];
    for (size_t i = 0; i < JET_COUNT(sizes); i++) {
        uint32_t size = instruction[3 + i];
        if (!jet_spirv_is_a(rewriter, size, SpvOpConstant) &&
            !jet_spirv_is_a(rewriter, size, SpvOpSpecConstant))
            return false;
        sizes[i] = rewriter->ids[size].definition[3];
    }
    JET_EMIT(&rewriter->head, SpvOpExecutionMode, instruction[1],
             mode == SpvExecutionModeLocalSizeId ? SpvExecutionModeLocalSize : SpvExecutionModeLocalSizeHint,
             sizes[0], sizes[1], sizes[2]);
    return true;
}

/* These differ from fmax and fmin only in leaving NaNs open, and the translator has no name for them. */
static bool rewrite_extended(struct jet_rewriter *rewriter, const uint32_t *instruction)
{
    bool is_max = instruction[4] == OpenCLstd_FMax_common;
    if ((!is_max && instruction[4] != OpenCLstd_FMin_common) ||
        strcmp((const char *)&rewriter->ids[instruction[3]].definition[2], "OpenCL.std") != 0)
        return false;
    jet_spirv_copy(&rewriter->functions, instruction)[4] = is_max ? OpenCLstd_Fmax : OpenCLstd_Fmin;
    return true;
}

/* LLVM would want two entries in each phi of the target. */
static bool rewrite_branch(struct jet_rewriter *rewriter, const uint32_t *instruction)
{
    bool has_one_target = instruction[2] == instruction[3];
    if (has_one_target)
        JET_EMIT(&rewriter->functions, SpvOpBranch, instruction[2]);
    return has_one_target;
}

static unsigned count_edges(const struct jet_rewriter *rewriter, uint32_t from, uint32_t to)
{
    const uint32_t *branch = rewriter->ids[from].final_switch;
    if (!branch)
        return 1;
    unsigned count = 0;
    uint32_t step = jet_spirv_type_of(rewriter, branch[1])[2] == 64 ? 3 : 2;
    for (uint32_t at = 2; at < jet_spirv_length(branch); at += step)
        count += branch[at] == to;
    return count;
}

/* LLVM wants an entry for each edge, and a switch may have several to one block. */
static bool rewrite_phi(struct jet_rewriter *rewriter, const uint32_t *instruction)
{
    struct jet_bytes operands = {0};
    jet_bytes_append(&operands, &instruction[1], 2 * sizeof *instruction);
    for (uint32_t at = 3; at < jet_spirv_length(instruction); at += 2) {
        for (unsigned edges = count_edges(rewriter, instruction[at + 1], rewriter->label); edges > 0; edges--)
            jet_bytes_append(&operands, &instruction[at], 2 * sizeof *instruction);
    }
    size_t count = operands.size / sizeof *instruction;
    bool fits = !operands.out_of_memory && count < UINT16_MAX;
    if (fits)
        jet_spirv_emit(&rewriter->functions, SpvOpPhi, (const uint32_t *)operands.data, count);
    jet_bytes_free(&operands);
    return fits;
}

/* These two have no instruction of their own that reaches the translator, which may not know them. */
static bool is_spared_extension(const char *name)
{
    return strcmp(name, "SPV_KHR_shader_clock") == 0 ||
           strcmp(name, "SPV_EXT_shader_atomic_float16_add") == 0;
}

/* False if the instruction is to be kept as it is. */
static bool rewrite(struct jet_rewriter *rewriter, const uint32_t *instruction)
{
    switch (jet_spirv_opcode(instruction)) {
    case SpvOpExtension:
        return is_spared_extension((const char *)&instruction[1]);
    case SpvOpCapability:
        return instruction[1] == SpvCapabilityShaderClockKHR ||
               instruction[1] == SpvCapabilityAtomicFloat16AddEXT;
    /* Annotations for tools, which would become calls and variables. */
    case SpvOpDecorate:
    case SpvOpDecorateString:
        return instruction[2] == SpvDecorationUserSemantic;
    case SpvOpMemberDecorate:
    case SpvOpMemberDecorateString:
        return instruction[3] == SpvDecorationUserSemantic;
    case SpvOpExecutionModeId:
        return rewrite_mode(rewriter, instruction);
    case SpvOpReadClockKHR:
        return stand_in(rewriter, instruction, 1);
    case SpvOpIAddCarry:
    case SpvOpISubBorrow:
    case SpvOpUMulExtended:
    case SpvOpSMulExtended:
    case SpvOpSDot:
    case SpvOpUDot:
    case SpvOpSUDot:
        return stand_in(rewriter, instruction, 2);
    case SpvOpSDotAccSat:
    case SpvOpUDotAccSat:
    case SpvOpSUDotAccSat:
        return stand_in(rewriter, instruction, 3);
    case SpvOpSizeOf:
        return measure_pointee(rewriter, instruction[1], instruction[2], instruction[3]);
    case SpvOpCopyMemory:
        return rewrite_copy(rewriter, instruction);
    case SpvOpShiftLeftLogical:
    case SpvOpShiftRightLogical:
    case SpvOpShiftRightArithmetic:
        return rewrite_shift(rewriter, instruction);
    case SpvOpControlBarrier:
        return rewrite_barrier(rewriter, instruction);
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
    case SpvOpPtrAccessChain:
    case SpvOpInBoundsPtrAccessChain:
        return rewrite_chain(rewriter, instruction);
    case SpvOpLoad:
        return rewrite_load(rewriter, instruction);
    case SpvOpSampledImage:
        return is_only_read(rewriter, instruction[2]) && take_image(rewriter, instruction, instruction[2]);
    case SpvOpImage:
        return take_image(rewriter, instruction, instruction[3]);
    case SpvOpLabel:
        rewriter->label = instruction[1];
        return false;
    case SpvOpPhi:
        return rewrite_phi(rewriter, instruction);
    case SpvOpExtInst:
        return rewrite_extended(rewriter, instruction);
    case SpvOpBranchConditional:
        return rewrite_branch(rewriter, instruction);
    default:
        return jet_spirv_rewrite_composite(rewriter, instruction);
    }
}

static void rewrite_module(struct jet_rewriter *rewriter, const struct jet_bytes *words,
                           struct jet_bytes *rewritten)
{
    struct jet_bytes *section = &rewriter->head;
    JET_EACH_SPIRV_INSTRUCTION (instruction, words) {
        if (jet_spirv_opcode(instruction) == SpvOpFunction)
            section = &rewriter->functions;
        if (!rewrite(rewriter, instruction))
            jet_spirv_copy(section, instruction);
    }

    uint32_t header[JET_SPIRV_HEADER_WORDS];
    memcpy(header, words->data, sizeof header);
    header[JET_SPIRV_BOUND_WORD] = rewriter->next_id;
    jet_bytes_append(rewritten, header, sizeof header);
    struct jet_bytes *sections[] = {&rewriter->head, &rewriter->globals, &rewriter->stand_ins,
                                    &rewriter->functions};
    for (size_t i = 0; i < JET_COUNT(sections); i++) {
        jet_bytes_append(rewritten, sections[i]->data, sections[i]->size);
        rewritten->out_of_memory |= sections[i]->out_of_memory;
        jet_bytes_free(sections[i]);
    }
}

bool jet_spirv_rewrite(struct jet_blob spirv, struct jet_bytes *rewritten, struct jet_bytes *log)
{
    struct jet_bytes words = {0};
    if (!jet_spirv_repair(spirv, &words))
        abort();
    const uint32_t *header = (const uint32_t *)words.data;
    struct jet_rewriter rewriter = {
        .ids = calloc(header[JET_SPIRV_BOUND_WORD], sizeof(struct jet_spirv_id)),
        .next_id = header[JET_SPIRV_BOUND_WORD],
        .version = header[JET_SPIRV_VERSION_WORD],
    };
    spv_context tools = spvContextCreate(SPV_ENV_UNIVERSAL_1_4);
    bool surveyed = rewriter.ids && spvBinaryParse(tools, &rewriter, header, words.size / sizeof *header,
                                                   NULL, survey, NULL) == SPV_SUCCESS;
    if (surveyed)
        rewrite_module(&rewriter, &words, rewritten);
    else
        jet_bytes_printf(log, "error: cannot parse the SPIR-V\n");
    spvContextDestroy(tools);
    free(rewriter.ids);
    jet_bytes_free(&words);
    return surveyed && !rewritten->out_of_memory;
}
