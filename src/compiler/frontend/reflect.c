/* Reads from portable IR what the runtime must know of each kernel, and writes the program binary. */
#include "abi/sub_group_size.h"
#include "compiler/frontend/block_kernel.h"
#include "compiler/frontend/frontend.h"
#include "compiler/frontend/uses.h"
#include "compiler/ir/portable.h"
#include "formats/bounds.h"
#include "support/arith.h"

#include <llvm-c/Target.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* The linker aligns nothing beyond a page. */
    MAX_VARIABLE_ALIGNMENT = 4096,
};

struct named_value {
    const char *name;
    unsigned value;
};

static const struct named_value image_types[] = {
    {"image1d_t", CL_MEM_OBJECT_IMAGE1D},
    {"image1d_array_t", CL_MEM_OBJECT_IMAGE1D_ARRAY},
    {"image1d_buffer_t", CL_MEM_OBJECT_IMAGE1D_BUFFER},
    {"image2d_t", CL_MEM_OBJECT_IMAGE2D},
    {"image2d_depth_t", CL_MEM_OBJECT_IMAGE2D},
    {"image2d_array_t", CL_MEM_OBJECT_IMAGE2D_ARRAY},
    {"image2d_array_depth_t", CL_MEM_OBJECT_IMAGE2D_ARRAY},
    {"image3d_t", CL_MEM_OBJECT_IMAGE3D},
    {NULL, 0},
};

static const struct named_value access_qualifiers[] = {
    {"read_only", CL_KERNEL_ARG_ACCESS_READ_ONLY},
    {"write_only", CL_KERNEL_ARG_ACCESS_WRITE_ONLY},
    {"read_write", CL_KERNEL_ARG_ACCESS_READ_WRITE},
    {NULL, CL_KERNEL_ARG_ACCESS_NONE},
};

static const cl_kernel_arg_address_qualifier address_qualifiers[] = {
    [JET_PORTABLE_PRIVATE] = CL_KERNEL_ARG_ADDRESS_PRIVATE,
    [JET_PORTABLE_GLOBAL] = CL_KERNEL_ARG_ADDRESS_GLOBAL,
    [JET_PORTABLE_CONSTANT] = CL_KERNEL_ARG_ADDRESS_CONSTANT,
    [JET_PORTABLE_LOCAL] = CL_KERNEL_ARG_ADDRESS_LOCAL,
};

/* The table's last entry has no name, and gives the default. */
static unsigned value_named(const struct named_value *table, const char *name)
{
    while (table->name && strcmp(table->name, name) != 0)
        table++;
    return table->value;
}

/* An operand of one of the kernel's metadata lists, or NULL. */
static LLVMValueRef metadata(LLVMValueRef kernel, const char *list, unsigned index)
{
    LLVMContextRef context = LLVMGetValueContext(kernel);
    unsigned kind = LLVMGetMDKindIDInContext(context, list, strlen(list));
    size_t count;
    LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(kernel, &count);
    LLVMValueRef node = NULL;
    for (size_t i = 0; i < count; i++) {
        if (LLVMValueMetadataEntriesGetKind(entries, i) == kind)
            node = LLVMMetadataAsValue(context, LLVMValueMetadataEntriesGetMetadata(entries, i));
    }
    LLVMDisposeValueMetadataEntries(entries);
    return node && index < LLVMGetMDNodeNumOperands(node) ? LLVMGetOperand(node, index) : NULL;
}

static const char *metadata_text(LLVMValueRef kernel, const char *list, unsigned index)
{
    LLVMValueRef operand = metadata(kernel, list, index);
    unsigned length;
    return operand ? LLVMGetMDString(operand, &length) : "";
}

static uint32_t metadata_number(LLVMValueRef kernel, const char *list, unsigned index)
{
    LLVMValueRef operand = metadata(kernel, list, index);
    return operand ? LLVMConstIntGetZExtValue(operand) : 0;
}

static uint64_t size_in(LLVMValueRef symbol, LLVMTypeRef type)
{
    return LLVMABISizeOfType(LLVMGetModuleDataLayout(LLVMGetGlobalParent(symbol)), type);
}

