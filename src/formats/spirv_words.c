#include "formats/spirv_words.h"

#include <limits.h>
#include <string.h>

static bool refuse(struct jet_bytes *reason, const char *text)
{
    jet_bytes_printf(reason, "%s", text);
    return false;
}

bool jet_spirv_check(const struct jet_bytes *words, unsigned newest_minor, struct jet_bytes *reason)
{
    const uint32_t *first = (const uint32_t *)words->data;
    size_t count = words->size / sizeof *first;
    if (count < JET_SPIRV_HEADER_WORDS || first[0] != SpvMagicNumber)
        return refuse(reason, "it does not begin with the header of SPIR-V, in the host's byte order");
    if (words->size % sizeof *first != 0)
        return refuse(reason, "its length is not a multiple of 4");
    uint32_t version = first[JET_SPIRV_VERSION_WORD];
    if (version < JET_SPIRV_VERSION(0) || version > JET_SPIRV_VERSION(newest_minor)) {
        jet_bytes_printf(reason, "it is SPIR-V %u.%u, and the device takes 1.0 to 1.%u", version >> 16,
                         version >> 8 & UINT8_MAX, newest_minor);
        return false;
    }

    bool is_for_us = false;
    for (size_t at = JET_SPIRV_HEADER_WORDS, length; at < count; at += length) {
        const uint32_t *instruction = first + at;
        length = jet_spirv_length(instruction);
        if (length == 0 || length > count - at) {
            jet_bytes_printf(reason, "the instruction at word %zu is empty or cut short", at);
            return false;
        }
        if (jet_spirv_opcode(instruction) == SpvOpMemoryModel && length == 3)
            is_for_us =
                instruction[1] == SpvAddressingModelPhysical64 && instruction[2] == SpvMemoryModelOpenCL;
    }
    return is_for_us || refuse(reason, "its memory model is not Physical64 OpenCL");
}

/* 0 unless `type` is an integer or floating-point type. */
static size_t scalar_size(const struct jet_bytes *words, uint32_t type)
{
    JET_EACH_SPIRV_INSTRUCTION (each, words) {
        SpvOp opcode = jet_spirv_opcode(each);
        if ((opcode == SpvOpTypeInt || opcode == SpvOpTypeFloat) && jet_spirv_length(each) > 2 &&
            each[1] == type)
            return each[2] / CHAR_BIT;
    }
    return 0;
}

static uint32_t *find_constant(const struct jet_bytes *words, uint32_t id)
{
    JET_EACH_SPIRV_INSTRUCTION (each, words) {
        SpvOp opcode = jet_spirv_opcode(each);
        if ((opcode == SpvOpSpecConstant || opcode == SpvOpSpecConstantTrue ||
             opcode == SpvOpSpecConstantFalse) &&
            jet_spirv_length(each) > 2 && each[2] == id)
            return each;
    }
    return NULL;
}

static bool has_size(const struct jet_bytes *words, const uint32_t *constant, size_t size)
{
    if (jet_spirv_opcode(constant) != SpvOpSpecConstant)
        return size == 1;
    return size > 0 && size == scalar_size(words, constant[1]) &&
           size <= (jet_spirv_length(constant) - 3) * sizeof *constant;
}

static void set_default(uint32_t *constant, const void *value, size_t size)
{
    if (jet_spirv_opcode(constant) == SpvOpSpecConstant) {
        constant[3] = 0;
        memcpy(&constant[3], value, size);
    } else {
        jet_spirv_set_opcode(constant,
                             *(const cl_uchar *)value ? SpvOpSpecConstantTrue : SpvOpSpecConstantFalse);
    }
}

/* Several constants may share an id. With `value` NULL, this only checks. */
static cl_int visit_constants(struct jet_bytes *words, uint32_t spec_id, const void *value, size_t size)
{
    cl_int result = CL_INVALID_SPEC_ID;
    JET_EACH_SPIRV_INSTRUCTION (each, words) {
        bool gives_id = jet_spirv_opcode(each) == SpvOpDecorate && jet_spirv_length(each) == 4 &&
                        each[2] == SpvDecorationSpecId && each[3] == spec_id;
        uint32_t *constant = gives_id ? find_constant(words, each[1]) : NULL;
        if (!constant)
            continue;
        if (!has_size(words, constant, size))
            return CL_INVALID_VALUE;
        if (value)
            set_default(constant, value, size);
        result = CL_SUCCESS;
    }
    return result;
}

cl_int jet_spirv_specialize(struct jet_bytes *words, uint32_t spec_id, const void *value, size_t size)
{
    cl_int error = visit_constants(words, spec_id, NULL, size);
    if (error != CL_SUCCESS)
        return error;
    return value ? visit_constants(words, spec_id, value, size) : CL_INVALID_VALUE;
}
