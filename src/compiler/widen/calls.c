/* Calls to kept functions. Each part calls a wide version of the callee, which runs under the part's mask. */
#include "compiler/ir/kept.h"
#include "compiler/widen/widener.h"
#include "support/arith.h"

#include <llvm-c/DebugInfo.h>

enum {
    /* Each version after these also serves the calls of all before it. */
    MAX_VERSIONS = 2,
};

struct version {
    struct jet_seed *seeds;
    LLVMValueRef function;
    const struct version *older;
    unsigned number;
};

static struct jet_seed seed_of(const struct jet_widener *w, LLVMValueRef argument)
{
    struct jet_shape shape = jet_shape_of(w->shapes, argument);
    if (shape.trust != JET_EXACT)
        return (struct jet_seed){.varying = true};
    return (struct jet_seed){
        .stride = shape.stride, .trailing_zeros = shape.trailing_zeros, .may_wrap = !shape.never_wraps};
}

static bool covers(struct jet_seed general, struct jet_seed seed)
{
    return general.varying ||
           (!seed.varying && general.stride == seed.stride && general.trailing_zeros <= seed.trailing_zeros &&
            general.may_wrap >= seed.may_wrap);
}

static bool serves(const struct jet_widener *w, const struct version *version, LLVMValueRef call)
{
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++)
        if (!covers(version->seeds[i], seed_of(w, LLVMGetOperand(call, i))))
            return false;
    return true;
}

static struct jet_seed *choose_seeds(const struct jet_widener *w, const struct version *newest,
                                     LLVMValueRef call)
{
    struct jet_seed *seeds = JET_NEW(w->ir, struct jet_seed, LLVMGetNumArgOperands(call));
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++) {
        seeds[i] = seed_of(w, LLVMGetOperand(call, i));
        for (const struct version *each = newest; each && newest->number >= MAX_VERSIONS; each = each->older)
            if (!covers(seeds[i], each->seeds[i]))
                seeds[i] = (struct jet_seed){.varying = true};
    }
    return seeds;
}

static const struct version *find_version(struct jet_widener *w, LLVMValueRef call)
{
    const struct jet_bundle *own = &w->shapes->bundle;
    LLVMValueRef callee = jet_callee(call);
    const struct version *newest = jet_map_get(own->wide_versions, callee);
    for (const struct version *each = newest; each; each = each->older)
        if (serves(w, each, call))
            return each;

    struct version *version = JET_NEW(w->ir, struct version, 1);
    *version = (struct version){
        .seeds = choose_seeds(w, newest, call), .older = newest, .number = newest ? newest->number + 1 : 1};
    struct jet_bundle bundle = {.lanes = own->lanes,
                                .columns = 1,
                                .rows = 1,
                                .avoids_gathers = own->avoids_gathers,
                                .partial = true,
                                .is_callee = true,
                                .wide_versions = own->wide_versions,
                                .seeds = version->seeds};
    LLVMBasicBlockRef place = LLVMGetInsertBlock(w->builder);
    struct jet_shapes shapes;
    jet_prepare_for_analysis(w->ir, callee);
    jet_analyze_shapes(w->ir, &shapes, callee, &bundle);
    version->function = jet_widen(&shapes, NULL);
    LLVMPositionBuilderAtEnd(w->builder, place);
    LLVMSetCurrentDebugLocation2(w->builder, LLVMInstructionGetDebugLoc(call));
    jet_map_put(w->ir, own->wide_versions, callee, version);
    return version;
}

static LLVMValueRef call_for_part(struct jet_widener *w, const struct version *version, LLVMValueRef call,
                                  unsigned part)
{
    LLVMValueRef *arguments = JET_NEW(w->ir, LLVMValueRef, LLVMCountParams(version->function));
    unsigned count = 0;
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++) {
        LLVMValueRef argument = LLVMGetOperand(call, i);
        if (!version->seeds[i].varying)
            arguments[count++] = jet_scalar(w, argument, part);
        for (unsigned k = 0; version->seeds[i].varying && k < jet_component_count(LLVMTypeOf(argument)); k++)
            arguments[count++] = jet_vector(w, argument, part, k);
    }
    arguments[count] = w->mask ? w->mask[part] : LLVMConstAllOnes(w->mask_type);
    return jet_build_call(w->ir, version->function, arguments);
}

