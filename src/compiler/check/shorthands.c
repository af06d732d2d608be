/* The small pieces of IR that every kind of check is made of. */
#include "compiler/check/checker.h"

#include "compiler/prepare/prepare.h"
#include <string.h>

LLVMValueRef jet_build_named_call(struct jet_ir *ir, const char *name, LLVMTypeRef result,
                                  LLVMValueRef *arguments, unsigned count)
{
    LLVMValueRef function = LLVMGetNamedFunction(ir->module, name);
    if (!function) {
        LLVMTypeRef types[count];
        for (unsigned i = 0; i < count; i++)
            types[i] = LLVMTypeOf(arguments[i]);
        function = LLVMAddFunction(ir->module, name, LLVMFunctionType(result, types, count, false));
        jet_add_attribute(ir, function, LLVMAttributeFunctionIndex, "nounwind");
    }
    return jet_build_call(ir, function, arguments);
}

LLVMValueRef jet_build_report(const struct jet_checker *c, const char *name, LLVMTypeRef result,
                              const LLVMValueRef arguments[5])
{
    /* LLVM's encoding of memory(inaccessiblemem: readwrite), which leaves the kernel's values in registers.
     */
    enum {
        TOUCHES_OWN_MEMORY = 3 << 2
    };
    struct jet_ir *ir = c->ir;
    LLVMValueRef all[8];
    memcpy(all, arguments, 5 * sizeof *all);
    for (unsigned d = 0; d < 3; d++)
        all[5 + d] = jet_build_parameter(c->kernel, JET_GLOBAL_ID, d);
    LLVMValueRef call = jet_build_named_call(ir, name, result, all, 8);
    unsigned memory = LLVMGetEnumAttributeKindForName("memory", strlen("memory"));
    LLVMAddAttributeAtIndex(jet_callee(call), LLVMAttributeFunctionIndex,
                            LLVMCreateEnumAttribute(ir->context, memory, TOUCHES_OWN_MEMORY));
    jet_add_attribute(ir, jet_callee(call), LLVMAttributeFunctionIndex, "cold");
    return call;
}

LLVMValueRef jet_site_of(const struct jet_checker *c, const struct jet_checked_access *access)
{
    return jet_i32(c->ir, (int64_t)access->place * JET_ACTION_COUNT + access->action);
}

LLVMValueRef jet_length_of(const struct jet_checker *c, const struct jet_checked_access *access)
{
    LLVMValueRef instruction = access->instruction;
    if (LLVMIsAMemIntrinsic(instruction))
        return LLVMGetOperand(instruction, 2);
    LLVMTypeRef type = LLVMIsAAtomicCmpXchgInst(instruction) ? LLVMTypeOf(LLVMGetOperand(instruction, 1))
                                                             : jet_accessed_type(instruction);
    return jet_i64(c->ir, (int64_t)LLVMStoreSizeOfType(c->ir->layout, type));
}

LLVMValueRef jet_build_launch_field(const struct jet_checker *c, size_t offset)
{
    LLVMValueRef launch = LLVMGetParam(c->kernel->body, JET_LAUNCH);
    LLVMValueRef load = jet_build_load(c->ir, c->ir->i64, jet_build_step(c->ir, launch, (int64_t)offset), 8);
    LLVMSetMetadata(load, LLVMGetMDKindIDInContext(c->ir->context, "noundef", strlen("noundef")),
                    LLVMMetadataAsValue(c->ir->context, LLVMMDNodeInContext2(c->ir->context, NULL, 0)));
    return load;
}

LLVMValueRef jet_build_linear_local_id(const struct jet_checker *c)
{
    struct jet_kernel *kernel = c->kernel;
    LLVMBuilderRef builder = c->ir->builder;
    if (kernel->found.is_linear)
        return LLVMGetParam(kernel->body, JET_LOCAL_ID);
    LLVMValueRef id = jet_i32(c->ir, 0);
    for (unsigned d = 3; d-- > 0;) {
        LLVMValueRef size =
            LLVMBuildTrunc(builder, jet_build_parameter(kernel, JET_LOCAL_SIZE, d), c->ir->i32, "");
        LLVMValueRef own =
            LLVMBuildTrunc(builder, jet_build_parameter(kernel, JET_LOCAL_ID, d), c->ir->i32, "");
        id = LLVMBuildNSWAdd(builder, LLVMBuildNSWMul(builder, id, size, ""), own, "");
    }
    return id;
}

void jet_build_rare_branch(struct jet_ir *ir, LLVMValueRef is_usual, LLVMBasicBlockRef usual,
                           LLVMBasicBlockRef rare)
{
    LLVMMetadataRef weights[] = {
        LLVMMDStringInContext2(ir->context, "branch_weights", strlen("branch_weights")),
        LLVMValueAsMetadata(jet_i32(ir, 1 << 20)), LLVMValueAsMetadata(jet_i32(ir, 1))};
    LLVMSetMetadata(LLVMBuildCondBr(ir->builder, is_usual, usual, rare),
                    LLVMGetMDKindIDInContext(ir->context, "prof", strlen("prof")),
                    LLVMMetadataAsValue(ir->context, LLVMMDNodeInContext2(ir->context, weights, 3)));
}

struct jet_values jet_find_calls(const struct jet_checker *c, const char *name)
{
    struct jet_values calls = {.items = JET_NEW(c->ir, LLVMValueRef, 0)};
    JET_EACH_BLOCK (block, c->kernel->body)
        JET_EACH_INSTRUCTION (instruction, block)
            if (jet_is_named(jet_callee(instruction), name))
                jet_values_add(c->ir, &calls, instruction);
    return calls;
}

int64_t jet_constant_operand(LLVMValueRef call, unsigned operand)
{
    return LLVMConstIntGetSExtValue(LLVMGetOperand(call, operand));
}
