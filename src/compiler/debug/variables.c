/*
 * Tell a debugger where the variables are.
 *
 * Each stays in the work-item's private memory, and the entry point keeps the address of that memory in its
 * frame. So one description holds for the variable's whole scope, across barriers too:
 *
 *     #dbg_declare(private + 48, x)    =>    #dbg_declare(slot, x, deref, plus 48)
 *
 * Private memory starts with the work-item's ids, which every function shows as the variable __work_item.
 * Local variables and the program's global ones have no fixed address, and are reached through a pointer.
 *
 * Needs: variables that no pass has promoted.
 */
#include "compiler/debug/debug.h"
#include "support/arith.h"

#include "compiler/workgroup/workgroup.h"
#include <string.h>

#define TEXT(text) (text), strlen(text)

enum {
    DW_ATE_UNSIGNED = 0x07,
    DW_OP_DEREF = 0x06,
    DW_OP_PLUS_UCONST = 0x23,
    ID_SIZE = 3 * sizeof(uint64_t),
};

static const char *const id_names[] = {"global_id", "local_id", "group_id"};
static const char *const id_primitives[] = {"__jet_global_id", "__jet_local_id", "__jet_group_id"};

static LLVMMetadataRef direct(const struct jet_kernel *kernel)
{
    return LLVMDIBuilderCreateExpression(kernel->ir->describer, NULL, 0);
}

static LLVMMetadataRef through_pointer(const struct jet_kernel *kernel)
{
    return LLVMDIBuilderCreateExpression(kernel->ir->describer, (uint64_t[]){DW_OP_DEREF}, 1);
}

static unsigned debug_kind(const struct jet_ir *ir)
{
    return LLVMGetMDKindIDInContext(ir->context, TEXT("dbg"));
}

/* A DIGlobalVariableExpression, or NULL. */
static LLVMMetadataRef description_of(const struct jet_ir *ir, LLVMValueRef global)
{
    LLVMMetadataRef description = NULL;
    size_t count;
    LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(global, &count);
    for (unsigned i = 0; i < count; i++)
        if (LLVMValueMetadataEntriesGetKind(entries, i) == debug_kind(ir))
            description = LLVMValueMetadataEntriesGetMetadata(entries, i);
    LLVMDisposeValueMetadataEntries(entries);
    return description;
}

/* Lists them in the kernel's unit. A local variable that stayed listed would show as optimised out. */
static void list_globals(struct jet_kernel *kernel, const struct jet_map *is_local)
{
    struct jet_ir *ir = kernel->ir;
    struct jet_values units = jet_debug_units(ir);
    struct jet_values listed = {0};
    JET_EACH_VALUE (unit, units) {
        LLVMValueRef list = LLVMGetOperand(unit, JET_UNIT_GLOBALS);
        for (unsigned i = 0; list && i < LLVMGetMDNodeNumOperands(list); i++)
            if (!jet_map_get(is_local, LLVMValueAsMetadata(LLVMGetOperand(list, i))))
                jet_values_add(ir, &listed, LLVMGetOperand(list, i));
        LLVMReplaceMDNodeOperandWith(unit, JET_UNIT_GLOBALS, NULL);
    }
    LLVMValueRef list = LLVMMDNodeInContext(ir->context, listed.items, (unsigned)listed.count);
    jet_set_debug_field(ir, jet_debug_field(ir, kernel->debug.scope, JET_FUNCTION_UNIT), JET_UNIT_GLOBALS,
                        LLVMValueAsMetadata(list));
}

static void position_at_start(struct jet_ir *ir, LLVMValueRef function)
{
    LLVMValueRef first = LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function));
    while (LLVMIsAAllocaInst(first))
        first = LLVMGetNextInstruction(first);
    LLVMPositionBuilderBefore(ir->builder, first);
    LLVMSetCurrentDebugLocation2(ir->builder, NULL);
}

