/* What can be told of an access by itself, once it is known to be within its object. */
#include "compiler/check/checker.h"

#include <stddef.h>

/* Objects are taken to start as aligned as can be, as they would on a device that has copies of them. */
static void check_alignment(const struct jet_checker *c, const struct jet_checked_access *access)
{
    struct jet_ir *ir = c->ir;
    uint64_t mask = jet_alignment_of(access) - 1;
    LLVMValueRef offset = access->bounds.offset;
    if (mask == 0 ||
        (!access->may_be_guessed && (jet_llvm_known_bits(offset, ir->layout).zeros & mask) == mask))
        return;
    LLVMBasicBlockRef after = jet_open_gap(ir, access->instruction);
    LLVMValueRef object = access->bounds.object;
    if (access->may_be_guessed) {
        offset = LLVMBuildPtrToInt(ir->builder, jet_pointer_of(access), ir->i64, "");
        object = jet_i32(ir, JET_GUESSED_OBJECT);
    }
    LLVMValueRef excess = LLVMBuildAnd(ir->builder, LLVMBuildTrunc(ir->builder, offset, ir->i32, ""),
                                       jet_i32(ir, (int64_t)mask), "");
    jet_skip_unless_rare(ir, LLVMBuildIsNotNull(ir->builder, excess, ""), after);
    JET_BUILD_REPORT(c, "jet_checked_misaligned", ir->nothing, jet_site_of(c, access), object, offset,
                     jet_length_of(c, access), jet_i32(ir, (int64_t)mask + 1));
    LLVMBuildBr(ir->builder, after);
}

static void check_read(const struct jet_checker *c, const struct jet_checked_access *access)
{
    struct jet_ir *ir = c->ir;
    uint32_t suspects = c->kernel->asked.facts.write_only_arguments;
    int argument = jet_argument_of(c, access);
    bool may_be_suspect = access->only_object
                              ? argument >= 0 && argument < JET_KNOWN_VALUES && suspects >> argument & 1
                              : suspects && access->spaces >> JET_PORTABLE_GLOBAL & 1;
    if (!may_be_suspect)
        return;
    LLVMPositionBuilderBefore(ir->builder, access->instruction);
    JET_BUILD_REPORT(c, "jet_checked_read", ir->nothing, jet_site_of(c, access), access->bounds.object,
                     access->bounds.offset, jet_length_of(c, access));
}

static bool uses_old_value(const struct jet_checked_access *access)
{
    LLVMValueRef instruction = access->instruction;
    if (LLVMIsAAtomicRMWInst(instruction))
        return LLVMGetAtomicRMWBinOp(instruction) != LLVMAtomicRMWBinOpXchg || LLVMGetFirstUse(instruction);
    return !jet_writes(access) || LLVMIsAAtomicCmpXchgInst(instruction);
}

void jet_check_use(const struct jet_checker *c, const struct jet_checked_access *access)
{
    if (JET_CHECKS(c, ALIGNMENT))
        check_alignment(c, access);
    if (JET_CHECKS(c, WRITE_ONLY) && uses_old_value(access))
        check_read(c, access);
}

void jet_note_footprint(const struct jet_checker *c, const struct jet_checked_access *access)
{
    struct jet_ir *ir = c->ir;
    int argument = jet_argument_of(c, access);
    /* Kernels that run at the same time may share memory by way of atomics. */
    if (!c->kernel->asked.facts.wants_footprints || argument < 0 || c->shares_by_atomics ||
        access->action > JET_WRITE)
        return;
    c->watches[argument] |= JET_NOTES_FOOTPRINT;
    LLVMValueRef start = jet_build_shadow_start(
        c, argument, offsetof(struct jet_reach, footprints) + jet_writes(access) * sizeof(void *));
    LLVMBasicBlockRef after = jet_open_gap(ir, access->instruction);
    jet_skip_unless(ir, LLVMBuildIsNotNull(ir->builder, start, ""), after);
    jet_build_filling(c, jet_build_offset(ir, start, access->bounds.offset), jet_length_of(c, access), true);
    LLVMBuildBr(ir->builder, after);
}
