/* With its captures as arguments, a block gets the launch facts and the checks of any other kernel. */
#include "compiler/frontend/block_kernel.h"

#include "compiler/frontend/frontend.h"
#include "compiler/ir/ir.h"
#include "support/arith.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* Clang starts a literal with its size, its alignment and its function. */
    HEADER_FIELDS = 3,
};

struct parameter {
    LLVMTypeRef type;
    LLVMTypeRef copied;  /* for one that is passed in memory */
    LLVMTypeRef held_as; /* for a pointer: its type in the literal */
    unsigned space;
    const char *base_type, *qualifier;
    uint64_t offset, size; /* of its capture, in the literal */
};

static const struct {
    const char *opaque_type, *base_type, *qualifier;
} handles[] = {
    /* The kind of image matters only to clSetKernelArg. */
    {"spirv.Image", "image2d_t", ""},
    {"spirv.Sampler", "sampler_t", ""},
    {"spirv.Pipe", "", "pipe"},
    {"spirv.Queue", "queue_t", ""},
};

static struct parameter parameter_for(LLVMTypeRef type)
{
    LLVMContextRef context = LLVMGetTypeContext(type);
    struct parameter parameter = {.type = type, .base_type = "", .qualifier = ""};
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    for (size_t i = 0; kind == LLVMTargetExtTypeKind && i < JET_COUNT(handles); i++)
        if (strcmp(LLVMGetTargetExtTypeName(type), handles[i].opaque_type) == 0)
            return (struct parameter){type, .base_type = handles[i].base_type,
                                      .qualifier = handles[i].qualifier};

    unsigned space = kind == LLVMPointerTypeKind ? LLVMGetPointerAddressSpace(type) : JET_PORTABLE_PRIVATE;
    if (space != JET_PORTABLE_PRIVATE && space != JET_PORTABLE_LOCAL) {
        /* A generic pointer into any other memory is of no use to a child. */
        parameter.space = space == JET_PORTABLE_CONSTANT ? space : JET_PORTABLE_GLOBAL;
        parameter.type = LLVMPointerTypeInContext(context, parameter.space);
    } else if (kind == LLVMPointerTypeKind || kind == LLVMTargetExtTypeKind) {
        parameter.type = LLVMInt64TypeInContext(context);
    } else if (kind == LLVMStructTypeKind || kind == LLVMArrayTypeKind) {
        parameter.copied = type;
        parameter.type = LLVMPointerTypeInContext(context, JET_PORTABLE_PRIVATE);
    }
    return parameter;
}

/* The list has room for `spare` more, and is to be freed. */
static struct parameter *list_captures(LLVMModuleRef module, const struct jet_block_literal *literal,
                                       unsigned spare, unsigned *count)
{
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(module);
    bool is_struct = LLVMGetTypeKind(literal->type) == LLVMStructTypeKind;
    unsigned fields = is_struct ? LLVMCountStructElementTypes(literal->type) : 1;
    struct parameter *list = calloc(fields + spare + 1, sizeof *list);
    if (!list)
        abort();
    *count = 0;
    for (unsigned i = literal->is_from_clang ? HEADER_FIELDS : 0; i < fields; i++) {
        LLVMTypeRef type = is_struct ? LLVMStructGetTypeAtIndex(literal->type, i) : literal->type;
        /* A block cannot capture an array, so this is padding. */
        if (literal->is_from_clang && LLVMGetTypeKind(type) == LLVMArrayTypeKind)
            continue;
        struct parameter *capture = &list[(*count)++];
        *capture = parameter_for(type);
        capture->offset = is_struct ? LLVMOffsetOfElement(layout, literal->type, i) : 0;
        capture->size = LLVMABISizeOfType(layout, type);
        if (LLVMGetTypeKind(type) == LLVMPointerTypeKind && capture->space != JET_PORTABLE_PRIVATE)
            capture->held_as = type;
    }
    return list;
}

