/*
 * Mark the places in the source that are to be checked, while the IR still has lines and names.
 *
 *     x = load p       =>    x = load mark(p, place)
 *     vstore4(v, i, p) =>    vstore4(v, i, mark(p, place))
 *
 * Whatever is reached through a marked pointer is checked once the body is flat, so a builtin's accesses
 * belong to the line that calls it, and the library's own tables and scratch go unchecked. The marks also
 * keep LLVM from deleting an access to a private array for being out of bounds.
 */
#include "compiler/check/checker.h"
#include "compiler/ir/source_lines.h"
#include "support/arith.h"

#include <llvm-c/DebugInfo.h>
#include <stdio.h>
#include <string.h>

enum {
    /* Of a longer line, the part around the column is quoted. */
    MAX_QUOTED_LENGTH = 120,
};

struct marker {
    struct jet_checker *checker;
    struct jet_ir *ir;
    struct jet_values functions; /* that the kernel can reach */
    struct jet_values globals;   /* that those mention */
    struct jet_map seen;
    struct jet_map places; /* by file, line and column */
    struct jet_map files;  /* to their lines */
    bool has_barriers;
    bool has_copies;
};

static void quote_line(struct marker *m, struct jet_source_line source, struct jet_source_place *place)
{
    const char *text = source.text;
    size_t length = source.length;
    if (!text)
        return;
    size_t caret = jet_min(place->column ? place->column - 1 : 0, length);
    size_t skipped =
        length > MAX_QUOTED_LENGTH && caret > MAX_QUOTED_LENGTH / 2 ? caret - MAX_QUOTED_LENGTH / 2 : 0;
    place->text = jet_copy_text(m->ir, text + skipped, jet_min(length - skipped, MAX_QUOTED_LENGTH));
    place->caret = caret - skipped;
}

/* Without lines, each instruction is a place of its own. */
static LLVMValueRef place_of(struct marker *m, LLVMValueRef instruction)
{
    struct jet_checker *c = m->checker;
    struct jet_source_line source = jet_source_line_of(m->ir, &m->files, instruction);
    LLVMMetadataRef file =
        source.line ? LLVMMDStringInContext2(m->ir->context, source.file, source.file_length) : NULL;
    LLVMMetadataRef parts[] = {
        file, LLVMValueAsMetadata(jet_i64(m->ir, (int64_t)source.line << 32 | source.column))};
    const void *key = file ? (void *)LLVMMDNodeInContext2(m->ir->context, parts, 2) : instruction;

    struct jet_source_place *place = jet_map_get(&m->places, key);
    if (!place) {
        place = &c->places[c->place_count++];
        jet_map_put(m->ir, &m->places, key, place);
        if (file) {
            *place = (struct jet_source_place){.file = jet_copy_text(m->ir, source.file, source.file_length),
                                               .line = source.line,
                                               .column = source.column};
            quote_line(m, source, place);
        }
    }
    return jet_i32(m->ir, place - c->places);
}

static LLVMValueRef build_mark(struct jet_ir *ir, const char *mark, LLVMTypeRef result, LLVMValueRef pointer,
                               LLVMValueRef number)
{
    char name[48];
    snprintf(name, sizeof name, "%s.%u", mark, jet_space_of(pointer));
    return jet_build_named_call(ir, name, result, (LLVMValueRef[]){pointer, number}, 2);
}

static void mark_pointer(struct marker *m, LLVMValueRef instruction, unsigned operand)
{
    LLVMValueRef pointer = LLVMGetOperand(instruction, operand);
    LLVMSetOperand(
        instruction, operand,
        build_mark(m->ir, JET_MARK_POINTER, LLVMTypeOf(pointer), pointer, place_of(m, instruction)));
}

static bool starts_with(LLVMValueRef function, const char *prefix)
{
    size_t length;
    return strncmp(jet_plain_name(function, &length), prefix, strlen(prefix)) == 0;
}

