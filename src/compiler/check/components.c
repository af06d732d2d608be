/*
 * Make an access to some components of a shared vector touch those alone.
 *
 * Clang loads all of `v` for `v.x`, and loads and stores all of it for `v.w = 1`, so two work-items that keep
 * to different components would seem to race, and a write would seem to read.
 */
#include "compiler/check/checker.h"
#include "support/arith.h"

enum {
    MAX_COMPONENTS = 16,
};

static bool is_candidate(LLVMValueRef access)
{
    if (!jet_is_plain_access(access))
        return false;
    unsigned space = jet_space_of(jet_accessed_pointer(access));
    unsigned count = jet_element_count(jet_accessed_type(access));
    return space != JET_PORTABLE_PRIVATE && space != JET_PORTABLE_CONSTANT && count > 1 &&
           count <= MAX_COMPONENTS;
}

/* Stores the value, or loads the component if there is none. */
static LLVMValueRef move_component(struct jet_ir *ir, LLVMValueRef access, unsigned component,
                                   LLVMValueRef value)
{
    LLVMTypeRef type = jet_element_type(jet_accessed_type(access));
    uint64_t size = jet_size_of(ir, type);
    unsigned alignment = (unsigned)jet_min(size, LLVMGetAlignment(access));
    LLVMValueRef address = jet_build_step(ir, jet_accessed_pointer(access), (int64_t)(component * size));
    return value ? jet_build_store(ir, value, address, alignment)
                 : jet_build_load(ir, type, address, alignment);
}

static bool has_just_loaded(LLVMValueRef load, LLVMValueRef store)
{
    if (!LLVMIsALoadInst(load) || !is_candidate(load) || LLVMTypeOf(load) != jet_accessed_type(store) ||
        jet_accessed_pointer(load) != jet_accessed_pointer(store))
        return false;
    LLVMValueRef at = load;
    while (at && !jet_llvm_has_side_effects(at))
        at = LLVMGetNextInstruction(at);
    return at == store;
}

static void narrow_store(struct jet_ir *ir, LLVMValueRef store)
{
    LLVMValueRef merged = LLVMGetOperand(store, 0);
    int64_t index = 0;
    bool inserts = LLVMIsAInsertElementInst(merged) && jet_constant_value(LLVMGetOperand(merged, 2), &index);
    if (!(inserts || LLVMIsAShuffleVectorInst(merged)) || !has_just_loaded(LLVMGetOperand(merged, 0), store))
        return;
    int count = (int)jet_element_count(LLVMTypeOf(merged));
    for (int k = 0; k < count; k++) {
        int source = inserts ? k : LLVMGetMaskValue(merged, (unsigned)k);
        if (inserts && k == index)
            move_component(ir, store, (unsigned)k, LLVMGetOperand(merged, 1));
        else if (source != k && source >= 0)
            move_component(ir, store, (unsigned)k,
                           LLVMBuildExtractElement(ir->builder, LLVMGetOperand(merged, source >= count),
                                                   jet_i32(ir, source % count), ""));
    }
    LLVMInstructionEraseFromParent(store);
    if (!LLVMGetFirstUse(merged))
        LLVMInstructionEraseFromParent(merged);
}

/* A bit for each. */
static unsigned used_components(LLVMValueRef vector)
{
    int count = (int)jet_element_count(LLVMTypeOf(vector));
    unsigned used = 0;
    for (LLVMUseRef use = LLVMGetFirstUse(vector); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        int64_t index;
        if (LLVMIsAShuffleVectorInst(user)) {
            for (unsigned k = 0; k < LLVMGetNumMaskElements(user); k++) {
                int source = LLVMGetMaskValue(user, k);
                if (source >= 0 && LLVMGetOperand(user, source >= count) == vector)
                    used |= 1U << source % count;
            }
        } else if (LLVMIsAExtractElementInst(user) && jet_constant_value(LLVMGetOperand(user, 1), &index)) {
            used |= 1U << (uint64_t)index % (uint64_t)count;
        } else {
            return (1U << count) - 1;
        }
    }
    return used;
}

static void narrow_load(struct jet_ir *ir, LLVMValueRef load)
{
    unsigned count = jet_element_count(LLVMTypeOf(load));
    unsigned used = used_components(load);
    if (used == (1U << count) - 1)
        return;
    LLVMValueRef vector = LLVMGetPoison(LLVMTypeOf(load));
    for (unsigned k = 0; k < count; k++)
        if (used >> k & 1)
            vector = LLVMBuildInsertElement(ir->builder, vector, move_component(ir, load, k, NULL),
                                            jet_i32(ir, k), "");
    jet_replace(load, vector);
}

void jet_narrow_to_components(struct jet_ir *ir, LLVMValueRef function, bool global_too)
{
    struct jet_values accesses = {0};
    JET_EACH_BLOCK (block, function)
        JET_EACH_INSTRUCTION (instruction, block)
            if (is_candidate(instruction) &&
                (global_too || jet_space_of(jet_accessed_pointer(instruction)) != JET_PORTABLE_GLOBAL))
                jet_values_add(ir, &accesses, instruction);
    /* Last first, so that a store has let go of its load. */
    for (size_t i = accesses.count; i-- > 0;) {
        LLVMPositionBuilderBefore(ir->builder, accesses.items[i]);
        (LLVMIsAStoreInst(accesses.items[i]) ? narrow_store : narrow_load)(ir, accesses.items[i]);
    }
}
