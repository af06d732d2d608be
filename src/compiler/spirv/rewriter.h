/* What the parts of jet_spirv_rewrite share. */
#pragma once

#include "formats/spirv_words.h"
#include "support/arith.h"

struct jet_spirv_id {
    const uint32_t *definition;
    const uint32_t *final_switch; /* of a label, if its block ends in one */
    uint32_t type;
    /* Counted within functions: all uses, and those by an OpLoad or an OpImage. */
    uint32_t uses;
    uint32_t reads;
};

struct jet_rewriter {
    struct jet_spirv_id *ids; /* of the old module only */
    uint32_t next_id;
    uint32_t version;
    uint32_t label; /* of the block at hand */
    bool in_functions;
    /* The new module is these, in order. */
    struct jet_bytes head;
    struct jet_bytes globals;
    struct jet_bytes stand_ins;
    struct jet_bytes functions;
};

static inline void jet_spirv_emit(struct jet_bytes *section, SpvOp opcode, const uint32_t *operands,
                                  size_t count)
{
    uint32_t first = (uint32_t)(count + 1) << SpvWordCountShift | opcode;
    jet_bytes_append(section, &first, sizeof first);
    jet_bytes_append(section, operands, count * sizeof *operands);
}

#define JET_EMIT(section, opcode, ...)                                                                       \
    jet_spirv_emit(section, opcode, (const uint32_t[]){__VA_ARGS__},                                         \
                   JET_COUNT(((const uint32_t[]){__VA_ARGS__})))

static inline bool jet_spirv_is_a(const struct jet_rewriter *rewriter, uint32_t id, SpvOp opcode)
{
    return rewriter->ids[id].definition && jet_spirv_opcode(rewriter->ids[id].definition) == opcode;
}

/* The instruction that defines the value's type. */
static inline const uint32_t *jet_spirv_type_of(const struct jet_rewriter *rewriter, uint32_t id)
{
    return rewriter->ids[rewriter->ids[id].type].definition;
}

/* False if the instruction is to be kept as it is. */
bool jet_spirv_rewrite_composite(struct jet_rewriter *rewriter, const uint32_t *instruction);