/* Saturates, so that an absurd total is refused at launch. */
static void add_size(uint64_t *total, uint64_t size)
{
    const uint64_t absurd = UINT64_C(1) << 60;
    *total = jet_min(*total + jet_min(size, absurd), absurd);
}

static LLVMTypeRef parameter_type(LLVMValueRef kernel, unsigned index)
{
    unsigned byval = LLVMGetEnumAttributeKindForName("byval", strlen("byval"));
    LLVMAttributeRef attribute = LLVMGetEnumAttributeAtIndex(kernel, index + 1, byval);
    return attribute ? LLVMGetTypeAttributeValue(attribute) : LLVMTypeOf(LLVMGetParam(kernel, index));
}

/* Optimised SPIR-V has no names, and messages need one. */
static const char *name_of_arg(LLVMValueRef kernel, unsigned index)
{
    const char *given = metadata_text(kernel, "kernel_arg_name", index);
    if (*given)
        return given;
    char name[16];
    unsigned length = (unsigned)snprintf(name, sizeof name, "arg%u", index);
    /* The context keeps the text. */
    return LLVMGetMDString(LLVMMDStringInContext(LLVMGetValueContext(kernel), name, length), &length);
}

static enum jet_arg_kind kind_of_arg(LLVMTypeRef type, const char *base_type, const char *qualifiers,
                                     uint32_t space)
{
    if (strstr(qualifiers, "pipe"))
        return JET_ARG_PIPE;
    if (value_named(image_types, base_type))
        return JET_ARG_IMAGE;
    if (strcmp(base_type, "sampler_t") == 0)
        return JET_ARG_SAMPLER;
    /* Before OpenCL C 2.0, a program may have a type of its own by that name. */
    if (LLVMGetTypeKind(type) == LLVMPointerTypeKind &&
        (strcmp(base_type, "queue_t") == 0 || strcmp(base_type, "opencl.queue_t") == 0))
        return JET_ARG_QUEUE;
    if (space == JET_PORTABLE_LOCAL)
        return JET_ARG_LOCAL;
    return space == JET_PORTABLE_PRIVATE ? JET_ARG_VALUE : JET_ARG_POINTER;
}

static void describe_arg(LLVMValueRef kernel, unsigned index, struct jet_arg_info *arg)
{
    const char *base_type = metadata_text(kernel, "kernel_arg_base_type", index);
    const char *qualifiers = metadata_text(kernel, "kernel_arg_type_qual", index);
    uint32_t space = metadata_number(kernel, "kernel_arg_addr_space", index);

    arg->name = name_of_arg(kernel, index);
    arg->type_name = metadata_text(kernel, "kernel_arg_type", index);
    arg->address_qualifier = address_qualifiers[space < JET_COUNT(address_qualifiers) ? space : 0];
    arg->access_qualifier =
        value_named(access_qualifiers, metadata_text(kernel, "kernel_arg_access_qual", index));
    arg->type_qualifier =
        (strstr(qualifiers, "const") || space == JET_PORTABLE_CONSTANT ? CL_KERNEL_ARG_TYPE_CONST : 0) |
        (strstr(qualifiers, "restrict") ? CL_KERNEL_ARG_TYPE_RESTRICT : 0) |
        (strstr(qualifiers, "volatile") ? CL_KERNEL_ARG_TYPE_VOLATILE : 0);
    arg->image_type = value_named(image_types, base_type);
    arg->kind = kind_of_arg(parameter_type(kernel, index), base_type, qualifiers, space);
    if (arg->kind == JET_ARG_PIPE)
        arg->type_qualifier = CL_KERNEL_ARG_TYPE_PIPE;
}

