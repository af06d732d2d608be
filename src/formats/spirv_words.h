/* What the library reads of a SPIR-V module itself. `words` is aligned, as the data of a jet_bytes is. */
#pragma once

#include "support/bytes.h"

#include <CL/cl.h>
#include <spirv/unified1/spirv.h>
#include <stdint.h>

enum {
    JET_SPIRV_VERSION_WORD = 1,
    JET_SPIRV_BOUND_WORD = 3,
    JET_SPIRV_HEADER_WORDS = 5,
};

#define JET_SPIRV_VERSION(minor) (0x10000U | (unsigned)(minor) << 8)

static inline SpvOp jet_spirv_opcode(const uint32_t *instruction)
{
    return (SpvOp)(*instruction & SpvOpCodeMask);
}

static inline uint32_t jet_spirv_length(const uint32_t *instruction)
{
    return *instruction >> SpvWordCountShift;
}

static inline void jet_spirv_set_opcode(uint32_t *instruction, SpvOp opcode)
{
    *instruction = (*instruction & ~SpvOpCodeMask) | opcode;
}

/* For a module that jet_spirv_check has passed. */
#define JET_EACH_SPIRV_INSTRUCTION(instruction, words)                                                       \
    for (uint32_t *instruction = (uint32_t *)(words)->data + JET_SPIRV_HEADER_WORDS;                         \
         (char *)(instruction) < (words)->data + (words)->size;                                              \
         (instruction) += jet_spirv_length(instruction))

/* Whether this is a run of whole instructions, for 64-bit OpenCL, of SPIR-V 1.0 to 1.`newest_minor`. */
bool jet_spirv_check(const struct jet_bytes *words, unsigned newest_minor, struct jet_bytes *reason);

/* Makes `value` the default of the constant. Fails with CL_INVALID_SPEC_ID or CL_INVALID_VALUE. */
cl_int jet_spirv_specialize(struct jet_bytes *words, uint32_t spec_id, const void *value, size_t size);
