/*
 * Spare the translator the instructions that it lacks or gets wrong.
 *
 * Each is put in other terms, or becomes a call of an imported stand-in, which operations.c lowers:
 *
 *     %r = OpIAddCarry %pair %a %b    =>    %r = OpFunctionCall %pair %"jet.spirv.149.r" %a %b
 *
 * Needs:  a module that has passed the survey. What makes no sense is left for the translator to refuse.
 * Leaves: one that the translator reads, though it may repeat types and have decorations out of place.
 */
#include "compiler/frontend/untranslated.h"
#include "compiler/spirv/rewriter.h"

#include <spirv/unified1/OpenCL.std.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_STAND_IN_OPERANDS = 3,
};

uint32_t *jet_spirv_copy(struct jet_bytes *section, const uint32_t *instruction)
{
    size_t size = jet_spirv_length(instruction) * sizeof *instruction;
    uint32_t *place = jet_bytes_extend(section, size);
    if (!place)
        abort();
    return memcpy(place, instruction, size);
}

void jet_spirv_link(struct jet_rewriter *rewriter, uint32_t id, SpvLinkageType type, const char *format, ...)
{
    struct jet_bytes operands = {0};
    jet_bytes_append(&operands, (uint32_t[]){id, SpvDecorationLinkageAttributes}, 2 * sizeof id);
    va_list arguments;
    va_start(arguments, format);
    jet_bytes_vprintf(&operands, format, arguments);
    va_end(arguments);
    jet_bytes_append(&operands, &(uint32_t){0}, sizeof id - operands.size % sizeof id);
    jet_bytes_append(&operands, &(uint32_t){type}, sizeof id);
    jet_spirv_emit(&rewriter->globals, SpvOpDecorate, (const uint32_t *)operands.data,
                   operands.size / sizeof id);
    jet_bytes_free(&operands);
}

struct operands {
    size_t count;
    uint32_t values[MAX_STAND_IN_OPERANDS];
    uint32_t types[MAX_STAND_IN_OPERANDS];
};

/* The caller gives it a name. */
static uint32_t declare_import(struct jet_rewriter *rewriter, uint32_t type, struct operands operands)
{
    uint32_t function = rewriter->next_id++;
    uint32_t function_type = rewriter->next_id++;
    uint32_t signature[2 + MAX_STAND_IN_OPERANDS] = {function_type, type};
    memcpy(&signature[2], operands.types, sizeof operands.types);
    jet_spirv_emit(&rewriter->globals, SpvOpTypeFunction, signature, 2 + operands.count);

    JET_EMIT(&rewriter->stand_ins, SpvOpFunction, type, function, SpvFunctionControlMaskNone, function_type);
    for (size_t i = 0; i < operands.count; i++) {
        uint32_t parameter = rewriter->next_id++;
        JET_EMIT(&rewriter->stand_ins, SpvOpFunctionParameter, operands.types[i], parameter);
    }
    jet_spirv_emit(&rewriter->stand_ins, SpvOpFunctionEnd, NULL, 0);
    return function;
}

static void call_stand_in(struct jet_rewriter *rewriter, SpvOp opcode, uint32_t type, uint32_t result,
                          struct operands operands)
{
    uint32_t function = declare_import(rewriter, type, operands);
    jet_spirv_link(rewriter, function, SpvLinkageTypeImport, JET_STAND_IN_PREFIX "%u.%u", opcode, result);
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
        operands.types[i] = jet_spirv_type_id(rewriter, instruction[3 + i]);
    }
    call_stand_in(rewriter, jet_spirv_opcode(instruction), instruction[1], instruction[2], operands);
    return true;
}

/* The stand-in takes the scope, the kind of scan and the value. */
static bool rewrite_group_arithmetic(struct jet_rewriter *rewriter, const uint32_t *instruction)
{
    uint32_t number = jet_spirv_type_id(rewriter, instruction[3]);
    uint32_t kind = rewriter->next_id++;
    JET_EMIT(&rewriter->globals, SpvOpConstant, number, kind, instruction[4]);
    call_stand_in(
        rewriter, jet_spirv_opcode(instruction), instruction[1], instruction[2],
        (struct operands){3, {instruction[3], kind, instruction[5]}, {number, number, instruction[1]}});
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
    if (jet_spirv_type_id(rewriter, instruction[4]) == instruction[1])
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
    uint32_t type = jet_spirv_type_id(rewriter, instruction[3]);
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
    const struct jet_spirv_id *found = jet_spirv_find(rewriter->survey, id);
    return found->uses == found->reads;
}

