/*
 * A pointer that comes from a struct or a number, as those of C++ lambdas do, might point anywhere. But it is
 * no local or private pointer unless the kernel has put one there.
 *
 * Such a generic pointer then becomes a global one. And LLVM is told which accesses cannot reach local
 * memory, so that a sum there can stay in a register.
 *
 * Needs: a flat body. The second also needs to know whether pointers escape.
 */
#include "compiler/ir/build.h"
#include "compiler/prepare/prepare.h"

#include <string.h>

static bool derives_pointer(LLVMValueRef user)
{
    return LLVMIsAGetElementPtrInst(user) || LLVMIsAAddrSpaceCastInst(user) || LLVMIsAPHINode(user) ||
           LLVMIsASelectInst(user) || LLVMIsAFreezeInst(user);
}

static bool keeps_to_itself(LLVMValueRef user, LLVMValueRef pointer)
{
    if (!jet_accessed_pointer(user))
        return LLVMIsAICmpInst(user) || LLVMIsAMemIntrinsic(user) || jet_llvm_is_hint(user);
    for (int i = 0; i < LLVMGetNumOperands(user); i++)
        if (i != (LLVMIsAStoreInst(user) ? 1 : 0) && LLVMGetOperand(user, (unsigned)i) == pointer)
            return false;
    return true;
}

static bool points_into(LLVMValueRef value, unsigned space)
{
    return jet_is_kind(value, LLVMPointerTypeKind) && jet_space_of(value) == space;
}

/* Finds every value that may point into the local or the private space. False if one gets out of sight. */
static bool follow_pointers(struct jet_kernel *kernel, unsigned space, struct jet_map *found)
{
    struct jet_ir *ir = kernel->ir;
    struct jet_values pending = {0};
    for (unsigned i = JET_FIRST_ARGUMENT; i < LLVMCountParams(kernel->body); i++)
        if (points_into(LLVMGetParam(kernel->body, i), space))
            jet_values_add(ir, &pending, LLVMGetParam(kernel->body, i));
    JET_EACH_BLOCK (block, kernel->body)
        JET_EACH_INSTRUCTION (instruction, block)
            if (points_into(instruction, space) && !derives_pointer(instruction))
                jet_values_add(ir, &pending, instruction);
    while (pending.count > 0) {
        LLVMValueRef pointer = pending.items[--pending.count];
        if (jet_map_get(found, pointer))
            continue;
        jet_map_put(ir, found, pointer, pointer);
        for (LLVMUseRef use = LLVMGetFirstUse(pointer); use; use = LLVMGetNextUse(use)) {
            if (derives_pointer(LLVMGetUser(use)))
                jet_values_add(ir, &pending, LLVMGetUser(use));
            else if (!keeps_to_itself(LLVMGetUser(use), pointer))
                return false;
        }
    }
    return true;
}

static void assume_global(struct jet_ir *ir, LLVMValueRef pointer)
{
    LLVMValueRef placeholder = LLVMGetPoison(LLVMTypeOf(pointer));
    jet_position_after(ir, pointer);
    LLVMValueRef global = LLVMBuildAddrSpaceCast(
        ir->builder, pointer, LLVMPointerTypeInContext(ir->context, JET_PORTABLE_GLOBAL), "");
    LLVMValueRef generic = LLVMBuildAddrSpaceCast(ir->builder, global, LLVMTypeOf(pointer), "");
    LLVMSetOperand(global, 0, placeholder);
    LLVMReplaceAllUsesWith(pointer, generic);
    LLVMSetOperand(global, 0, pointer);
}

void jet_find_global_pointers(struct jet_kernel *kernel)
{
    struct jet_values hidden = {0};
    JET_EACH_BLOCK (block, kernel->body)
        JET_EACH_INSTRUCTION (instruction, block)
            if ((LLVMIsALoadInst(instruction) || LLVMIsAIntToPtrInst(instruction)) &&
                points_into(instruction, JET_PORTABLE_GENERIC))
                jet_values_add(kernel->ir, &hidden, instruction);
    struct jet_map seen = {0};
    if (hidden.count == 0 || !follow_pointers(kernel, JET_PORTABLE_LOCAL, &seen) ||
        !follow_pointers(kernel, JET_PORTABLE_PRIVATE, &seen))
        return;
    JET_EACH_VALUE (pointer, hidden)
        assume_global(kernel->ir, pointer);
    jet_llvm_infer_address_spaces(kernel->body, JET_PORTABLE_GENERIC);
}

static LLVMValueRef make_scope_list(const struct jet_ir *ir)
{
    LLVMMetadataRef domain_name = LLVMMDStringInContext2(ir->context, "spaces", strlen("spaces"));
    LLVMMetadataRef members[] = {LLVMMDStringInContext2(ir->context, "local", strlen("local")),
                                 LLVMMDNodeInContext2(ir->context, &domain_name, 1)};
    LLVMMetadataRef scope = LLVMMDNodeInContext2(ir->context, members, 2);
    return LLVMMetadataAsValue(ir->context, LLVMMDNodeInContext2(ir->context, &scope, 1));
}

void jet_separate_local_memory(struct jet_kernel *kernel)
{
    struct jet_ir *ir = kernel->ir;
    struct jet_map local_pointers = {0};
    if (!kernel->found.pointers_escape || !follow_pointers(kernel, JET_PORTABLE_LOCAL, &local_pointers) ||
        local_pointers.count == 0)
        return;
    LLVMValueRef scopes = make_scope_list(ir);
    unsigned inside = LLVMGetMDKindIDInContext(ir->context, "alias.scope", strlen("alias.scope"));
    unsigned outside = LLVMGetMDKindIDInContext(ir->context, "noalias", strlen("noalias"));
    struct jet_values instructions = jet_instructions(ir, kernel->body);
    JET_EACH_VALUE (access, instructions) {
        if (!jet_is_plain_access(access))
            continue;
        if (jet_space_of(jet_accessed_pointer(access)) == JET_PORTABLE_LOCAL)
            LLVMSetMetadata(access, inside, scopes);
        else if (!jet_map_get(&local_pointers, jet_accessed_pointer(access)))
            LLVMSetMetadata(access, outside, scopes);
    }
}