void jet_describe_globals(struct jet_kernel *kernel, LLVMValueRef original)
{
    struct jet_ir *ir = kernel->ir;
    struct jet_map is_local = {0};
    for (LLVMValueRef global = LLVMGetLastGlobal(ir->module); global;
         global = LLVMGetPreviousGlobal(global)) {
        LLVMMetadataRef description = description_of(ir, global);
        if (!description)
            continue;
        /* Clang's expressions name address spaces, in a way that gdb does not take. */
        bool is_imported = jet_space_of(global) == JET_PORTABLE_GLOBAL ||
                           (jet_space_of(global) == JET_PORTABLE_CONSTANT &&
                            LLVMGetUnnamedAddress(global) != LLVMGlobalUnnamedAddr);
        jet_set_debug_field(ir, description, JET_GLOBAL_EXPRESSION,
                            is_imported ? through_pointer(kernel) : direct(kernel));
        if (jet_space_of(global) == JET_PORTABLE_LOCAL) {
            jet_map_put(ir, &is_local, description, description);
            continue;
        }
        LLVMValueRef described = global;
        if (is_imported) {
            described = LLVMAddGlobalInAddressSpace(ir->module, LLVMTypeOf(global), "", JET_PORTABLE_PRIVATE);
            LLVMSetInitializer(described, global);
            LLVMSetGlobalConstant(described, true);
            LLVMGlobalSetMetadata(described, debug_kind(ir), description);
        }
        /* For one that was dropped as unused, gdb would show the host's variable of that name. */
        position_at_start(ir, original);
        LLVMSetVolatile(
            LLVMBuildStore(ir->builder, described, jet_build_variable(ir, LLVMTypeOf(described), "")), true);
    }
    list_globals(kernel, &is_local);
}

static void declare(struct jet_kernel *kernel, LLVMValueRef function, const char *name, size_t length,
                    LLVMMetadataRef type, LLVMValueRef address, LLVMMetadataRef expression)
{
    LLVMMetadataRef scope = LLVMGetSubprogram(function);
    unsigned line = LLVMDISubprogramGetLine(scope);
    LLVMMetadataRef variable =
        LLVMDIBuilderCreateAutoVariable(kernel->ir->describer, scope, name, length, LLVMDIScopeGetFile(scope),
                                        line, type, false, LLVMDIFlagZero, 0);
    LLVMDIBuilderInsertDeclareRecordBefore(kernel->ir->describer, address, variable, expression,
                                           jet_location_of(kernel->ir, scope),
                                           LLVMGetBasicBlockTerminator(LLVMGetEntryBasicBlock(function)));
}

static void declare_local_variables(struct jet_kernel *kernel, LLVMValueRef function)
{
    struct jet_ir *ir = kernel->ir;
    JET_EACH_VALUE (global, kernel->local_variables) {
        LLVMMetadataRef description = description_of(ir, global);
        LLVMMetadataRef variable =
            description ? LLVMDIGlobalVariableExpressionGetVariable(description) : NULL;
        if (!variable || LLVMDIVariableGetScope(variable) != LLVMGetSubprogram(function))
            continue;
        position_at_start(ir, function);
        LLVMValueRef pointer = jet_build_variable(ir, LLVMTypeOf(global), "");
        LLVMBuildStore(ir->builder, global, pointer);
        unsigned length;
        const char *name = LLVMGetMDString(
            LLVMMetadataAsValue(ir->context, jet_debug_field(ir, variable, JET_VARIABLE_NAME)), &length);
        declare(kernel, function, name, length, jet_debug_field(ir, variable, JET_VARIABLE_TYPE), pointer,
                through_pointer(kernel));
    }
}

static LLVMMetadataRef describe_triple(LLVMDIBuilderRef builder, const char *const names[3],
                                       LLVMMetadataRef type)
{
    uint64_t bits = LLVMDITypeGetSizeInBits(type);
    LLVMMetadataRef fields[3];
    for (unsigned i = 0; i < 3; i++)
        fields[i] = LLVMDIBuilderCreateMemberType(builder, NULL, TEXT(names[i]), NULL, 0, bits, 0, i * bits,
                                                  LLVMDIFlagZero, type);
    return LLVMDIBuilderCreateStructType(builder, NULL, TEXT(""), NULL, 0, 3 * bits, 0, LLVMDIFlagZero, NULL,
                                         fields, 3, 0, NULL, TEXT(""));
}

static LLVMMetadataRef describe_ids(LLVMDIBuilderRef builder)
{
    LLVMMetadataRef number =
        LLVMDIBuilderCreateBasicType(builder, TEXT("unsigned long"), 64, DW_ATE_UNSIGNED, LLVMDIFlagZero);
    return describe_triple(builder, id_names,
                           describe_triple(builder, (const char *[]){"x", "y", "z"}, number));
}