static LLVMValueRef number(LLVMValueRef near, uint64_t value)
{
    return LLVMConstInt(LLVMInt64TypeInContext(LLVMGetValueContext(near)), value, false);
}

static LLVMValueRef build_place(LLVMBuilderRef builder, LLVMValueRef start, uint64_t offset)
{
    return LLVMBuildInBoundsGEP2(builder, LLVMInt8TypeInContext(LLVMGetValueContext(start)), start,
                                 (LLVMValueRef[]){number(start, offset)}, 1, "");
}

static void set_list(LLVMValueRef kernel, const char *name, LLVMMetadataRef *items)
{
    LLVMContextRef context = LLVMGetValueContext(kernel);
    LLVMGlobalSetMetadata(kernel, LLVMGetMDKindIDInContext(context, name, strlen(name)),
                          LLVMMDNodeInContext2(context, items, LLVMCountParams(kernel)));
}

static void describe_parameters(LLVMValueRef kernel, const struct parameter *list, unsigned count)
{
    LLVMContextRef context = LLVMGetValueContext(kernel);
    unsigned byval = LLVMGetEnumAttributeKindForName("byval", strlen("byval"));
    LLVMMetadataRef spaces[count + 1], base_types[count + 1], qualifiers[count + 1];
    for (unsigned i = 0; i < count; i++) {
        spaces[i] = LLVMValueAsMetadata(number(kernel, list[i].space));
        base_types[i] = LLVMMDStringInContext2(context, list[i].base_type, strlen(list[i].base_type));
        qualifiers[i] = LLVMMDStringInContext2(context, list[i].qualifier, strlen(list[i].qualifier));
        if (list[i].copied)
            LLVMAddAttributeAtIndex(kernel, i + 1, LLVMCreateTypeAttribute(context, byval, list[i].copied));
    }
    set_list(kernel, "kernel_arg_addr_space", spaces);
    set_list(kernel, "kernel_arg_base_type", base_types);
    set_list(kernel, "kernel_arg_type_qual", qualifiers);
}

static void take_place_of(LLVMValueRef invoked, LLVMValueRef kernel)
{
    struct jet_bytes name = {0};
    jet_bytes_printf(&name, "%s", *jet_symbol_name(invoked) ? jet_symbol_name(invoked) : "block");
    LLVMSetValueName2(invoked, "", 0);
    LLVMSetValueName2(kernel, name.data, name.size);
    jet_bytes_free(&name);
    const char *uniform = jet_attribute_text(invoked, "uniform-work-group-size");
    if (uniform && strcmp(uniform, "false") != 0)
        jet_frontend_add_attribute(kernel, "uniform-work-group-size");
    jet_frontend_make_plain_function(invoked);
    LLVMSetLinkage(invoked, LLVMInternalLinkage);

    LLVMSetFunctionCallConv(kernel, LLVMSPIRKERNELCallConv);
    /* Until the program is whole, as two of its parts may have blocks of one name. */
    LLVMSetLinkage(kernel, LLVMInternalLinkage);
    jet_frontend_add_attribute(kernel, JET_ATTRIBUTE_BLOCK);
}