static void mark_texel(struct marker *m, LLVMValueRef call)
{
    struct jet_ir *ir = m->ir;
    LLVMValueRef at = LLVMGetOperand(call, 1);
    unsigned count = (unsigned)jet_min(jet_element_count(LLVMTypeOf(at)), 3);
    LLVMValueRef zero = jet_i32(ir, 0);
    LLVMValueRef arguments[] = {
        LLVMGetOperand(call, 0), place_of(m, call), jet_i32(ir, count), at, zero, zero};
    for (unsigned i = 0; count > 1 && i < count; i++)
        arguments[3 + i] = LLVMBuildExtractElement(ir->builder, at, jet_i32(ir, i), "");
    jet_build_named_call(ir, JET_MARK_TEXEL, ir->nothing, arguments, JET_COUNT(arguments));
}

/* The functions of cl_khr_subgroups. Those of later extensions are made for parts of a sub-group. */
static bool needs_whole_sub_group(LLVMValueRef callee)
{
    return jet_is_named(callee, "sub_group_barrier") || jet_is_named(callee, "sub_group_all") ||
           jet_is_named(callee, "sub_group_any") || jet_is_named(callee, "sub_group_broadcast") ||
           starts_with(callee, "sub_group_reduce_") || starts_with(callee, "sub_group_scan_") ||
           starts_with(callee, "__sub_group_");
}

static LLVMValueRef call_builtin_like(struct jet_ir *ir, LLVMValueRef model, const char *name,
                                      LLVMTypeRef result, LLVMValueRef *arguments, unsigned count)
{
    LLVMValueRef call = jet_build_named_call(ir, name, result, arguments, count);
    LLVMSetFunctionCallConv(jet_callee(call), LLVMGetInstructionCallConv(model));
    LLVMSetInstructionCallConv(call, LLVMGetInstructionCallConv(model));
    return call;
}

static void mark_sub_group(struct marker *m, LLVMValueRef call)
{
    struct jet_ir *ir = m->ir;
    LLVMValueRef ballot = call_builtin_like(ir, call, "_Z16sub_group_balloti", LLVMVectorType(ir->i32, 4),
                                            (LLVMValueRef[]){jet_i32(ir, 1)}, 1);
    LLVMValueRef arguments[] = {place_of(m, call),
                                LLVMBuildExtractElement(ir->builder, ballot, jet_i32(ir, 0), ""),
                                call_builtin_like(ir, call, "_Z18get_sub_group_sizev", ir->i32, NULL, 0)};
    jet_build_named_call(ir, JET_MARK_SUB_GROUP, ir->nothing, arguments, JET_COUNT(arguments));
}

static void mark_builtin(struct marker *m, LLVMValueRef call)
{
    LLVMValueRef callee = jet_callee(call);
    if (starts_with(callee, "write_image"))
        mark_texel(m, call);
    if (strstr(jet_symbol_name(callee), "ocl_image") || jet_is_named(callee, "printf"))
        return;

    if (JET_CHECKS(m->checker, COLLECTIVES) && needs_whole_sub_group(callee))
        mark_sub_group(m, call);
    if (JET_CHECKS(m->checker, COLLECTIVES) && starts_with(callee, "async_work_group_")) {
        jet_build_named_call(m->ir, JET_MARK_COPY, m->ir->nothing, (LLVMValueRef[]){place_of(m, call)}, 1);
        m->has_copies = true;
    }

    bool takes_flags = jet_is_named(callee, "barrier") || jet_is_named(callee, "work_group_barrier");
    if (takes_flags || starts_with(callee, "work_group_") || starts_with(callee, "__work_group_") ||
        jet_is_named(callee, "wait_group_events")) {
        LLVMValueRef flags =
            takes_flags ? LLVMGetOperand(call, 0) : jet_i32(m->ir, JET_LOCAL_FENCE | JET_GLOBAL_FENCE);
        jet_build_named_call(m->ir, JET_MARK_BARRIER, m->ir->nothing,
                             (LLVMValueRef[]){place_of(m, call), flags}, 2);
        m->has_barriers = true;
    }
    /* A pipe's own memory is the library's affair. */
    bool takes_pipe = starts_with(callee, "__") && strstr(jet_symbol_name(callee), "_pipe");
    for (unsigned i = takes_pipe; i < LLVMGetNumArgOperands(call); i++)
        if (jet_is_kind(LLVMGetOperand(call, i), LLVMPointerTypeKind))
            mark_pointer(m, call, i);
}