static bool describe_args(LLVMValueRef kernel, struct jet_kernel_info *info, struct jet_bytes *log)
{
    info->arg_count = LLVMCountParams(kernel);
    struct jet_arg_info *args = calloc(jet_max(info->arg_count, 1), sizeof *args);
    info->args = args;
    if (!args)
        return false;

    uint64_t block_size = 0;
    for (unsigned i = 0; i < info->arg_count; i++) {
        describe_arg(kernel, i, &args[i]);
        uint64_t size = size_in(kernel, parameter_type(kernel, i));
        args[i].offset = block_size;
        args[i].size = size;
        add_size(&block_size, jet_round_up(size, sizeof(uint64_t)));
    }
    info->arg_block_size = block_size;
    bool fits = block_size <= JET_MAX_ARGUMENTS_MIB << 20;
    if (!fits)
        jet_bytes_printf(log, "error: the arguments of kernel '%s' are larger than the limit of %d MiB\n",
                         info->name, JET_MAX_ARGUMENTS_MIB);
    return fits;
}

static void write_size_attribute(LLVMValueRef kernel, const char *name, struct jet_bytes *text)
{
    if (metadata(kernel, name, 0))
        jet_bytes_printf(text, "%s%s(%u,%u,%u)", text->size ? " " : "", name,
                         metadata_number(kernel, name, 0), metadata_number(kernel, name, 1),
                         metadata_number(kernel, name, 2));
}

static const char *scalar_name(LLVMTypeRef type)
{
    switch (LLVMGetTypeKind(type)) {
    case LLVMHalfTypeKind:
        return "half";
    case LLVMFloatTypeKind:
        return "float";
    case LLVMDoubleTypeKind:
        return "double";
    default:
        break;
    }
    unsigned bits = LLVMGetIntTypeWidth(type);
    return bits <= 8 ? "char" : bits == 16 ? "short" : bits == 32 ? "int" : "long";
}

static void write_type_hint(LLVMValueRef kernel, struct jet_bytes *text)
{
    LLVMValueRef hint = metadata(kernel, "vec_type_hint", 0);
    if (!hint)
        return;
    LLVMTypeRef type = LLVMTypeOf(hint);
    bool is_vector = LLVMGetTypeKind(type) == LLVMVectorTypeKind;
    LLVMTypeRef scalar = is_vector ? LLVMGetElementType(type) : type;
    bool is_unsigned =
        LLVMGetTypeKind(scalar) == LLVMIntegerTypeKind && !metadata_number(kernel, "vec_type_hint", 1);
    jet_bytes_printf(text, "%svec_type_hint(%s%s%.0u)", text->size ? " " : "", is_unsigned ? "u" : "",
                     scalar_name(scalar), is_vector ? LLVMGetVectorSize(type) : 0);
}

static void describe_attributes(LLVMValueRef kernel, struct jet_kernel_info *info)
{
    for (unsigned i = 0; i < JET_COUNT(info->required_group_size); i++)
        info->required_group_size[i] = metadata_number(kernel, "reqd_work_group_size", i);
    const char *uniform = jet_attribute_text(kernel, "uniform-work-group-size");
    info->needs_uniform_groups = uniform && strcmp(uniform, "false") != 0;
    info->hides_arg_info = jet_attribute_text(kernel, JET_ATTRIBUTE_HIDES_ARG_INFO) != NULL;

    struct jet_bytes text = {0};
    jet_bytes_append(&text, "", 0);
    if (!jet_attribute_text(kernel, JET_ATTRIBUTE_FROM_SPIRV)) {
        write_size_attribute(kernel, "reqd_work_group_size", &text);
        write_size_attribute(kernel, "work_group_size_hint", &text);
        write_type_hint(kernel, &text);
    }
    info->required_sub_group_size = metadata_number(kernel, JET_REQUIRED_SUB_GROUP_SIZE, 0);
    if (info->required_sub_group_size)
        jet_bytes_printf(&text, "%s" JET_REQUIRED_SUB_GROUP_SIZE "(%u)", text.size ? " " : "",
                         info->required_sub_group_size);
    info->attributes = text.data;
}