static void store_ids(struct jet_kernel *kernel)
{
    struct jet_ir *ir = kernel->ir;
    jet_reserve_private(kernel, JET_COUNT(id_names) * ID_SIZE, sizeof(uint64_t));
    position_at_start(ir, kernel->body);
    for (unsigned i = 0; i < JET_COUNT(id_names); i++) {
        LLVMValueRef primitive =
            jet_declare_pure(ir, id_primitives[i], LLVMFunctionType(ir->i64, &ir->i32, 1, false));
        for (unsigned d = 0; d < 3; d++)
            jet_build_store(ir, jet_build_call(ir, primitive, (LLVMValueRef[]){jet_i32(ir, d)}),
                            jet_build_step(ir, LLVMGetParam(kernel->body, JET_PRIVATE), i * ID_SIZE + d * 8),
                            8);
    }
}

void jet_keep_variables(struct jet_kernel *kernel)
{
    struct jet_ir *ir = kernel->ir;
    /* It has whatever line the builder saw last. */
    jet_clear_lines(ir, kernel->body);
    if (kernel->found.in_lock_step || kernel->asked.checked) {
        JET_EACH_FUNCTION (function, ir->module)
            JET_EACH_BLOCK (block, function)
                JET_EACH_INSTRUCTION (instruction, block)
                    jet_llvm_drop_debug_records(instruction);
        return;
    }
    kernel->debug.keeps_variables = true;
    LLVMMetadataRef type = describe_ids(ir->describer);
    JET_EACH_FUNCTION (function, ir->module) {
        if (LLVMIsDeclaration(function) || !LLVMGetSubprogram(function))
            continue;
        declare(kernel, function, TEXT("__work_item"), type, LLVMConstNull(ir->pointer), direct(kernel));
        declare_local_variables(kernel, function);
    }
    store_ids(kernel);
    /* LLVM's passes skip such a function. The attribute goes when the body is flat. */
    jet_add_attribute(ir, kernel->body, LLVMAttributeFunctionIndex, "optnone");
}

/* False unless the pointer is to a fixed place in private memory. A null pointer stands for its start. */
static bool find_place(const struct jet_kernel *kernel, LLVMValueRef pointer, uint64_t *place)
{
    *place = 0;
    while (pointer && (LLVMIsAGetElementPtrInst(pointer) || LLVMIsAAddrSpaceCastInst(pointer))) {
        if (LLVMIsAGetElementPtrInst(pointer) && !jet_llvm_add_offset(pointer, place))
            return false;
        pointer = LLVMGetOperand(pointer, 0);
    }
    return pointer &&
           (pointer == LLVMGetParam(kernel->body, JET_PRIVATE) || LLVMIsAConstantPointerNull(pointer));
}

void jet_locate_variables(struct jet_kernel *kernel)
{
    struct jet_ir *ir = kernel->ir;
    struct jet_values instructions = jet_instructions(ir, kernel->body);
    LLVMPositionBuilderBeforeInstrAndDbgRecords(ir->builder, instructions.items[0]);
    LLVMSetCurrentDebugLocation2(ir->builder, NULL);
    LLVMValueRef slot = LLVMBuildAlloca(ir->builder, ir->pointer, "work_item");
    LLVMValueRef first = LLVMBuildStore(ir->builder, LLVMGetParam(kernel->body, JET_PRIVATE), slot);
    LLVMSetVolatile(first, true);

    JET_EACH_VALUE (instruction, instructions) {
        for (LLVMDbgRecordRef record = jet_llvm_first_debug_record(instruction); record;
             record = LLVMGetNextDbgRecord(record)) {
            uint64_t steps[] = {DW_OP_DEREF, DW_OP_PLUS_UCONST, 0, DW_OP_DEREF};
            if (LLVMDbgRecordGetKind(record) != LLVMDbgRecordDeclare ||
                !find_place(kernel, LLVMDbgVariableRecordGetValue(record, 0), &steps[2]))
                continue;
            steps[2] += jet_llvm_capture_offset(LLVMDbgVariableRecordGetExpression(record));
            bool is_indirect = LLVMDbgVariableRecordGetExpression(record) == through_pointer(kernel);
            LLVMDIBuilderInsertDeclareRecordBefore(
                kernel->ir->describer, slot, LLVMDbgVariableRecordGetVariable(record),
                LLVMDIBuilderCreateExpression(kernel->ir->describer, steps, is_indirect ? 4 : 3),
                LLVMDbgRecordGetDebugLoc(record), first);
        }
        jet_llvm_drop_debug_records(instruction);
    }
    /* Otherwise inlining the body would put all its code that has no line on that of the loops. */
    LLVMSetSubprogram(kernel->body, kernel->debug.scope);
}