static void mark_call(struct marker *m, LLVMValueRef call)
{
    LLVMValueRef callee = jet_callee(call);
    /* A false assumption would take away the check that shows its harm. */
    if (jet_calls_intrinsic(call, "llvm.assume"))
        LLVMSetOperand(call, 0, jet_constant(m->ir->i1, 1));
    if (LLVMIsDeclaration(callee)) {
        if (!LLVMGetIntrinsicID(callee) || LLVMIsAMemIntrinsic(call))
            mark_builtin(m, call);
        return;
    }
    /* Inlining will copy such an argument. */
    for (unsigned i = 0; i < LLVMCountParams(callee); i++)
        if (jet_has_attribute(callee, i + 1, "byval"))
            mark_pointer(m, call, i);
}

static bool is_plain_variable(const struct jet_ir *ir, LLVMValueRef access)
{
    LLVMValueRef pointer = jet_accessed_pointer(access);
    return LLVMIsAAllocaInst(pointer) &&
           jet_size_of(ir, jet_accessed_type(access)) <= jet_size_of(ir, LLVMGetAllocatedType(pointer));
}

static int64_t add_name(struct marker *m, const char *name, size_t length)
{
    LLVMMetadataRef text = LLVMMDStringInContext2(m->ir->context, name, length);
    jet_values_add(m->ir, &m->checker->names, LLVMMetadataAsValue(m->ir->context, text));
    return (int64_t)m->checker->names.count - 1;
}

static void mark_name(struct marker *m, LLVMValueRef variable, int64_t name)
{
    build_mark(m->ir, JET_MARK_NAME, m->ir->nothing, variable, jet_i32(m->ir, name));
}

static void name_private_variables(struct marker *m, LLVMValueRef instruction)
{
    for (LLVMDbgRecordRef record = LLVMGetFirstDbgRecord(instruction); record;
         record = LLVMGetNextDbgRecord(record)) {
        if (LLVMDbgRecordGetKind(record) != LLVMDbgRecordDeclare)
            continue;
        LLVMValueRef variable = LLVMDbgVariableRecordGetValue(record, 0);
        LLVMValueRef node = LLVMMetadataAsValue(m->ir->context, LLVMDbgVariableRecordGetVariable(record));
        LLVMValueRef text = LLVMGetOperand(node, 1);
        unsigned length;
        const char *name = text ? LLVMGetMDString(text, &length) : NULL;
        if (name && LLVMIsAAllocaInst(variable))
            jet_set_note(m->ir, variable, JET_NOTE_NAME, add_name(m, name, length));
        else if (name && LLVMIsAArgument(variable) && jet_is_kind(variable, LLVMPointerTypeKind))
            mark_name(m, variable, add_name(m, name, length));
    }
}

static bool decides(LLVMValueRef instruction)
{
    return LLVMIsASwitchInst(instruction) ||
           (LLVMIsABranchInst(instruction) && LLVMIsConditional(instruction));
}

/* A loop's branch has the place of the whole loop. */
static LLVMValueRef place_of_decision(struct marker *m, LLVMValueRef branch)
{
    LLVMValueRef condition = LLVMIsASwitchInst(branch) ? LLVMGetOperand(branch, 0) : LLVMGetCondition(branch);
    return place_of(m, LLVMIsAInstruction(condition) && LLVMGetDebugLocLine(condition) ? condition : branch);
}

static void mark_function(struct marker *m, LLVMValueRef function)
{
    struct jet_values instructions = jet_instructions(m->ir, function);
    JET_EACH_VALUE (instruction, instructions) {
        if (LLVMIsAPHINode(instruction))
            continue;
        LLVMPositionBuilderBefore(m->ir->builder, instruction);
        name_private_variables(m, instruction);
        if (jet_callee(instruction))
            mark_call(m, instruction);
        else if (jet_accessed_pointer(instruction) && !is_plain_variable(m->ir, instruction))
            mark_pointer(m, instruction, LLVMIsAStoreInst(instruction) != NULL);
        else if (decides(instruction) && JET_CHECKS(m->checker, UNINITIALIZED))
            jet_mark_decision(m->ir, instruction, place_of_decision(m, instruction));
    }
    if (JET_CHECKS(m->checker, UNINITIALIZED))
        jet_mark_unset_variables(m->checker, function);
}

