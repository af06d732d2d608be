/*
 * Keep accesses inside the locks that guard them.
 *
 * OpenCL C 1.x has no way to say that an atomic function acquires or releases, and programs poll volatile
 * memory. So if what such an access finds decides a loop, all of the kernel's atomic operations order the
 * accesses around them, and a volatile poll of local memory becomes an atomic one, which no later pass drops.
 *
 * Needs: a flat body, before it is optimised.
 */
#include "compiler/analysis/waiting.h"
#include "compiler/prepare/prepare.h"

static bool is_volatile_poll(const struct jet_ir *ir, LLVMValueRef access)
{
    return LLVMIsALoadInst(access) && LLVMGetOrdering(access) == LLVMAtomicOrderingNotAtomic &&
           jet_space_of(jet_accessed_pointer(access)) == JET_PORTABLE_LOCAL &&
           !jet_is_kind(access, LLVMVectorTypeKind) && jet_size_of(ir, LLVMTypeOf(access)) <= 8 &&
           LLVMGetAlignment(access) >= jet_size_of(ir, LLVMTypeOf(access));
}

static void strengthen(LLVMValueRef access)
{
    if (LLVMIsAAtomicCmpXchgInst(access)) {
        if (LLVMGetCmpXchgSuccessOrdering(access) == LLVMAtomicOrderingMonotonic)
            LLVMSetCmpXchgSuccessOrdering(access, LLVMAtomicOrderingAcquireRelease);
    } else if (LLVMGetOrdering(access) == LLVMAtomicOrderingMonotonic) {
        LLVMSetOrdering(access, LLVMIsALoadInst(access)    ? LLVMAtomicOrderingAcquire
                                : LLVMIsAStoreInst(access) ? LLVMAtomicOrderingRelease
                                                           : LLVMAtomicOrderingAcquireRelease);
    }
}

/* A volatile access keeps its place in the code, which on x86 is all that it takes. */
static void fence_volatile(struct jet_ir *ir, LLVMValueRef access)
{
    bool is_load = LLVMIsALoadInst(access);
    unsigned space = jet_space_of(jet_accessed_pointer(access));
    if ((!is_load && !LLVMIsAStoreInst(access)) || !LLVMGetVolatile(access) ||
        LLVMGetOrdering(access) != LLVMAtomicOrderingNotAtomic || space == JET_PORTABLE_LOCAL ||
        space == JET_PORTABLE_PRIVATE)
        return;
    LLVMPositionBuilderBefore(ir->builder, is_load ? LLVMGetNextInstruction(access) : access);
    LLVMBuildFence(ir->builder, is_load ? LLVMAtomicOrderingAcquire : LLVMAtomicOrderingRelease, false, "");
}

void jet_order_locks(struct jet_ir *ir, LLVMValueRef function)
{
    struct jet_values waits = jet_find_waits(ir, function, true);
    if (waits.count == 0)
        return;
    JET_EACH_VALUE (access, waits)
        if (is_volatile_poll(ir, access))
            LLVMSetOrdering(access, LLVMAtomicOrderingMonotonic);
    struct jet_values instructions = jet_instructions(ir, function);
    JET_EACH_VALUE (access, instructions) {
        if (!jet_accessed_pointer(access))
            continue;
        strengthen(access);
        if (ir->target->reorders_memory)
            fence_volatile(ir, access);
    }
}
