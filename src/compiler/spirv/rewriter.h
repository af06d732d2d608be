/* What the parts of jet_spirv_rewrite share. */
#pragma once

#include "compiler/spirv/rewrite.h"
#include "formats/spirv_words.h"
#include "support/arith.h"

struct jet_spirv_id {
    const uint32_t *definition;
    const uint32_t *final_switch; /* of a label, if its block ends in one */
    uint32_t type;
    uint32_t body; /* that holds it, counted from 1; or 0 */
    /* Counted within functions: all uses at least, and those by an OpLoad or an OpImage. */
    uint32_t uses;
    uint32_t reads;
};

struct jet_spirv_survey {
    struct jet_bytes words;
    struct jet_spirv_id *ids;
    uint32_t bound;
    uint32_t body_count;
    uint32_t kernel_count;
    bool has_debug_information;
};

struct jet_rewriter {
    const struct jet_spirv_survey *survey;
    const struct jet_spirv_choice *choice;
    uint32_t next_id;
    uint32_t version;
    uint32_t label;        /* of the block at hand */
    uint32_t untranslated; /* the import that stubs call, once there is one */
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

/* Returns the copy. */
uint32_t *jet_spirv_copy(struct jet_bytes *section, const uint32_t *instruction);

/* Of the old module. An id that it does not define has a definition of zeros. */
const struct jet_spirv_id *jet_spirv_find(const struct jet_spirv_survey *survey, uint32_t id);

static inline const uint32_t *jet_spirv_definition(const struct jet_rewriter *rewriter, uint32_t id)
{
    return jet_spirv_find(rewriter->survey, id)->definition;
}

static inline uint32_t jet_spirv_type_id(const struct jet_rewriter *rewriter, uint32_t id)
{
    return jet_spirv_find(rewriter->survey, id)->type;
}

static inline bool jet_spirv_is_a(const struct jet_rewriter *rewriter, uint32_t id, SpvOp opcode)
{
    return jet_spirv_opcode(jet_spirv_definition(rewriter, id)) == opcode;
}

/* The instruction that defines the value's type. */
static inline const uint32_t *jet_spirv_type_of(const struct jet_rewriter *rewriter, uint32_t id)
{
    return jet_spirv_definition(rewriter, jet_spirv_type_id(rewriter, id));
}

/* Whether the instruction imports a set of debug instructions. */
bool jet_spirv_imports_debug_set(const uint32_t *instruction);

/* Decorates `id`. The name is the formatted text. */
__attribute__((format(printf, 4, 5))) void jet_spirv_link(struct jet_rewriter *rewriter, uint32_t id,
                                                          SpvLinkageType type, const char *format, ...);

/* These give false if the instruction is to be kept as it is. */
bool jet_spirv_rewrite_composite(struct jet_rewriter *rewriter, const uint32_t *instruction);
bool jet_spirv_rewrite_annotation(struct jet_rewriter *rewriter, const uint32_t *instruction);