static void reach(struct marker *m, LLVMValueRef value)
{
    if (!LLVMIsAConstant(value) || jet_map_get(&m->seen, value))
        return;
    jet_map_put(m->ir, &m->seen, value, value);
    if (LLVMIsAGlobalVariable(value))
        jet_values_add(m->ir, &m->globals, value);
    else if (LLVMIsAFunction(value) && !LLVMIsDeclaration(value))
        jet_values_add(m->ir, &m->functions, value);
    for (int i = 0; LLVMIsAConstantExpr(value) && i < LLVMGetNumOperands(value); i++)
        reach(m, LLVMGetOperand(value, (unsigned)i));
}

/* Returns the number of instructions. */
static size_t find_reachable(struct marker *m, LLVMValueRef kernel)
{
    size_t count = 0;
    reach(m, kernel);
    for (size_t i = 0; i < m->functions.count; i++) {
        jet_narrow_to_components(m->ir, m->functions.items[i],
                                 JET_CHECKS(m->checker, GLOBAL_RACES) || JET_CHECKS(m->checker, WRITE_ONLY) ||
                                     JET_CHECKS(m->checker, ORDER) || JET_CHECKS(m->checker, MAPPINGS));
        struct jet_values instructions = jet_instructions(m->ir, m->functions.items[i]);
        count += instructions.count;
        JET_EACH_VALUE (instruction, instructions)
            for (int k = 0; k < LLVMGetNumOperands(instruction); k++)
                reach(m, LLVMGetOperand(instruction, (unsigned)k));
    }
    return count;
}

static void add_own_variable(struct marker *m, size_t size, int64_t name)
{
    LLVMTypeRef type = LLVMArrayType2(m->ir->i32, size / sizeof(uint32_t));
    LLVMValueRef variable = LLVMAddGlobalInAddressSpace(m->ir->module, type, "", JET_PORTABLE_LOCAL);
    LLVMSetInitializer(variable, LLVMGetUndef(type));
    mark_name(m, variable, name);
}

static void name_globals(struct marker *m)
{
    const struct jet_kernel_info *info = m->checker->kernel->asked.info;
    bool has_local_memory = false;
    for (unsigned i = 0; i < info->arg_count; i++)
        has_local_memory |= info->args[i].kind == JET_ARG_LOCAL;
    JET_EACH_VALUE (global, m->globals) {
        /* Clang calls a function's variable `function.name`, and a string `.str`. */
        const char *name = jet_symbol_name(global);
        const char *dot = strchr(name, '.');
        name = dot == name || strncmp(name, "__const.", strlen("__const.")) == 0 ? "" : dot ? dot + 1 : name;
        mark_name(m, global, add_name(m, name, strcspn(name, ".")));
        has_local_memory |= jet_space_of(global) == JET_PORTABLE_LOCAL;
    }
    if (m->has_copies)
        add_own_variable(m, JET_MAX_COUNTED_COPIES * sizeof(struct jet_copy_count), JET_NAME_OF_COPIES);
    if (has_local_memory || m->has_barriers || m->has_copies)
        add_own_variable(m, sizeof(struct jet_group_clock), JET_NAME_OF_CLOCK);
    if (m->has_barriers)
        add_own_variable(m, jet_largest_group(&m->checker->kernel->asked.facts) * sizeof(uint32_t),
                         JET_NAME_OF_ARRIVALS);
}

void jet_mark_places(struct jet_kernel *kernel)
{
    struct jet_ir *ir = kernel->ir;
    LLVMValueRef root = LLVMGetNamedFunction(ir->module, kernel->asked.info->name);
    if (!root || LLVMIsDeclaration(root))
        return;
    struct jet_checker *c = kernel->checker = JET_NEW(ir, struct jet_checker, 1);
    *c = (struct jet_checker){.kernel = kernel, .ir = ir};
    struct marker m = {.checker = c, .ir = ir};
    c->places = JET_NEW(ir, struct jet_source_place, find_reachable(&m, root));
    JET_EACH_VALUE (function, m.functions)
        mark_function(&m, function);
    LLVMPositionBuilderBefore(ir->builder, LLVMGetBasicBlockTerminator(LLVMGetEntryBasicBlock(root)));
    name_globals(&m);
    LLVMSetCurrentDebugLocation2(ir->builder, NULL);
}
