/*
 * Follow unset values through memory, and report those that decide a branch or an address, or that are
 * computed with and stored to global memory.
 *
 * A private variable that stays in memory gets a twin. Local memory has its shadow at a fixed distance, and
 * an argument has one for as long as some of its bytes are unset. Memory that a write could reach unseen has
 * none, and counts as set.
 *
 * Needs: the accesses guarded, so that their shadows are within bounds too.
 */
#include "compiler/check/unset_rules.h"

#include <stddef.h>

struct follower {
    struct jet_checker *checker;
    struct jet_ir *ir;
    struct jet_shadows shadows;
    struct jet_map twins;       /* of private pointers */
    struct jet_map accesses[2]; /* by instruction, and by whether it is the source of a copy */
    struct jet_values sources;
};

/* Where the shadow of one side of an instruction is. */
struct side {
    LLVMValueRef address; /* NULL if it has none */
    LLVMValueRef start;   /* for an argument: may be null at run time */
    int argument;
};

static bool is_offset_of(LLVMValueRef user)
{
    return LLVMIsAGetElementPtrInst(user) || LLVMIsAAddrSpaceCastInst(user) || LLVMIsAFreezeInst(user);
}

static bool is_unset_mark(LLVMValueRef value)
{
    return jet_is_named(jet_callee(value), JET_MARK_UNSET);
}

static bool is_only_accessed(LLVMValueRef pointer)
{
    for (LLVMUseRef use = LLVMGetFirstUse(pointer); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        bool accesses = LLVMIsALoadInst(user) || LLVMIsAMemIntrinsic(user) || jet_llvm_is_hint(user) ||
                        (LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) != pointer);
        if (is_offset_of(user) ? !is_only_accessed(user) : !accesses)
            return false;
    }
    return true;
}

static void add_twin(struct follower *f, LLVMValueRef pointer, LLVMValueRef twin)
{
    jet_map_put(f->ir, &f->twins, pointer, twin);
    struct jet_values users = jet_users(f->ir, pointer);
    JET_EACH_VALUE (user, users) {
        if (!is_offset_of(user))
            continue;
        LLVMPositionBuilderBefore(f->ir->builder, user);
        LLVMValueRef copy = jet_build_copy(f->ir, user);
        LLVMSetOperand(copy, 0, twin);
        add_twin(f, user, copy);
    }
}

/* If the mark fills a variable. */
static void make_twin(struct follower *f, LLVMValueRef mark_user)
{
    LLVMValueRef variable = LLVMIsAMemSetInst(mark_user) ? LLVMGetOperand(mark_user, 0) : NULL;
    if (!variable || !LLVMIsAAllocaInst(variable) || jet_map_get(&f->twins, variable) ||
        !is_only_accessed(variable))
        return;
    LLVMPositionBuilderBefore(f->ir->builder, variable);
    add_twin(f, variable, jet_build_copy(f->ir, variable));
}

static bool is_on_local(const struct jet_checked_access *access)
{
    return access->spaces == 1U << JET_PORTABLE_LOCAL && !access->may_be_guessed;
}

static void choose_memory(const struct follower *f)
{
    struct jet_checker *c = f->checker;
    bool reads_local = false;
    unsigned unseen = 0; /* a bit for each space */
    for (const struct jet_checked_access *access = c->accesses; access < c->accesses + c->access_count;
         access++) {
        reads_local |= is_on_local(access) && access->action != JET_WRITE;
        if (jet_writes(access) && !access->only_object && !is_on_local(access))
            unseen |= access->spaces >> JET_PORTABLE_GENERIC & 1 ? ~0U : access->spaces;
    }
    c->follows_local = reads_local && !(unseen >> JET_PORTABLE_LOCAL & 1) && !c->kernel->found.may_part;
    uint32_t arguments = unseen >> JET_PORTABLE_GLOBAL & 1 ? 0 : c->kernel->asked.facts.unset_arguments;
    for (unsigned i = 0; i < c->kernel->asked.info->arg_count && i < JET_KNOWN_VALUES; i++)
        c->watches[i] |= arguments >> i & 1 ? JET_FOLLOWS_UNSET : 0;
}

static const struct jet_checked_access *access_of(const struct follower *f, LLVMValueRef instruction,
                                                  bool is_source)
{
    return jet_map_get(&f->accesses[is_source], instruction);
}

