/*
 * Put operations on composites as LLVM has them, which is all that the translator takes: an insertion or an
 * extraction reaches into a vector or into an aggregate but not both, and a shuffle has two vectors of one
 * type.
 */
#include "compiler/spirv/rewriter.h"

enum {
    MAX_COMPONENTS = 16,
};

static const uint32_t no_component = UINT32_MAX;

static uint32_t undefined(struct jet_rewriter *rewriter, uint32_t type)
{
    uint32_t value = rewriter->next_id++;
    JET_EMIT(&rewriter->globals, SpvOpUndef, type, value);
    return value;
}

/* A composite that is filled from its first member to its last. */
struct filling {
    uint32_t type;
    uint32_t result;
    uint32_t count;
    uint32_t filled;
    uint32_t so_far;
};

static struct filling start_filling(struct jet_rewriter *rewriter, const uint32_t *instruction,
                                    uint32_t count)
{
    return (struct filling){instruction[1], instruction[2], count, 0, undefined(rewriter, instruction[1])};
}

static void fill(struct jet_rewriter *rewriter, struct filling *filling, uint32_t member)
{
    uint32_t next = filling->filled + 1 == filling->count ? filling->result : rewriter->next_id++;
    JET_EMIT(&rewriter->functions, SpvOpCompositeInsert, filling->type, next, member, filling->so_far,
             filling->filled);
    filling->so_far = next;
    filling->filled++;
}

static uint32_t component_of(struct jet_rewriter *rewriter, uint32_t vector, uint32_t index)
{
    uint32_t component = rewriter->next_id++;
    JET_EMIT(&rewriter->functions, SpvOpCompositeExtract, jet_spirv_type_of(rewriter, vector)[2], component,
             vector, index);
    return component;
}

static bool rewrite_construction(struct jet_rewriter *rewriter, const uint32_t *instruction)
{
    uint32_t operand_count = jet_spirv_length(instruction) - 3;
    bool is_vector = jet_spirv_is_a(rewriter, instruction[1], SpvOpTypeVector);
    struct filling filling = start_filling(
        rewriter, instruction, is_vector ? jet_spirv_type_of(rewriter, instruction[2])[3] : operand_count);
    for (uint32_t i = 0; i < operand_count; i++) {
        uint32_t part = instruction[3 + i];
        const uint32_t *type = jet_spirv_type_of(rewriter, part);
        if (!is_vector || jet_spirv_opcode(type) != SpvOpTypeVector) {
            fill(rewriter, &filling, part);
            continue;
        }
        for (uint32_t k = 0; k < jet_min(type[3], MAX_COMPONENTS); k++)
            fill(rewriter, &filling, component_of(rewriter, part, k));
    }
    return operand_count > 0;
}

static bool rewrite_shuffle(struct jet_rewriter *rewriter, const uint32_t *instruction)
{
    const uint32_t *first_type = jet_spirv_type_of(rewriter, instruction[3]);
    if (first_type == jet_spirv_type_of(rewriter, instruction[4]))
        return false;
    struct filling filling = start_filling(rewriter, instruction, jet_spirv_length(instruction) - 5);
    for (uint32_t i = 0; i < filling.count; i++) {
        uint32_t index = instruction[5 + i] == no_component ? 0 : instruction[5 + i];
        fill(rewriter, &filling,
             index < first_type[3] ? component_of(rewriter, instruction[3], index)
                                   : component_of(rewriter, instruction[4], index - first_type[3]));
    }
    return true;
}

/* Members of an aggregate, at any depth. */
struct path {
    uint32_t aggregate;
    const uint32_t *indices;
    uint32_t length;
};

static uint32_t type_at(const struct jet_rewriter *rewriter, struct path path)
{
    uint32_t type = jet_spirv_type_id(rewriter, path.aggregate);
    for (uint32_t i = 0; i < path.length; i++) {
        const uint32_t *definition = jet_spirv_definition(rewriter, type);
        uint64_t place =
            2 + (uint64_t)(jet_spirv_opcode(definition) == SpvOpTypeStruct ? path.indices[i] : 0);
        type = place < jet_spirv_length(definition) ? definition[place] : 0;
    }
    return type;
}

/* Emits an instruction that ends with the path. */
static void emit_along(struct jet_rewriter *rewriter, SpvOp opcode, const uint32_t *operands, size_t count,
                       struct path path)
{
    uint32_t first = (uint32_t)(count + 2 + path.length) << SpvWordCountShift | opcode;
    jet_bytes_append(&rewriter->functions, &first, sizeof first);
    jet_bytes_append(&rewriter->functions, operands, count * sizeof *operands);
    jet_bytes_append(&rewriter->functions, &path.aggregate, sizeof path.aggregate);
    jet_bytes_append(&rewriter->functions, path.indices, path.length * sizeof *path.indices);
}

static bool rewrite_access(struct jet_rewriter *rewriter, const uint32_t *instruction, bool inserts)
{
    uint32_t first_index = inserts ? 5 : 4;
    uint32_t length = jet_spirv_length(instruction);
    if (length < first_index + 2)
        return false;
    struct path to_vector = {instruction[first_index - 1], &instruction[first_index],
                             length - first_index - 1};
    uint32_t type = type_at(rewriter, to_vector);
    if (!jet_spirv_is_a(rewriter, type, SpvOpTypeVector))
        return false;

    uint32_t vector = rewriter->next_id++;
    uint32_t component = instruction[length - 1];
    emit_along(rewriter, SpvOpCompositeExtract, (uint32_t[]){type, vector}, 2, to_vector);
    if (inserts) {
        uint32_t changed = rewriter->next_id++;
        JET_EMIT(&rewriter->functions, SpvOpCompositeInsert, type, changed, instruction[3], vector,
                 component);
        emit_along(rewriter, SpvOpCompositeInsert, (uint32_t[]){instruction[1], instruction[2], changed}, 3,
                   to_vector);
    } else {
        JET_EMIT(&rewriter->functions, SpvOpCompositeExtract, instruction[1], instruction[2], vector,
                 component);
    }
    return true;
}

bool jet_spirv_rewrite_composite(struct jet_rewriter *rewriter, const uint32_t *instruction)
{
    switch (jet_spirv_opcode(instruction)) {
    case SpvOpCompositeConstruct:
        return rewrite_construction(rewriter, instruction);
    case SpvOpVectorShuffle:
        return rewrite_shuffle(rewriter, instruction);
    case SpvOpCompositeExtract:
        return rewrite_access(rewriter, instruction, false);
    case SpvOpCompositeInsert:
        return rewrite_access(rewriter, instruction, true);
    default:
        return false;
    }
}
