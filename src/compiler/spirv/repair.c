/*
 * Mend the faults that Khronos's own compiler leaves in its modules, which other runtimes take:
 *
 *   - a block that comes before its dominator
 *   - a variable that comes after other instructions of its function
 *   - a phi that names a predecessor once for each of its edges
 *   - debug information that does not parse; all of it goes, as nothing here uses it
 *   - OpAtomicCompareExchangeWeak in SPIR-V 1.4, which dropped it
 *
 * Needs:  only what jet_spirv_check checks. What makes no sense is left for the validator.
 */
#define SPV_ENABLE_UTILITY_CODE
#include "compiler/spirv/repair.h"

#include "formats/spirv_words.h"
#include "support/arith.h"

#include <stdlib.h>
#include <string.h>

/* The header has only an inline definition. */
// NOLINTNEXTLINE(readability-redundant-declaration,readability-inconsistent-declaration-parameter-name)
extern void SpvHasResultAndType(SpvOp opcode, bool *has_result, bool *has_type);

enum {
    MAX_ID_BOUND = 0x3fffff, /* SPIR-V's own limit */
};

struct id {
    bool is_long; /* a 64-bit integer type, or a value of one */
    bool is_debug_set;
    /* For the label of a block that is not yet written: its instructions, and the one that leaves it. */
    const uint32_t *start;
    const uint32_t *end;
    const uint32_t *branch;
};

struct repair {
    struct id *ids;
    uint32_t bound;
    struct jet_bytes *output;
};

/* All that are out of bounds share one entry. */
static struct id *find(const struct repair *repair, uint32_t id)
{
    return &repair->ids[id < repair->bound ? id : repair->bound];
}

static bool imports_debug_set(const uint32_t *instruction)
{
    static const char *const prefixes[] = {"OpenCL.DebugInfo.", "SPIRV.debug", "NonSemantic."};
    size_t room = (jet_spirv_length(instruction) - 2) * sizeof *instruction;
    for (size_t i = 0; i < JET_COUNT(prefixes); i++) {
        if (room >= strlen(prefixes[i]) && memcmp(&instruction[2], prefixes[i], strlen(prefixes[i])) == 0)
            return true;
    }
    return false;
}

static bool is_debug_information(const struct repair *repair, const uint32_t *instruction)
{
    SpvOp opcode = jet_spirv_opcode(instruction);
    uint32_t set = opcode == SpvOpExtInstImport ? 1 : opcode == SpvOpExtInst ? 3 : 0;
    return set > 0 && set < jet_spirv_length(instruction) && find(repair, instruction[set])->is_debug_set;
}

static void survey(const struct repair *repair, const uint32_t *instruction)
{
    bool has_result = false;
    bool has_type = false;
    SpvHasResultAndType(jet_spirv_opcode(instruction), &has_result, &has_type);
    if (jet_spirv_length(instruction) < 3)
        return;
    if (jet_spirv_opcode(instruction) == SpvOpTypeInt)
        find(repair, instruction[1])->is_long = instruction[2] == 64;
    else if (jet_spirv_opcode(instruction) == SpvOpExtInstImport)
        find(repair, instruction[1])->is_debug_set = imports_debug_set(instruction);
    else if (has_type)
        find(repair, instruction[2])->is_long = find(repair, instruction[1])->is_long;
}

/* Returns the new length. */
static uint32_t drop_repeats(uint32_t *phi)
{
    uint32_t length = jet_spirv_length(phi);
    if (length < 3 || length % 2 == 0)
        return length;
    uint32_t kept = 3;
    for (uint32_t at = 3; at < length; at += 2) {
        uint32_t earlier = 3;
        while (earlier < kept && (phi[earlier] != phi[at] || phi[earlier + 1] != phi[at + 1]))
            earlier += 2;
        if (earlier == kept) {
            phi[kept++] = phi[at];
            phi[kept++] = phi[at + 1];
        }
    }
    phi[0] = kept << SpvWordCountShift | SpvOpPhi;
    return kept;
}

uint32_t *jet_spirv_copy(struct jet_bytes *words, const uint32_t *instruction)
{
    size_t size = jet_spirv_length(instruction) * sizeof *instruction;
    uint32_t *place = jet_bytes_extend(words, size);
    if (!place)
        abort();
    return memcpy(place, instruction, size);
}

static void write_instruction(const struct repair *repair, const uint32_t *instruction)
{
    if (is_debug_information(repair, instruction))
        return;
    size_t start = repair->output->size;
    uint32_t *copy = jet_spirv_copy(repair->output, instruction);
    if (jet_spirv_opcode(copy) == SpvOpPhi)
        repair->output->size = start + (drop_repeats(copy) * sizeof *copy);
    else if (jet_spirv_opcode(copy) == SpvOpAtomicCompareExchangeWeak)
        jet_spirv_set_opcode(copy, SpvOpAtomicCompareExchange);
}

