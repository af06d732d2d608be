/*
 * Store a local array of short vectors or structs as one plane for each of their words. Lanes that take
 * neighbouring elements then move whole vectors, with nothing to transpose.
 *
 *     float4 tile[64];  tile[i].y    =>    float tile[4][64];  tile[1][i]
 *
 * Needs: the lanes, and a body that has not been split.
 */
#include "compiler/analysis/objects.h"
#include "compiler/vectorize/vectorize.h"
#include "support/arith.h"

#include <stdlib.h>

enum {
    MAX_ELEMENT_SIZE = 128,
};

struct array {
    struct jet_ir *ir;
    const struct jet_shapes *shapes; /* NULL until the sizes are known */
    uint64_t size;
    uint64_t element_size; /* that divides every step which is no constant */
    uint64_t word_size;
    bool has_neighbours; /* some access has lanes on neighbouring elements */
};

static uint64_t common_divisor(uint64_t a, uint64_t b)
{
    return b == 0 ? a : common_divisor(b, a % b);
}

static bool suits_planes(struct array *array, LLVMValueRef access, int64_t offset)
{
    LLVMTypeRef word = jet_element_type(jet_accessed_type(access));
    LLVMTypeKind kind = LLVMGetTypeKind(word);
    if (kind != LLVMIntegerTypeKind && kind != LLVMFloatTypeKind && kind != LLVMDoubleTypeKind)
        return false;
    uint64_t size = jet_bits_of(array->ir, word) / 8;
    if ((size != 4 && size != 8) || (array->word_size && array->word_size != size) ||
        offset % (int64_t)size != 0)
        return false;
    array->word_size = size;
    if (!array->shapes)
        return true;
    struct jet_shape shape = jet_shape_of(array->shapes, jet_accessed_pointer(access));
    bool is_neighbourly = shape.trust != JET_VARYING && (uint64_t)llabs(shape.stride) == array->element_size;
    array->has_neighbours |= is_neighbourly;
    return is_neighbourly || jet_is_lane_uniform(shape);
}

/* Whether the pointer, which has this constant in its offset, leads only to accesses that suit planes. */
static bool examine(struct array *array, LLVMValueRef pointer, int64_t offset)
{
    for (LLVMUseRef use = LLVMGetFirstUse(pointer); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        if (!LLVMIsAGetElementPtrInst(user)) {
            if (!jet_is_plain_access(user) || jet_accessed_pointer(user) != pointer ||
                !suits_planes(array, user, offset))
                return false;
            continue;
        }
        if (LLVMGetNumOperands(user) != 2 || !jet_is_kind(user, LLVMPointerTypeKind))
            return false;
        uint64_t step = jet_size_of(array->ir, LLVMGetGEPSourceElementType(user));
        int64_t index = 0;
        if (!jet_constant_value(LLVMGetOperand(user, 1), &index))
            array->element_size = common_divisor(array->element_size, step);
        if (!examine(array, user, (int64_t)((uint64_t)offset + (uint64_t)index * step)))
            return false;
    }
    return true;
}

/* `in_plane` is where the steps that are no constants lead in the first plane. */
static LLVMValueRef word_address(const struct array *array, LLVMValueRef in_plane, int64_t offset)
{
    int64_t element_size = (int64_t)array->element_size;
    int64_t within = (offset % element_size + element_size) % element_size;
    int64_t element = (offset - within) / element_size;
    return jet_build_step(array->ir, in_plane,
                          within * (int64_t)(array->size / array->element_size) +
                              element * (int64_t)array->word_size);
}

static void access_by_words(const struct array *array, LLVMValueRef access, LLVMValueRef in_plane,
                            int64_t offset)
{
    struct jet_ir *ir = array->ir;
    LLVMTypeRef type = jet_accessed_type(access);
    bool is_vector = LLVMGetTypeKind(type) == LLVMVectorTypeKind;
    LLVMValueRef value = LLVMIsAStoreInst(access) ? LLVMGetOperand(access, 0) : LLVMGetPoison(type);
    for (unsigned k = 0; k < jet_element_count(type); k++) {
        LLVMValueRef address = word_address(array, in_plane, offset + (int64_t)(k * array->word_size));
        if (LLVMIsAStoreInst(access)) {
            jet_build_store(
                ir, is_vector ? LLVMBuildExtractElement(ir->builder, value, jet_i64(ir, k), "") : value,
                address, 1);
        } else {
            LLVMValueRef word = jet_build_load(ir, jet_element_type(type), address, 1);
            value = is_vector ? LLVMBuildInsertElement(ir->builder, value, word, jet_i64(ir, k), "") : word;
        }
    }
    if (LLVMIsALoadInst(access))
        LLVMReplaceAllUsesWith(access, value);
}

/* Rewrites and erases all that uses the pointer now. */
static void rewrite(const struct array *array, LLVMValueRef pointer, LLVMValueRef in_plane, int64_t offset)
{
    struct jet_ir *ir = array->ir;
    struct jet_values users = jet_users(ir, pointer);
    JET_EACH_VALUE (user, users) {
        LLVMPositionBuilderBefore(ir->builder, user);
        if (LLVMIsAGetElementPtrInst(user)) {
            uint64_t step = jet_size_of(ir, LLVMGetGEPSourceElementType(user));
            LLVMValueRef index = LLVMGetOperand(user, 1);
            int64_t constant;
            if (jet_constant_value(index, &constant))
                rewrite(array, user, in_plane, (int64_t)((uint64_t)offset + (uint64_t)constant * step));
            else
                rewrite(array, user,
                        LLVMBuildGEP2(ir->builder,
                                      LLVMArrayType2(ir->i8, step / array->element_size * array->word_size),
                                      in_plane, &index, 1, ""),
                        offset);
        } else {
            access_by_words(array, user, in_plane, offset);
        }
        LLVMInstructionEraseFromParent(user);
    }
}

void jet_make_local_planes(struct jet_kernel *kernel)
{
    struct jet_ir *ir = kernel->ir;
    unsigned first = JET_FIRST_ARGUMENT + kernel->asked.info->arg_count;
    unsigned count = LLVMCountParams(kernel->body) - first;
    if (count == 0)
        return;
    jet_normalize_addresses(ir, kernel->body);
    struct array *arrays = JET_NEW(ir, struct array, count);
    struct jet_shapes shapes = {0};
    for (unsigned i = 0; i < count; i++) {
        struct array *array = &arrays[i];
        LLVMValueRef variable = LLVMGetParam(kernel->body, first + i);
        *array = (struct array){.ir = ir, .size = jet_dereferenceable_size(variable)};
        if (!examine(array, variable, 0) || array->word_size == 0 ||
            array->element_size <= array->word_size || array->element_size > MAX_ELEMENT_SIZE ||
            array->element_size % array->word_size != 0 || array->size % array->element_size != 0)
            continue;
        if (!shapes.function) {
            struct jet_bundle bundle = jet_describe_bundle(kernel, 1, 1);
            jet_prepare_for_analysis(ir, kernel->body);
            jet_analyze_shapes(ir, &shapes, kernel->body, &bundle);
        }
        array->shapes = &shapes;
        if (!examine(array, variable, 0))
            array->has_neighbours = false;
    }
    for (unsigned i = 0; i < count; i++)
        if (arrays[i].has_neighbours)
            rewrite(&arrays[i], LLVMGetParam(kernel->body, first + i), LLVMGetParam(kernel->body, first + i),
                    0);
}