/* Emits before the instruction. */
static struct side find_side(const struct follower *f, LLVMValueRef instruction, bool is_source)
{
    struct jet_ir *ir = f->ir;
    const struct jet_checker *c = f->checker;
    LLVMValueRef pointer = jet_accessed_pointer(instruction) ?: LLVMGetOperand(instruction, is_source);
    const struct jet_checked_access *access = access_of(f, instruction, is_source);
    struct side side = {jet_map_get(&f->twins, pointer),
                        .argument = access ? jet_argument_of(c, access) : -1};
    LLVMPositionBuilderBefore(ir->builder, instruction);
    if (access && is_on_local(access) && c->follows_local) {
        side.address = jet_build_offset(
            ir, pointer, jet_build_launch_field(c, offsetof(struct jet_checked_launch, unset_distance)));
    } else if (side.argument >= 0 && c->watches[side.argument] & JET_FOLLOWS_UNSET) {
        side.start = jet_build_shadow_start(c, side.argument, offsetof(struct jet_reach, unset));
        side.address = jet_build_offset(ir, side.start, access->bounds.offset);
    }
    return side;
}

/* NULL for a type whose shadow in memory is not that of its value. */
static LLVMTypeRef stored_shadow_type(const struct jet_ir *ir, LLVMTypeRef type)
{
    return jet_element_type(type) == ir->i1 ? NULL : jet_shadow_type(ir, type);
}

/* Goes on before the instruction, where the side has a shadow. Returns the block that is to follow. */
static LLVMBasicBlockRef open_side(struct jet_ir *ir, const struct side *side, LLVMValueRef instruction)
{
    if (!side->start) {
        LLVMPositionBuilderBefore(ir->builder, instruction);
        return NULL;
    }
    LLVMBasicBlockRef after = jet_open_gap(ir, instruction);
    jet_skip_unless(ir, LLVMBuildIsNotNull(ir->builder, side->start, ""), after);
    return after;
}

static void close_side(struct jet_ir *ir, LLVMBasicBlockRef after)
{
    if (after)
        LLVMBuildBr(ir->builder, after);
}

/* It is read after the value, and written before, so that a hand-off orders it too. */
static void load_shadow(struct follower *f, LLVMValueRef instruction)
{
    struct jet_ir *ir = f->ir;
    LLVMTypeRef type = stored_shadow_type(ir, LLVMTypeOf(instruction));
    struct side side = type ? find_side(f, instruction, false) : (struct side){0};
    if (!side.address)
        return;
    LLVMBasicBlockRef before = LLVMGetInstructionParent(instruction);
    LLVMBasicBlockRef after = open_side(ir, &side, LLVMGetNextInstruction(instruction));
    LLVMValueRef shadow =
        jet_build_load(ir, type, side.address, side.start ? 1 : LLVMGetAlignment(instruction));
    if (after) {
        /* The bytes may name another kernel's object. Those that were computed with have been reported. */
        shadow = LLVMBuildAnd(ir->builder, LLVMBuildLShr(ir->builder, shadow, jet_constant(type, 7), ""),
                              jet_every_byte(type, 1), "");
        LLVMValueRef byte =
            LLVMConstInt(jet_element_type(type),
                         jet_unset_byte(JET_FIRST_ARGUMENT_OBJECT + (unsigned)side.argument), false);
        bool is_vector = LLVMGetTypeKind(type) == LLVMVectorTypeKind;
        shadow = LLVMBuildMul(ir->builder, shadow,
                              is_vector ? jet_build_splat(ir, byte, jet_element_count(type)) : byte, "");
        LLVMBasicBlockRef from[] = {LLVMGetInsertBlock(ir->builder), before};
        close_side(ir, after);
        LLVMPositionBuilderBefore(ir->builder, LLVMGetFirstInstruction(after));
        LLVMValueRef merged = LLVMBuildPhi(ir->builder, type, "");
        LLVMAddIncoming(merged, (LLVMValueRef[]){shadow, LLVMConstNull(type)}, from, 2);
        shadow = merged;
    }
    jet_map_put(ir, &f->shadows.by_value, instruction, shadow);
    jet_values_add(ir, &f->sources, instruction);
}

static void report_if_unset(const struct follower *f, LLVMValueRef before, LLVMValueRef summary,
                            unsigned place, enum jet_unset_use use)
{
    struct jet_ir *ir = f->ir;
    LLVMBasicBlockRef after = jet_open_gap(ir, before);
    jet_skip_unless_rare(ir, LLVMBuildIsNotNull(ir->builder, summary, ""), after);
    JET_BUILD_REPORT(f->checker, "jet_checked_unset", ir->nothing, jet_i32(ir, place), jet_i32(ir, use),
                     summary);
    LLVMBuildBr(ir->builder, after);
}

