/* The small pieces of IR that every kind of check is made of. */
#include "compiler/check/checker.h"

#include "compiler/analysis/objects.h"
#include "compiler/prepare/prepare.h"
#include <stddef.h>
#include <string.h>

LLVMValueRef jet_build_named_call(struct jet_ir *ir, const char *name, LLVMTypeRef result,
                                  LLVMValueRef *arguments, unsigned count)
{
    LLVMValueRef function = LLVMGetNamedFunction(ir->module, name);
    if (!function) {
        LLVMTypeRef types[count + 1];
        for (unsigned i = 0; i < count; i++)
            types[i] = LLVMTypeOf(arguments[i]);
        function = LLVMAddFunction(ir->module, name, LLVMFunctionType(result, types, count, false));
        jet_add_attribute(ir, function, LLVMAttributeFunctionIndex, "nounwind");
    }
    return jet_build_call(ir, function, arguments);
}

LLVMValueRef jet_build_report(const struct jet_checker *c, const char *name, LLVMTypeRef result,
                              const LLVMValueRef *arguments, unsigned count)
{
    /* LLVM's encoding of memory(inaccessiblemem: readwrite), which leaves the kernel's values in registers.
     */
    enum {
        TOUCHES_OWN_MEMORY = 3 << 2
    };
    struct jet_ir *ir = c->ir;
    LLVMValueRef all[count + 3];
    memcpy((void *)all, (const void *)arguments, count * sizeof *all);
    for (unsigned d = 0; d < 3; d++)
        all[count + d] = jet_build_parameter(c->kernel, JET_GLOBAL_ID, d);
    LLVMValueRef call = jet_build_named_call(ir, name, result, all, count + 3);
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

void jet_skip_unless(struct jet_ir *ir, LLVMValueRef condition, LLVMBasicBlockRef after)
{
    LLVMBasicBlockRef next = jet_new_block(ir, "");
    LLVMBuildCondBr(ir->builder, condition, next, after);
    LLVMPositionBuilderAtEnd(ir->builder, next);
}

void jet_skip_unless_rare(struct jet_ir *ir, LLVMValueRef condition, LLVMBasicBlockRef after)
{
    LLVMBasicBlockRef next = jet_new_block(ir, "rare");
    jet_build_rare_branch(ir, LLVMBuildNot(ir->builder, condition, ""), after, next);
    LLVMPositionBuilderAtEnd(ir->builder, next);
}

void jet_go_on_in(struct jet_ir *ir, LLVMBasicBlockRef block)
{
    LLVMBuildBr(ir->builder, block);
    LLVMPositionBuilderAtEnd(ir->builder, block);
}

LLVMValueRef jet_build_any(struct jet_ir *ir, LLVMValueRef conditions)
{
    if (!jet_is_kind(conditions, LLVMVectorTypeKind))
        return conditions;
    LLVMValueRef any = jet_constant(ir->i1, 0);
    for (unsigned k = 0; k < jet_element_count(LLVMTypeOf(conditions)); k++)
        any = LLVMBuildOr(ir->builder, LLVMBuildExtractElement(ir->builder, conditions, jet_i32(ir, k), ""),
                          any, "");
    return any;
}

int jet_argument_of(const struct jet_checker *c, const struct jet_checked_access *access)
{
    const struct jet_kernel_info *info = c->kernel->asked.info;
    if (!access->only_object || !LLVMIsAArgument(access->only_object))
        return -1;
    unsigned index = jet_parameter_index(access->only_object) - JET_FIRST_ARGUMENT;
    return index < info->arg_count && info->args[index].kind == JET_ARG_POINTER ? (int)index : -1;
}

LLVMValueRef jet_build_shadow_start(const struct jet_checker *c, int argument, size_t field)
{
    struct jet_ir *ir = c->ir;
    LLVMValueRef body = c->kernel->body;
    jet_add_attribute(ir, body, JET_LAUNCH + 1, JET_ATTRIBUTE_HOLDS_SMALL);
    size_t offset =
        offsetof(struct jet_checked_launch, extents) + (size_t)argument * sizeof(struct jet_reach) + field;
    LLVMBuilderRef builder = ir->builder;
    ir->builder = LLVMCreateBuilderInContext(ir->context);
    LLVMPositionBuilderBefore(ir->builder, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(body)));
    LLVMValueRef start = jet_build_load(
        ir, ir->pointer, jet_build_step(ir, LLVMGetParam(body, JET_LAUNCH), (int64_t)offset), 8);
    LLVMDisposeBuilder(ir->builder);
    ir->builder = builder;
    return start;
}

unsigned jet_alignment_of(const struct jet_checked_access *access)
{
    if (!LLVMIsAMemIntrinsic(access->instruction))
        return LLVMGetAlignment(access->instruction);
    LLVMAttributeRef given = LLVMGetCallSiteEnumAttribute(access->instruction, access->operand + 1,
                                                          LLVMGetEnumAttributeKindForName("align", 5));
    return given ? (unsigned)LLVMGetEnumAttributeValue(given) : 1;
}

unsigned jet_grain_of(const struct jet_checker *c, const struct jet_checked_access *access)
{
    uint64_t bits = jet_alignment_of(access) | JET_SHADOW_SCALE |
                    ~jet_llvm_known_bits(jet_length_of(c, access), c->ir->layout).zeros;
    return (unsigned)(bits & -bits);
}

void jet_build_filling(const struct jet_checker *c, LLVMValueRef pointer, LLVMValueRef length, bool with_ones)
{
    struct jet_ir *ir = c->ir;
    int64_t size;
    bool is_known = jet_constant_value(length, &size) && size > 0;
    LLVMTypeRef type = NULL;
    if (is_known && (size == 1 || size == 2 || size == 4))
        type = LLVMIntTypeInContext(ir->context, 8 * (unsigned)size);
    else if (is_known && size % 4 == 0 && size <= 64)
        type = LLVMVectorType(ir->i32, (unsigned)size / 4);
    if (type)
        jet_build_store(ir, jet_constant(type, -with_ones), pointer, 1);
    else
        LLVMBuildMemSet(ir->builder, pointer, jet_constant(ir->i8, -with_ones), length, 1);
}