static bool check_sub_group_size(const struct jet_kernel_info *info, struct jet_bytes *log)
{
    bool possible = !info->required_sub_group_size || jet_is_sub_group_size(info->required_sub_group_size);
    if (!possible)
        jet_bytes_printf(
            log, "error: kernel '%s' requires sub-groups of %u, not a power of two from %d to %d\n",
            info->name, info->required_sub_group_size, JET_MIN_SUB_GROUP_SIZE, JET_MAX_SUB_GROUP_SIZE);
    return possible;
}

static void add_variable(uint64_t *total, LLVMValueRef variable, enum jet_portable_space space)
{
    if (LLVMGetPointerAddressSpace(LLVMTypeOf(variable)) != space)
        return;
    *total = jet_round_up(*total, jet_max(LLVMGetAlignment(variable), 1));
    add_size(total, size_in(variable, LLVMGlobalGetValueType(variable)));
}

static void add_function(struct jet_kernel_info *info, LLVMValueRef function)
{
    if (LLVMIsDeclaration(function)) {
        info->uses_printf |= strcmp(jet_symbol_name(function), "printf") == 0;
        info->uses_device_queues |= jet_frontend_uses_device_queues(function);
        return;
    }
    info->may_flush_denormals &= jet_attribute_text(function, JET_ATTRIBUTE_FLUSH_DENORMALS) != NULL;
    LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(function);
    for (LLVMValueRef each = LLVMGetFirstInstruction(entry); each; each = LLVMGetNextInstruction(each)) {
        if (!LLVMIsAAllocaInst(each))
            continue;
        LLVMTypeRef type = LLVMGetAllocatedType(each);
        if (LLVMGetTypeKind(type) == LLVMArrayTypeKind || LLVMGetTypeKind(type) == LLVMStructTypeKind)
            add_size(&info->private_size, size_in(function, type));
    }
}

static bool describe_uses(LLVMValueRef kernel, struct jet_uses *uses, struct jet_kernel_info *info,
                          struct jet_bytes *log)
{
    struct jet_bytes list = {0};
    LLVMValueRef recursive = jet_uses_list(uses, kernel, &list);
    if (recursive) {
        jet_bytes_printf(log, "error: function '");
        jet_append_source_name(recursive, log);
        jet_bytes_printf(log, "' is recursive, which OpenCL C does not allow\n");
    }

    info->may_flush_denormals = true;
    const LLVMValueRef *symbols = (const LLVMValueRef *)list.data;
    for (size_t i = 0; i < list.size / sizeof *symbols; i++) {
        if (LLVMIsAFunction(symbols[i]))
            add_function(info, symbols[i]);
        else
            add_variable(&info->local_size, symbols[i], JET_PORTABLE_LOCAL);
    }
    bool described = !recursive && !list.out_of_memory;
    jet_bytes_free(&list);
    return described;
}

static bool is_taken(const struct jet_bytes *kernels, const char *display_name)
{
    const struct jet_kernel_info *infos = (const struct jet_kernel_info *)kernels->data;
    for (size_t i = 0; i < kernels->size / sizeof *infos; i++)
        if (infos[i].display_name && strcmp(infos[i].display_name, display_name) == 0)
            return true;
    return false;
}

/* NULL unless the name is mangled. Tools tell kernels apart by it, so one that is taken gets a number. */
static char *make_display_name(const char *name, const struct jet_bytes *kernels)
{
    struct jet_bytes text = {0};
    jet_frontend_append_display_name(name, &text);
    size_t length = text.size;
    for (unsigned number = 2; length > 0 && !text.out_of_memory && is_taken(kernels, text.data); number++) {
        text.size = length;
        jet_bytes_printf(&text, " (%u)", number);
    }
    return text.data;
}

/* The order of kernels in a binary. */
enum rank {
    VISIBLE,
    BLOCK,
    CONSTRUCTOR,
    RANK_COUNT
};

static enum rank rank_of(LLVMValueRef kernel)
{
    if (strcmp(jet_symbol_name(kernel), JET_CONSTRUCTOR) == 0)
        return CONSTRUCTOR;
    return jet_attribute_text(kernel, JET_ATTRIBUTE_BLOCK) ? BLOCK : VISIBLE;
}