/* The block has a lane on, but this part may have none, which the callee relies on. */
static LLVMValueRef call_if_any_on(struct jet_widener *w, const struct version *version, LLVMValueRef call,
                                   unsigned part)
{
    LLVMBasicBlockRef from[2] = {LLVMGetInsertBlock(w->builder), jet_new_block(w->ir, "")};
    LLVMBasicBlockRef done = jet_new_block(w->ir, "");
    LLVMBuildCondBr(w->builder, jet_any_lane(w, &w->mask[part], 1), from[1], done);
    LLVMPositionBuilderAtEnd(w->builder, from[1]);
    LLVMValueRef result = call_for_part(w, version, call, part);
    LLVMBuildBr(w->builder, done);
    LLVMPositionBuilderAtEnd(w->builder, done);
    if (jet_is_kind(result, LLVMVoidTypeKind))
        return result;
    LLVMValueRef merged = LLVMBuildPhi(w->builder, LLVMTypeOf(result), "");
    LLVMAddIncoming(merged, (LLVMValueRef[]){LLVMConstNull(LLVMTypeOf(result)), result}, from, 2);
    return merged;
}

void jet_widen_kept_call(struct jet_widener *w, LLVMValueRef call)
{
    const struct version *version = find_version(w, call);
    struct jet_wide *wide = jet_wide_create(w, call);
    for (unsigned part = 0; part < w->parts; part++) {
        LLVMValueRef result =
            (w->mask && w->parts > 1 ? call_if_any_on : call_for_part)(w, version, call, part);
        for (unsigned k = 0; k < wide->components; k++)
            wide->vectors[part * wide->components + k] = LLVMBuildExtractValue(w->builder, result, k, "");
    }
}

static void add_component_types(const struct jet_shapes *shapes, LLVMTypeRef type, struct jet_bytes *types)
{
    LLVMTypeRef vector =
        jet_component_count(type) ? LLVMVectorType(jet_element_type(type), shapes->bundle.lanes) : NULL;
    for (unsigned k = 0; k < jet_component_count(type); k++)
        jet_bytes_append(types, &vector, sizeof(LLVMTypeRef));
}

LLVMValueRef jet_begin_wide_version(const struct jet_shapes *shapes)
{
    struct jet_ir *ir = shapes->ir;
    struct jet_bytes parameters = {0};
    for (unsigned i = 0; i < LLVMCountParams(shapes->function); i++) {
        LLVMTypeRef type = LLVMTypeOf(LLVMGetParam(shapes->function, i));
        if (shapes->bundle.seeds[i].varying)
            add_component_types(shapes, type, &parameters);
        else
            jet_bytes_append(&parameters, &type, sizeof(LLVMTypeRef));
    }
    add_component_types(shapes, ir->i1, &parameters);
    struct jet_bytes results = {0};
    add_component_types(shapes, LLVMGetReturnType(LLVMGlobalGetValueType(shapes->function)), &results);

    LLVMTypeRef result = results.size
                             ? LLVMStructTypeInContext(ir->context, (LLVMTypeRef *)results.data,
                                                       (unsigned)(results.size / sizeof(LLVMTypeRef)), false)
                             : ir->nothing;
    LLVMValueRef function =
        LLVMAddFunction(ir->module, "kept.wide",
                        LLVMFunctionType(result, (LLVMTypeRef *)parameters.data,
                                         (unsigned)(parameters.size / sizeof(LLVMTypeRef)), false));
    jet_bytes_free(&parameters);
    jet_bytes_free(&results);
    LLVMSetLinkage(function, LLVMInternalLinkage);
    static const char *const attributes[] = {JET_ATTRIBUTE_KEPT, "nounwind", "no-builtins"};
    for (size_t i = 0; i < JET_COUNT(attributes); i++)
        jet_add_attribute(ir, function, LLVMAttributeFunctionIndex, attributes[i]);
    LLVMPositionBuilderAtEnd(ir->builder, LLVMAppendBasicBlockInContext(ir->context, function, "entry"));
    return function;
}
