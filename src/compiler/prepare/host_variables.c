/*
 * List the variables that the host can name: first those that SPIR-V gave a name for it, and then those that
 * are exported.
 *
 * Needs: the whole program, with its names.
 */
#include "abi/host_variable.h"
#include "compiler/ir/build.h"
#include "support/arith.h"

#include "compiler/prepare/prepare.h"
#include <string.h>

static LLVMValueRef add_constant(struct jet_ir *ir, LLVMValueRef contents)
{
    LLVMValueRef constant = LLVMAddGlobal(ir->module, LLVMTypeOf(contents), "");
    LLVMSetInitializer(constant, contents);
    LLVMSetGlobalConstant(constant, true);
    return constant;
}

static LLVMValueRef describe(struct jet_ir *ir, LLVMValueRef variable, const char *name, size_t length,
                             LLVMValueRef access)
{
    LLVMValueRef members[] = {
        add_constant(ir, LLVMConstStringInContext2(ir->context, name, length, false)), variable,
        jet_i64(ir, (int64_t)jet_size_of(ir, LLVMGlobalGetValueType(variable))), access};
    return LLVMConstStructInContext(ir->context, members, JET_COUNT(members), false);
}

LLVMValueRef jet_list_host_variables(struct jet_ir *ir)
{
    struct jet_values variables = {0};
    for (LLVMValueRef each = LLVMGetFirstGlobal(ir->module); each; each = LLVMGetNextGlobal(each))
        if (jet_space_of(each) == JET_PORTABLE_GLOBAL && !LLVMIsDeclaration(each))
            jet_values_add(ir, &variables, each);

    struct jet_values entries = {0};
    unsigned kind = LLVMGetMDKindIDInContext(ir->context, JET_NOTE_HOST_ACCESS, strlen(JET_NOTE_HOST_ACCESS));
    JET_EACH_VALUE (variable, variables) {
        LLVMValueRef note = jet_global_metadata(variable, kind);
        unsigned length;
        const char *name = note ? LLVMGetMDString(LLVMGetOperand(note, 0), &length) : NULL;
        if (name)
            jet_values_add(ir, &entries, describe(ir, variable, name, length, LLVMGetOperand(note, 1)));
    }
    JET_EACH_VALUE (variable, variables) {
        if (LLVMGetLinkage(variable) != LLVMExternalLinkage && LLVMGetLinkage(variable) != LLVMWeakODRLinkage)
            continue;
        LLVMValueRef note = jet_global_metadata(variable, kind);
        LLVMValueRef usual =
            jet_i64(ir, LLVMIsGlobalConstant(variable) ? JET_HOST_READS : JET_HOST_READS_AND_WRITES);
        const char *name = jet_symbol_name(variable);
        jet_values_add(ir, &entries,
                       describe(ir, variable, name, strlen(name), note ? LLVMGetOperand(note, 1) : usual));
    }

    LLVMTypeRef members[] = {ir->pointer, LLVMPointerTypeInContext(ir->context, JET_PORTABLE_GLOBAL), ir->i64,
                             ir->i64};
    LLVMTypeRef type = LLVMStructTypeInContext(ir->context, members, JET_COUNT(members), false);
    jet_values_add(ir, &entries, LLVMConstNull(type));
    return add_constant(ir, LLVMConstArray2(type, entries.items, entries.count));
}