/* If `id` points to a component of a built-in variable, the id of the index; or 0. */
static uint32_t built_in_component(const struct jet_rewriter *rewriter, uint32_t id)
{
    const uint32_t *chain = jet_spirv_definition(rewriter, id);
    bool is_plain = jet_spirv_is_a(rewriter, id, SpvOpAccessChain) ||
                    jet_spirv_is_a(rewriter, id, SpvOpInBoundsAccessChain);
    bool has_element = jet_spirv_is_a(rewriter, id, SpvOpPtrAccessChain) ||
                       jet_spirv_is_a(rewriter, id, SpvOpInBoundsPtrAccessChain);
    if ((!is_plain && !has_element) || jet_spirv_length(chain) != 5U + has_element ||
        !jet_spirv_is_a(rewriter, chain[3], SpvOpVariable))
        return 0;
    const uint32_t *pointer = jet_spirv_type_of(rewriter, chain[3]);
    bool is_built_in =
        pointer[2] == SpvStorageClassInput && jet_spirv_is_a(rewriter, pointer[3], SpvOpTypeVector);
    return is_built_in ? chain[4 + has_element] : 0;
}

/* The translator would take a variable index for 0. So a load takes the whole vector, and picks from that. */
static bool rewrite_load(struct jet_rewriter *rewriter, const uint32_t *instruction)
{
    uint32_t index = built_in_component(rewriter, instruction[3]);
    if (!index)
        return false;
    uint32_t variable = jet_spirv_definition(rewriter, instruction[3])[3];
    uint32_t vector = rewriter->next_id++;
    JET_EMIT(&rewriter->functions, SpvOpLoad, jet_spirv_type_of(rewriter, variable)[3], vector, variable);
    JET_EMIT(&rewriter->functions, SpvOpVectorExtractDynamic, instruction[1], instruction[2], vector, index);
    return true;
}

/* Defines the result of `instruction` as the image that was given to the OpSampledImage `sampled`. */
static bool take_image(struct jet_rewriter *rewriter, const uint32_t *instruction, uint32_t sampled)
{
    if (!jet_spirv_is_a(rewriter, sampled, SpvOpSampledImage))
        return false;
    uint32_t image = jet_spirv_definition(rewriter, sampled)[3];
    JET_EMIT(&rewriter->functions, SpvOpCopyObject, jet_spirv_type_id(rewriter, image), instruction[2],
             image);
    return true;
}

/* Release 15 has no null of a scalar type. */
static bool rewrite_null(struct jet_rewriter *rewriter, const uint32_t *instruction)
{
    const uint32_t *type = jet_spirv_definition(rewriter, instruction[1]);
    bool is_bool = jet_spirv_opcode(type) == SpvOpTypeBool;
    if (!is_bool && jet_spirv_opcode(type) != SpvOpTypeInt && jet_spirv_opcode(type) != SpvOpTypeFloat)
        return false;
    jet_spirv_emit(&rewriter->head, is_bool ? SpvOpConstantFalse : SpvOpConstant,
                   (uint32_t[]){instruction[1], instruction[2], 0, 0}, is_bool ? 2 : 3 + (type[2] > 32));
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
        sizes[i] = jet_spirv_definition(rewriter, size)[3];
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
        strcmp((const char *)&jet_spirv_definition(rewriter, instruction[3])[2], "OpenCL.std") != 0)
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
    const uint32_t *branch = jet_spirv_find(rewriter->survey, from)->final_switch;
    if (!branch)
        return 1;
    unsigned count = 0;
    uint32_t step = jet_spirv_type_of(rewriter, branch[1])[2] == 64 ? 3 : 2;
    for (uint32_t at = 2; at < jet_spirv_length(branch); at += step)
        count += branch[at] == to;
    return count;
}

static bool repeats_predecessor(const uint32_t *phi, uint32_t at)
{
    for (uint32_t earlier = 3; earlier < at; earlier += 2)
        if (phi[earlier + 1] == phi[at + 1])
            return true;
    return false;
}