static void check_value(const struct follower *f, LLVMValueRef before, LLVMValueRef value, unsigned place,
                        enum jet_unset_use use)
{
    LLVMValueRef shadow = jet_map_get(&f->shadows.by_value, value);
    LLVMPositionBuilderBefore(f->ir->builder, before);
    if (shadow)
        report_if_unset(f, before, jet_build_summary(f->ir, shadow), place, use);
}

static void check_address(const struct follower *f, const struct jet_checked_access *access)
{
    for (LLVMValueRef pointer = jet_pointer_of(access); is_offset_of(pointer);
         pointer = LLVMGetOperand(pointer, 0)) {
        LLVMValueRef index = LLVMIsAGetElementPtrInst(pointer) ? LLVMGetOperand(pointer, 1) : pointer;
        while (LLVMIsASExtInst(index) || LLVMIsAZExtInst(index))
            index = LLVMGetOperand(index, 0);
        check_value(f, access->instruction, index, access->place, JET_UNSET_ADDRESS);
    }
}

static bool is_on_global(const struct jet_checked_access *access)
{
    return access && access->spaces == 1U << JET_PORTABLE_GLOBAL;
}

static void check_result(const struct follower *f, const struct jet_checked_access *access,
                         LLVMValueRef shadow)
{
    struct jet_ir *ir = f->ir;
    LLVMTypeRef type = LLVMTypeOf(shadow);
    LLVMPositionBuilderBefore(ir->builder, access->instruction);
    LLVMValueRef copied = LLVMBuildLShr(ir->builder, shadow, jet_constant(type, 1), "");
    LLVMValueRef computed = LLVMBuildAnd(ir->builder, LLVMBuildXor(ir->builder, shadow, copied, ""),
                                         jet_every_byte(type, JET_IS_UNSET), "");
    LLVMBasicBlockRef after = jet_open_gap(ir, access->instruction);
    jet_skip_unless_rare(ir, jet_build_any(ir, LLVMBuildIsNotNull(ir->builder, computed, "")), after);
    JET_BUILD_REPORT(f->checker, "jet_checked_unset", ir->nothing, jet_i32(ir, access->place),
                     jet_i32(ir, JET_UNSET_RESULT), jet_build_summary(ir, shadow));
    LLVMBuildBr(ir->builder, after);
}

/* For a store, or an atomic operation that may replace the value whatever it was. */
static void store_shadow(const struct follower *f, LLVMValueRef instruction, LLVMValueRef value)
{
    struct jet_ir *ir = f->ir;
    const struct jet_checked_access *access = access_of(f, instruction, false);
    LLVMTypeRef type = stored_shadow_type(ir, LLVMTypeOf(value));
    LLVMValueRef shadow = type ? jet_shadow_of(&f->shadows, value) : NULL;
    if (is_on_global(access) && type && jet_map_get(&f->shadows.by_value, value))
        check_result(f, access, shadow);
    struct side side = find_side(f, instruction, false);
    if (!side.address)
        return;
    LLVMBasicBlockRef after = open_side(ir, &side, instruction);
    if (shadow)
        jet_build_store(ir, shadow, side.address, side.start ? 1 : LLVMGetAlignment(instruction));
    else
        jet_build_filling(f->checker, side.address,
                          jet_i64(ir, (int64_t)LLVMStoreSizeOfType(ir->layout, LLVMTypeOf(value))), false);
    close_side(ir, after);
}

static void update_shadow(const struct follower *f, LLVMValueRef update)
{
    struct jet_ir *ir = f->ir;
    const struct jet_checked_access *access = access_of(f, update, false);
    if (is_on_global(access))
        check_value(f, update, LLVMGetOperand(update, 1), access->place, JET_UNSET_RESULT);
    LLVMValueRef old = jet_map_get(&f->shadows.by_value, update);
    if (!old)
        return;
    LLVMValueRef next = LLVMGetNextInstruction(old);
    if (is_on_global(access)) {
        check_value(f, next, update, access->place, JET_UNSET_RESULT);
        return;
    }
    struct side side = find_side(f, update, false);
    LLVMBasicBlockRef after = jet_open_gap(ir, next);
    jet_skip_unless_rare(ir, LLVMBuildIsNotNull(ir->builder, old, ""), after);
    jet_build_store(ir, jet_build_computed(ir, old), side.address, 1);
    LLVMBuildBr(ir->builder, after);
}

static void fill_shadow(struct jet_ir *ir, const struct side *target, LLVMValueRef call, LLVMValueRef byte)
{
    LLVMValueRef fill = LLVMBuildMemSet(ir->builder, target->address, byte, LLVMGetOperand(call, 2), 1);
    LLVMAttributeRef alignment =
        LLVMGetCallSiteEnumAttribute(call, 1, LLVMGetEnumAttributeKindForName("align", 5));
    if (alignment && !target->start)
        LLVMAddCallSiteAttribute(fill, 1, alignment);
}

