/*
 * Decide where each of the program's constants lives.
 *
 * A kernel that only reads one keeps a copy, with a margin of zeros: LLVM would make poison of a stray read
 * beside it. One that lets the address be seen imports the program's single object, and still knows its
 * contents.
 *
 * Needs: a flat body, and the names that jet_isolate_kernel gave the constants.
 */
#include "compiler/analysis/objects.h"
#include "support/arith.h"

#include "compiler/ir/kept.h"
#include "compiler/prepare/prepare.h"
#include <string.h>

/* `derived` has the pointers that have been followed already. */
static bool is_address_seen(struct jet_ir *ir, LLVMValueRef pointer, struct jet_map *derived)
{
    jet_map_put(ir, derived, pointer, pointer);
    for (LLVMUseRef use = LLVMGetFirstUse(pointer); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        LLVMOpcode opcode = LLVMIsAConstantExpr(user) ? LLVMGetConstOpcode(user) : jet_opcode(user);
        if (opcode == LLVMGetElementPtr || opcode == LLVMAddrSpaceCast || opcode == LLVMPHI ||
            opcode == LLVMSelect) {
            if (!jet_map_get(derived, user) && is_address_seen(ir, user, derived))
                return true;
        } else if (opcode == LLVMICmp) {
            LLVMValueRef object = jet_find_object(LLVMGetOperand(user, 0));
            if (!object || object != jet_find_object(LLVMGetOperand(user, 1)))
                return true;
        } else if (jet_is_kept(jet_callee(user))) {
            for (unsigned i = 0; i < LLVMGetNumArgOperands(user); i++) {
                LLVMValueRef parameter = LLVMGetParam(jet_callee(user), i);
                if (LLVMGetOperand(user, i) == pointer && !jet_map_get(derived, parameter) &&
                    is_address_seen(ir, parameter, derived))
                    return true;
            }
        } else if (opcode != LLVMLoad && opcode != LLVMCall) {
            return true;
        }
    }
    return false;
}

static void add_margins(struct jet_ir *ir, LLVMValueRef table)
{
    size_t size = jet_max(JET_SCRATCH_PADDING, LLVMGetAlignment(table));
    LLVMValueRef margin = LLVMConstNull(LLVMArrayType2(ir->i8, size));
    LLVMValueRef contents = LLVMConstStructInContext(
        ir->context, (LLVMValueRef[]){margin, LLVMGetInitializer(table), margin}, 3, true);
    LLVMValueRef padded =
        LLVMAddGlobalInAddressSpace(ir->module, LLVMTypeOf(contents), "", jet_space_of(table));
    LLVMSetInitializer(padded, contents);
    LLVMSetGlobalConstant(padded, true);
    LLVMGlobalSetMetadata(padded, jet_margins_kind(ir), LLVMMDNodeInContext2(ir->context, NULL, 0));
    LLVMSetLinkage(padded, LLVMInternalLinkage);
    LLVMSetAlignment(padded, LLVMGetAlignment(table));
    LLVMReplaceAllUsesWith(table,
                           LLVMConstGEP2(ir->i8, padded, (LLVMValueRef[]){jet_i64(ir, (int64_t)size)}, 1));
    LLVMDeleteGlobal(table);
}

static bool has_program_name(LLVMValueRef global)
{
    return strncmp(jet_symbol_name(global), JET_VARIABLE_PREFIX, strlen(JET_VARIABLE_PREFIX)) == 0;
}

/* LLVM reads a private array that is never changed from its initial value. */
static bool is_initial_value(LLVMValueRef global)
{
    for (LLVMUseRef use = LLVMGetFirstUse(global); use; use = LLVMGetNextUse(use))
        if (LLVMIsAMemCpyInst(LLVMGetUser(use)))
            return LLVMIsGlobalConstant(global);
    return false;
}

void jet_place_constants(struct jet_kernel *kernel)
{
    struct jet_ir *ir = kernel->ir;
    struct jet_values tables = {0};
    for (LLVMValueRef global = LLVMGetFirstGlobal(ir->module); global; global = LLVMGetNextGlobal(global))
        if (!LLVMIsDeclaration(global) && (has_program_name(global) || is_initial_value(global)))
            jet_values_add(ir, &tables, global);

    JET_EACH_VALUE (table, tables) {
        if (has_program_name(table) && is_address_seen(ir, table, &(struct jet_map){0})) {
            LLVMSetLinkage(table, LLVMAvailableExternallyLinkage);
            LLVMGlobalClearMetadata(table);
            continue;
        }
        LLVMSetValueName2(table, "", 0);
        /* Checks and debuggers have been told where it starts and ends. */
        if (!kernel->asked.checked && !kernel->debug.scope)
            add_margins(ir, table);
    }
}