/* LLVM wants an entry for each edge, and a switch may have several to one block. Some producers list all. */
static bool rewrite_phi(struct jet_rewriter *rewriter, const uint32_t *instruction)
{
    struct jet_bytes operands = {0};
    jet_bytes_append(&operands, &instruction[1], 2 * sizeof *instruction);
    for (uint32_t at = 3; at < jet_spirv_length(instruction); at += 2) {
        if (repeats_predecessor(instruction, at))
            continue;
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

/* False if the instruction is to be kept as it is. */
static bool rewrite(struct jet_rewriter *rewriter, const uint32_t *instruction)
{
    switch (jet_spirv_opcode(instruction)) {
    case SpvOpExecutionModeId:
        return rewrite_mode(rewriter, instruction);
    case SpvOpConstantNull:
        return rewrite_null(rewriter, instruction);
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
    case SpvOpGroupIAdd ... SpvOpGroupSMax:
    case SpvOpGroupIMulKHR ... SpvOpGroupLogicalXorKHR:
        return rewrite_group_arithmetic(rewriter, instruction);
    /* Producers still write it in SPIR-V 1.4, which dropped it. */
    case SpvOpAtomicCompareExchangeWeak:
        jet_spirv_set_opcode(jet_spirv_copy(&rewriter->functions, instruction), SpvOpAtomicCompareExchange);
        return true;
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
        return built_in_component(rewriter, instruction[2]) && is_only_read(rewriter, instruction[2]);
    case SpvOpLoad:
        return rewrite_load(rewriter, instruction);
    case SpvOpSampledImage:
        return is_only_read(rewriter, instruction[2]) && take_image(rewriter, instruction, instruction[2]);
    case SpvOpImage:
        return take_image(rewriter, instruction, instruction[3]);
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

static void write_stub(struct jet_rewriter *rewriter)
{
    uint32_t nothing = rewriter->next_id++;
    JET_EMIT(&rewriter->globals, SpvOpTypeVoid, nothing);
    if (!rewriter->untranslated) {
        rewriter->untranslated = declare_import(rewriter, nothing, (struct operands){0});
        jet_spirv_link(rewriter, rewriter->untranslated, SpvLinkageTypeImport, JET_UNTRANSLATED);
    }
    uint32_t call = rewriter->next_id++;
    JET_EMIT(&rewriter->functions, SpvOpLabel, rewriter->label);
    JET_EMIT(&rewriter->functions, SpvOpFunctionCall, nothing, call, rewriter->untranslated);
    jet_spirv_emit(&rewriter->functions, SpvOpUnreachable, NULL, 0);
}

static void fill_sections(struct jet_rewriter *rewriter)
{
    struct jet_bytes *section = &rewriter->head;
    bool in_stub = false;
    JET_EACH_SPIRV_INSTRUCTION (instruction, &rewriter->survey->words) {
        SpvOp opcode = jet_spirv_opcode(instruction);
        if (opcode == SpvOpFunction)
            section = &rewriter->functions;
        in_stub &= opcode != SpvOpFunctionEnd;
        if (opcode == SpvOpLabel && !in_stub) {
            rewriter->label = instruction[1];
            in_stub = jet_spirv_is_stubbed(rewriter->choice,
                                           jet_spirv_find(rewriter->survey, instruction[1])->body);
            if (in_stub)
                write_stub(rewriter);
        }
        if (!in_stub && !jet_spirv_rewrite_annotation(rewriter, instruction) &&
            !rewrite(rewriter, instruction))
            jet_spirv_copy(section, instruction);
    }
}

void jet_spirv_rewrite(const struct jet_spirv_survey *survey, const struct jet_spirv_choice *choice,
                       struct jet_bytes *rewritten)
{
    uint32_t header[JET_SPIRV_HEADER_WORDS];
    memcpy(header, survey->words.data, sizeof header);
    struct jet_rewriter rewriter = {.survey = survey,
                                    .choice = choice,
                                    .next_id = survey->bound,
                                    .version = header[JET_SPIRV_VERSION_WORD]};
    fill_sections(&rewriter);

    header[JET_SPIRV_BOUND_WORD] = rewriter.next_id;
    jet_bytes_append(rewritten, header, sizeof header);
    struct jet_bytes *sections[] = {&rewriter.head, &rewriter.globals, &rewriter.stand_ins,
                                    &rewriter.functions};
    for (size_t i = 0; i < JET_COUNT(sections); i++) {
        jet_bytes_append(rewritten, sections[i]->data, sections[i]->size);
        if (rewritten->out_of_memory || sections[i]->out_of_memory)
            abort();
        jet_bytes_free(sections[i]);
    }
}