/* Appends a struct jet_kernel_info for each kernel. The caller frees its `args`, `attributes` and
 * `display_name`. */
static bool describe_kernels(LLVMModuleRef module, struct jet_bytes *kernels, struct jet_bytes *log)
{
    struct jet_uses *uses = jet_uses_create(module);
    bool described = uses;
    for (unsigned rank = 0; rank < RANK_COUNT; rank++) {
        for (LLVMValueRef each = LLVMGetFirstFunction(module); each && described;
             each = LLVMGetNextFunction(each)) {
            if (!jet_symbol_is_kernel(each) || rank_of(each) != rank)
                continue;
            struct jet_kernel_info info = {.name = jet_symbol_name(each), .is_block = rank == BLOCK};
            info.display_name = make_display_name(info.name, kernels);
            describe_attributes(each, &info);
            described = info.attributes && check_sub_group_size(&info, log) &&
                        describe_args(each, &info, log) && describe_uses(each, uses, &info, log);
            jet_bytes_append(kernels, &info, sizeof info);
        }
    }
    jet_uses_destroy(uses);
    return described && !kernels->out_of_memory;
}

static bool check_variable_sizes(LLVMModuleRef module, struct jet_bytes *log)
{
    uint64_t total = 0;
    for (LLVMValueRef variable = LLVMGetFirstGlobal(module); variable;
         variable = LLVMGetNextGlobal(variable)) {
        if (LLVMIsDeclaration(variable) ||
            LLVMGetPointerAddressSpace(LLVMTypeOf(variable)) == JET_PORTABLE_LOCAL)
            continue;
        uint64_t size = size_in(variable, LLVMGlobalGetValueType(variable));
        if (size > JET_MAX_VARIABLE_MIB << 20) {
            jet_bytes_printf(log, "error: variable '%s' is larger than the limit of %d MiB\n",
                             jet_symbol_name(variable), JET_MAX_VARIABLE_MIB);
            return false;
        }
        if (LLVMGetAlignment(variable) > MAX_VARIABLE_ALIGNMENT && LLVMGetFirstUse(variable)) {
            jet_bytes_printf(log, "error: variable '%s' is aligned to more than the limit of %d bytes\n",
                             jet_symbol_name(variable), MAX_VARIABLE_ALIGNMENT);
            return false;
        }
        total = jet_round_up(total, jet_max(LLVMGetAlignment(variable), 1)) + size;
    }
    bool fits = total <= JET_MAX_ALL_VARIABLES_MIB << 20;
    if (!fits)
        jet_bytes_printf(log, "error: together, the variables are larger than the limit of %d MiB\n",
                         JET_MAX_ALL_VARIABLES_MIB);
    return fits;
}

bool jet_frontend_write_binary(LLVMModuleRef module, cl_program_binary_type type, struct jet_bytes *binary,
                               struct jet_bytes *log)
{
    if (!check_variable_sizes(module, log))
        return false;
    struct jet_bytes kernels = {0};
    bool described = type != CL_PROGRAM_BINARY_TYPE_EXECUTABLE || describe_kernels(module, &kernels, log);
    struct jet_bytes ir = {0};
    jet_append_bitcode(module, &ir);

    struct jet_module description = {
        .type = type,
        .ir = ir.data,
        .ir_size = ir.size,
        .kernel_count = kernels.size / sizeof(struct jet_kernel_info),
        .kernels = (const struct jet_kernel_info *)kernels.data,
    };
    for (LLVMValueRef variable = LLVMGetFirstGlobal(module); variable; variable = LLVMGetNextGlobal(variable))
        add_variable(&description.global_variable_size, variable, JET_PORTABLE_GLOBAL);
    described = described && !ir.out_of_memory;
    if (described)
        jet_module_write(&description, binary);

    for (uint32_t i = 0; i < description.kernel_count; i++) {
        free((void *)description.kernels[i].args);
        free((void *)description.kernels[i].attributes);
        free((void *)description.kernels[i].display_name);
    }
    jet_bytes_free(&kernels);
    jet_bytes_free(&ir);
    return described;
}