static void copy_shadow(const struct follower *f, LLVMValueRef call)
{
    struct jet_ir *ir = f->ir;
    bool is_fill = LLVMIsAMemSetInst(call) != NULL;
    struct side target = find_side(f, call, false);
    if (!target.address)
        return;
    struct side source = is_fill ? (struct side){0} : find_side(f, call, true);
    LLVMBasicBlockRef after = open_side(ir, &target, call);
    if (!source.address || source.start)
        fill_shadow(ir, &target, call,
                    is_fill ? jet_shadow_of(&f->shadows, LLVMGetOperand(call, 1)) : jet_constant(ir->i8, 0));
    if (source.start && !after)
        after = jet_open_gap(ir, call);
    if (source.start)
        jet_skip_unless(ir, LLVMBuildIsNotNull(ir->builder, source.start, ""), after);
    if (source.address && (source.start || target.start)) {
        LLVMBuildMemMove(ir->builder, target.address, 1, source.address, 1, LLVMGetOperand(call, 2));
    } else if (source.address) {
        LLVMValueRef copy = jet_build_copy(ir, call);
        LLVMSetOperand(copy, 0, target.address);
        LLVMSetOperand(copy, 1, source.address);
    }
    close_side(ir, after);
}

static bool computes_in_place(LLVMValueRef instruction)
{
    return LLVMIsAAtomicRMWInst(instruction) && LLVMGetAtomicRMWBinOp(instruction) != LLVMAtomicRMWBinOpXchg;
}

static void follow_write(const struct follower *f, LLVMValueRef instruction)
{
    if (LLVMIsAMemIntrinsic(instruction))
        copy_shadow(f, instruction);
    else if (computes_in_place(instruction))
        update_shadow(f, instruction);
    else if (LLVMIsAStoreInst(instruction))
        store_shadow(f, instruction, LLVMGetOperand(instruction, 0));
    else if (LLVMIsAAtomicRMWInst(instruction) || LLVMIsAAtomicCmpXchgInst(instruction))
        store_shadow(f, instruction, LLVMGetOperand(instruction, LLVMIsAAtomicRMWInst(instruction) ? 1 : 2));
}

static void start_at_mark(struct follower *f, LLVMValueRef mark)
{
    unsigned object = jet_list_variable(f->checker, mark, (uint64_t)jet_constant_operand(mark, 1),
                                        jet_constant_operand(mark, 0));
    jet_map_put(f->ir, &f->shadows.by_value, mark, LLVMConstInt(f->ir->i8, jet_unset_byte(object), false));
    jet_values_add(f->ir, &f->sources, mark);
    struct jet_values users = jet_users(f->ir, mark);
    JET_EACH_VALUE (user, users)
        make_twin(f, user);
}

void jet_follow_unset_values(struct jet_checker *c)
{
    struct jet_ir *ir = c->ir;
    if (!JET_CHECKS(c, UNINITIALIZED))
        return;
    struct follower f = {c, ir, .shadows = {.ir = ir}};
    for (const struct jet_checked_access *access = c->accesses; access < c->accesses + c->access_count;
         access++)
        jet_map_put(ir, &f.accesses[LLVMIsAMemIntrinsic(access->instruction) && access->operand == 1],
                    access->instruction, access);
    choose_memory(&f);

    struct jet_values instructions = jet_instructions(ir, c->kernel->body);
    JET_EACH_VALUE (instruction, instructions)
        if (is_unset_mark(instruction))
            start_at_mark(&f, instruction);
    JET_EACH_VALUE (instruction, instructions)
        if (LLVMIsALoadInst(instruction) || computes_in_place(instruction))
            load_shadow(&f, instruction);
    jet_derive_shadows(&f.shadows, c->kernel->body, f.sources);

    for (size_t i = 0; i < c->access_count; i++)
        check_address(&f, &c->accesses[i]);
    JET_EACH_VALUE (instruction, instructions)
        follow_write(&f, instruction);
    struct jet_values decisions = jet_find_calls(c, JET_MARK_DECISION);
    JET_EACH_VALUE (mark, decisions) {
        check_value(&f, mark, LLVMGetOperand(mark, 0), (unsigned)jet_constant_operand(mark, 1),
                    JET_UNSET_BRANCH);
        LLVMInstructionEraseFromParent(mark);
    }
    struct jet_values marks = jet_find_calls(c, JET_MARK_UNSET);
    JET_EACH_VALUE (mark, marks)
        jet_replace(mark, jet_constant(ir->i8, 0));
}