static void build_body(LLVMValueRef kernel, LLVMValueRef invoked, const struct jet_block_literal *literal,
                       const struct parameter *captures, unsigned capture_count)
{
    LLVMContextRef context = LLVMGetValueContext(kernel);
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(context);
    LLVMPositionBuilderAtEnd(builder, LLVMAppendBasicBlockInContext(context, kernel, ""));
    LLVMValueRef copy = LLVMBuildAlloca(builder, literal->type, "");
    LLVMSetAlignment(copy, jet_max(literal->alignment, LLVMGetAlignment(copy)));
    for (unsigned i = 0; i < capture_count; i++) {
        LLVMValueRef place = build_place(builder, copy, captures[i].offset), value = LLVMGetParam(kernel, i);
        if (captures[i].held_as)
            value = LLVMBuildPointerCast(builder, value, captures[i].held_as, "");
        if (captures[i].copied)
            LLVMBuildMemCpy(builder, place, 1, value, 1, number(kernel, captures[i].size));
        else
            LLVMSetAlignment(LLVMBuildStore(builder, value, place), 1);
    }
    unsigned count = LLVMCountParams(invoked);
    LLVMValueRef arguments[count];
    arguments[0] = LLVMBuildPointerCast(builder, copy, LLVMTypeOf(LLVMGetParam(invoked, 0)), "");
    for (unsigned i = 1; i < count; i++)
        arguments[i] = LLVMGetParam(kernel, capture_count + i - 1);
    LLVMSetInstructionCallConv(
        LLVMBuildCall2(builder, LLVMGlobalGetValueType(invoked), invoked, arguments, count, ""),
        LLVMSPIRFUNCCallConv);
    LLVMBuildRetVoid(builder);
    LLVMDisposeBuilder(builder);
}

LLVMValueRef jet_add_block_kernel(LLVMValueRef invoked, const struct jet_block_literal *literal)
{
    LLVMModuleRef module = LLVMGetGlobalParent(invoked);
    unsigned capture_count;
    struct parameter *list = list_captures(module, literal, LLVMCountParams(invoked), &capture_count);
    unsigned count = capture_count;
    for (unsigned i = 1; i < LLVMCountParams(invoked); i++)
        list[count++] = (struct parameter){LLVMTypeOf(LLVMGetParam(invoked, i)), .space = JET_PORTABLE_LOCAL,
                                           .base_type = "", .qualifier = ""};
    LLVMTypeRef types[count + 1];
    for (unsigned i = 0; i < count; i++)
        types[i] = list[i].type;
    LLVMValueRef kernel = LLVMAddFunction(
        module, "",
        LLVMFunctionType(LLVMVoidTypeInContext(LLVMGetModuleContext(module)), types, count, false));
    take_place_of(invoked, kernel);
    describe_parameters(kernel, list, count);
    build_body(kernel, invoked, literal, list, capture_count);
    free(list);
    return kernel;
}

LLVMValueRef jet_build_entry_variable(LLVMBuilderRef builder, LLVMTypeRef type)
{
    LLVMBuilderRef at_entry = LLVMCreateBuilderInContext(LLVMGetTypeContext(type));
    LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(LLVMGetBasicBlockParent(LLVMGetInsertBlock(builder)));
    LLVMPositionBuilderBefore(at_entry, LLVMGetFirstInstruction(entry));
    LLVMValueRef variable = LLVMBuildAlloca(at_entry, type, "");
    LLVMDisposeBuilder(at_entry);
    return variable;
}

LLVMValueRef jet_build_block_arguments(LLVMBuilderRef builder, LLVMValueRef kernel,
                                       const struct jet_block_literal *literal, LLVMValueRef captures,
                                       LLVMValueRef local_sizes)
{
    unsigned count;
    struct parameter *list = list_captures(LLVMGetGlobalParent(kernel), literal, 0, &count);
    uint64_t words = LLVMCountParams(kernel) - count;
    for (unsigned i = 0; i < count; i++)
        words += jet_divide_up(list[i].size, sizeof(uint64_t));
    LLVMValueRef block =
        jet_build_entry_variable(builder, LLVMArrayType2(LLVMTypeOf(number(kernel, 0)), jet_max(words, 1)));

    uint64_t offset = 0;
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef place = build_place(builder, block, offset);
        LLVMBuildMemCpy(builder, place, 1, build_place(builder, captures, list[i].offset), 1,
                        number(kernel, list[i].size));
        offset += jet_round_up(list[i].size, sizeof(uint64_t));
    }
    if (local_sizes)
        LLVMBuildMemCpy(builder, build_place(builder, block, offset), 1, local_sizes, 1,
                        number(kernel, words * sizeof(uint64_t) - offset));
    free(list);
    return block;
}