/* Only one without an initializer can move. */
static bool is_plain_variable(const uint32_t *instruction)
{
    return jet_spirv_opcode(instruction) == SpvOpVariable && jet_spirv_length(instruction) == 4;
}

static void push_successors(const struct repair *repair, const uint32_t *branch, struct jet_bytes *stack)
{
    SpvOp opcode = jet_spirv_opcode(branch);
    uint32_t length = jet_spirv_length(branch);
    uint32_t step = opcode == SpvOpSwitch && length > 1 ? 2 + find(repair, branch[1])->is_long : 1;
    uint32_t end = opcode == SpvOpBranchConditional && length > 4 ? 4 : length;
    for (uint32_t at = opcode == SpvOpBranch ? 1 : 2; at < end; at += step)
        jet_bytes_append(stack, &branch[at], sizeof *branch);
}

/* Writes each block after one of its predecessors, and so after all that dominate it. The label
 * `entry` and the plain variables are written already. */
static void write_blocks_from(const struct repair *repair, uint32_t label, const uint32_t *entry)
{
    struct jet_bytes stack = {0};
    jet_bytes_append(&stack, &label, sizeof label);
    while (stack.size > 0) {
        stack.size -= sizeof label;
        memcpy(&label, stack.data + stack.size, sizeof label);
        struct id *block = find(repair, label);
        if (!block->start)
            continue;
        for (const uint32_t *each = block->start; each < block->end; each += jet_spirv_length(each)) {
            if (each != entry && !is_plain_variable(each))
                write_instruction(repair, each);
        }
        block->start = NULL;
        if (block->branch)
            push_successors(repair, block->branch, &stack);
    }
    repair->output->out_of_memory |= stack.out_of_memory;
    jet_bytes_free(&stack);
}

static bool is_label(const uint32_t *instruction)
{
    return jet_spirv_opcode(instruction) == SpvOpLabel && jet_spirv_length(instruction) == 2;
}

/* Writes the blocks of a function, from `first` on, and returns what follows them. */
static const uint32_t *write_body(const struct repair *repair, const uint32_t *first, const uint32_t *limit)
{
    struct id *block = find(repair, first[1]);
    write_instruction(repair, first);
    const uint32_t *end = first;
    for (; end < limit && jet_spirv_opcode(end) != SpvOpFunctionEnd; end += jet_spirv_length(end)) {
        SpvOp opcode = jet_spirv_opcode(end);
        /* A label that is used twice stays within the block before it. */
        if (is_label(end) && !find(repair, end[1])->start) {
            block = find(repair, end[1]);
            *block = (struct id){.start = end};
        }
        if (opcode == SpvOpBranch || opcode == SpvOpBranchConditional || opcode == SpvOpSwitch)
            block->branch = end;
        if (is_plain_variable(end))
            write_instruction(repair, end);
        block->end = end + jet_spirv_length(end);
    }
    /* The entry comes first, and what it cannot reach comes last. */
    for (const uint32_t *each = first; each < end; each += jet_spirv_length(each)) {
        if (is_label(each))
            write_blocks_from(repair, each[1], first);
    }
    return end;
}

bool jet_spirv_repair(struct jet_blob spirv, struct jet_bytes *repaired)
{
    struct jet_bytes words = {0};
    jet_bytes_append(&words, spirv.data, spirv.size);
    if (words.out_of_memory)
        return false;
    const uint32_t *header = (const uint32_t *)words.data;
    const uint32_t *limit = header + (words.size / sizeof *header);
    struct repair repair = {.bound = header[JET_SPIRV_BOUND_WORD], .output = repaired};
    if (repair.bound > MAX_ID_BOUND)
        repair.bound = 0;
    repair.ids = calloc(repair.bound + 1, sizeof *repair.ids);
    if (repair.ids) {
        JET_EACH_SPIRV_INSTRUCTION (instruction, &words)
            survey(&repair, instruction);
        jet_bytes_append(repaired, header, JET_SPIRV_HEADER_WORDS * sizeof *header);
        for (const uint32_t *each = header + JET_SPIRV_HEADER_WORDS; each < limit;) {
            if (is_label(each)) {
                each = write_body(&repair, each, limit);
            } else {
                write_instruction(&repair, each);
                each += jet_spirv_length(each);
            }
        }
    }
    bool done = repair.ids && !repaired->out_of_memory;
    free(repair.ids);
    jet_bytes_free(&words);
    return done;
}
