/*
 * Find the accesses that marked pointers lead to.
 *
 * One at a fixed place within a private variable needs no check. Its mark goes first, so that the variable
 * can live in registers, and a pointer that was kept in a struct can be followed to its object.
 */
#include "compiler/check/checker.h"
#include "support/arith.h"

static enum jet_action action_of(LLVMValueRef instruction, unsigned operand)
{
    if (LLVMIsAMemIntrinsic(instruction))
        return operand == 0 ? JET_WRITE : JET_READ;
    bool is_load = LLVMIsALoadInst(instruction);
    if ((is_load || LLVMIsAStoreInst(instruction)) &&
        LLVMGetOrdering(instruction) == LLVMAtomicOrderingNotAtomic)
        return is_load ? JET_READ : JET_WRITE;
    return is_load ? JET_ATOMIC_READ : JET_ATOMIC_WRITE;
}

static void add_access(struct jet_checker *c, LLVMValueRef instruction, unsigned operand, unsigned place)
{
    /* The list is full at each power of two. */
    if (c->access_count == 0 || jet_is_power_of_two(c->access_count)) {
        struct jet_checked_access *larger =
            JET_NEW(c->ir, struct jet_checked_access, 2 * c->access_count + 1);
        for (size_t i = 0; i < c->access_count; i++)
            larger[i] = c->accesses[i];
        c->accesses = larger;
    }
    c->accesses[c->access_count++] = (struct jet_checked_access){.instruction = instruction,
                                                                 .operand = operand,
                                                                 .place = place,
                                                                 .action = action_of(instruction, operand)};
}

static bool is_derived_pointer(LLVMValueRef value)
{
    return LLVMIsAGetElementPtrInst(value) || LLVMIsAAddrSpaceCastInst(value) || LLVMIsAPHINode(value) ||
           LLVMIsASelectInst(value) || LLVMIsAFreezeInst(value);
}

static void follow(struct jet_checker *c, LLVMValueRef pointer, unsigned place, struct jet_map *seen)
{
    for (LLVMUseRef use = LLVMGetFirstUse(pointer); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        if (is_derived_pointer(user) && !jet_map_get(seen, user)) {
            jet_map_put(c->ir, seen, user, user);
            follow(c, user, place, seen);
        }
        unsigned first = LLVMIsAStoreInst(user) != NULL;
        unsigned count = LLVMIsAMemIntrinsic(user) ? 2 : jet_accessed_pointer(user) != NULL;
        for (unsigned operand = first; operand < first + count; operand++)
            if (LLVMGetOperandUse(user, operand) == use)
                add_access(c, user, operand, place);
    }
}

static bool is_surely_inside(const struct jet_checker *c, const struct jet_checked_access *access)
{
    LLVMValueRef pointer = jet_pointer_of(access);
    uint64_t offset = 0;
    int64_t number;
    for (; !LLVMIsAAllocaInst(pointer); pointer = LLVMGetOperand(pointer, 0)) {
        if (LLVMIsAGetElementPtrInst(pointer) && jet_constant_value(LLVMGetOperand(pointer, 1), &number))
            offset += (uint64_t)number * jet_size_of(c->ir, LLVMGetGEPSourceElementType(pointer));
        else if (!LLVMIsAAddrSpaceCastInst(pointer) && !jet_is_named(jet_callee(pointer), JET_MARK_POINTER))
            return false;
    }
    return jet_constant_value(jet_length_of(c, access), &number) &&
           jet_range_fits(offset, (size_t)number, jet_size_of(c->ir, LLVMGetAllocatedType(pointer)));
}

/* Lists the accesses anew. True if it has taken off marks that have nothing to check. */
static bool list_accesses(struct jet_checker *c)
{
    struct jet_values marks = jet_find_calls(c, JET_MARK_POINTER);
    struct jet_map seen = {0};
    struct jet_values needless = {0};
    c->access_count = 0;
    JET_EACH_VALUE (mark, marks) {
        size_t first = c->access_count;
        follow(c, mark, (unsigned)jet_constant_operand(mark, 1), &seen);
        bool is_needed = false;
        for (size_t i = first; i < c->access_count; i++)
            is_needed |= !is_surely_inside(c, &c->accesses[i]);
        if (!is_needed)
            jet_values_add(c->ir, &needless, mark);
    }
    for (size_t i = 0; i < needless.count; i++)
        jet_replace(needless.items[i], LLVMGetOperand(needless.items[i], 0));
    return needless.count > 0;
}

void jet_find_accesses(struct jet_checker *c)
{
    LLVMValueRef body = c->kernel->body;
    for (;;) {
        /* Promoting a variable can make more addresses constant. */
        for (LLVMValueRef global = LLVMGetFirstGlobal(c->ir->module); global;
             global = LLVMGetNextGlobal(global))
            jet_llvm_expand_constant_users(global);
        jet_canonicalize_flow(c->ir, body);
        jet_normalize_addresses(c->ir, body);
        if (!list_accesses(c))
            break;
        jet_run_passes(c->ir, body, "sroa,early-cse,simplifycfg");
    }
    struct jet_values marks = jet_find_calls(c, JET_MARK_POINTER);
    JET_EACH_VALUE (mark, marks)
        jet_replace(mark, LLVMGetOperand(mark, 0));
}
