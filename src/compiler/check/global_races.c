/*
 * Watch an argument's memory for races, with the tags and notes of abi/check.h.
 *
 * The code only looks for another work-item's tag from this launch. The run time decides whether a barrier
 * lies between. Lanes that share a grain all read its tag before any of them writes it, so each reads it once
 * more afterwards, as in races.c.
 *
 * A value is written before its tag, so that whoever finds the tag can compare the values.
 */
#include "compiler/check/checker.h"
#include "compiler/prepare/prepare.h"
#include "support/arith.h"

#include <stddef.h>

enum {
    /* Longer accesses are left to the run time. */
    MAX_GRAINS = 16,
};

struct watch {
    const struct jet_checker *checker;
    struct jet_ir *ir;
    const struct jet_checked_access *access;
    int argument;
    unsigned grain;
    LLVMTypeRef type;                             /* a word for each grain of the access */
    LLVMValueRef offset;                          /* in each plane */
    LLVMValueRef first_tag, tag_count, tag, note; /* of that type */
};

static LLVMValueRef spread(const struct watch *w, LLVMValueRef word)
{
    return w->type == w->ir->i32 ? word : jet_build_splat(w->ir, word, jet_element_count(w->type));
}

static LLVMValueRef narrow(const struct watch *w, LLVMValueRef number)
{
    return LLVMBuildTrunc(w->ir->builder, number, w->ir->i32, "");
}

#define LAUNCH_FIELD(w, field)                                                                               \
    jet_build_launch_field((w)->checker, offsetof(struct jet_checked_launch, field))

static LLVMValueRef plane(const struct watch *w, size_t planes, enum jet_party party)
{
    return jet_build_shadow_start(w->checker, w->argument, planes + party * sizeof(void *));
}

static LLVMValueRef tags(const struct watch *w, enum jet_party party)
{
    return jet_build_offset(w->ir, plane(w, offsetof(struct jet_reach, tags), party), w->offset);
}

static LLVMValueRef notes(const struct watch *w, enum jet_party party)
{
    return jet_build_offset(w->ir, plane(w, offsetof(struct jet_reach, notes), party), w->offset);
}

static LLVMValueRef load(const struct watch *w, LLVMValueRef words)
{
    return jet_build_load(w->ir, w->type, words, 4);
}

static LLVMValueRef load_again(const struct watch *w, enum jet_party party)
{
    return load(w, jet_build_offset(w->ir, tags(w, party), LAUNCH_FIELD(w, zero)));
}

static LLVMValueRef is_current(const struct watch *w, LLVMValueRef tag)
{
    return LLVMBuildICmp(w->ir->builder, LLVMIntULT, LLVMBuildSub(w->ir->builder, tag, w->first_tag, ""),
                         w->tag_count, "");
}

static LLVMValueRef is_foreign(const struct watch *w, LLVMValueRef tag)
{
    return LLVMBuildICmp(w->ir->builder, LLVMIntNE, tag, w->tag, "");
}

static LLVMValueRef has_rival(const struct watch *w, enum jet_party party)
{
    LLVMValueRef tag = load(w, tags(w, party));
    return LLVMBuildAnd(w->ir->builder, is_current(w, tag), is_foreign(w, tag), "");
}

static void describe_work_item(struct watch *w)
{
    struct jet_ir *ir = w->ir;
    const struct jet_checker *c = w->checker;
    LLVMValueRef id = jet_i32(ir, 0);
    for (unsigned d = 3; d-- > 0;) {
        LLVMValueRef own =
            LLVMBuildSub(ir->builder, narrow(w, jet_build_parameter(c->kernel, JET_GLOBAL_ID, d)),
                         narrow(w, jet_build_parameter(c->kernel, JET_GLOBAL_OFFSET, d)), "");
        id = LLVMBuildMul(ir->builder, id, narrow(w, jet_build_parameter(c->kernel, JET_GLOBAL_SIZE, d)), "");
        id = LLVMBuildAdd(ir->builder, id, own, "");
    }
    LLVMValueRef first_tag = narrow(w, LAUNCH_FIELD(w, first_tag));
    w->first_tag = spread(w, first_tag);
    w->tag_count = spread(w, narrow(w, LAUNCH_FIELD(w, tag_count)));
    w->tag = spread(w, LLVMBuildAdd(ir->builder, first_tag, id, ""));

    size_t site = jet_min((size_t)w->access->place * JET_ACTION_COUNT, JET_NOTE_NO_SITE) + w->access->action;
    LLVMValueRef epoch = jet_i32(ir, 0);
    if (c->has_epochs) {
        LLVMValueRef clock = LLVMGetParam(c->kernel->body, c->clock_parameter);
        epoch = jet_build_load(ir, ir->i32,
                               jet_build_step(ir, clock, offsetof(struct jet_group_clock, global_epoch)), 4);
    }
    w->note =
        spread(w, jet_build_step(ir, LLVMBuildShl(ir->builder, epoch, jet_i32(ir, JET_NOTE_EPOCH_SHIFT), ""),
                                 (int64_t)site));
}

static void ask_run_time(const struct watch *w, LLVMValueRef flags)
{
    const struct jet_checked_access *access = w->access;
    JET_BUILD_REPORT(w->checker, "jet_checked_global", w->ir->nothing, jet_site_of(w->checker, access),
                     access->bounds.object, access->bounds.offset, jet_length_of(w->checker, access), flags);
}

static void leave_first_reader(const struct watch *w)
{
    struct jet_ir *ir = w->ir;
    LLVMValueRef tag = load(w, tags(w, JET_FIRST_READER));
    LLVMValueRef is_free = LLVMBuildNot(ir->builder, is_current(w, tag), "");
    if (w->checker->has_epochs)
        is_free = LLVMBuildOr(ir->builder, is_free, LLVMBuildNot(ir->builder, is_foreign(w, tag), ""), "");
    LLVMBasicBlockRef next = jet_new_block(ir, "");
    jet_skip_unless(ir, jet_build_any(ir, is_free), next);
    LLVMValueRef note = w->note;
    LLVMValueRef own = w->tag;
    if (w->type != ir->i32) {
        note = LLVMBuildSelect(ir->builder, is_free, note, load(w, notes(w, JET_FIRST_READER)), "");
        own = LLVMBuildSelect(ir->builder, is_free, own, tag, "");
    }
    jet_build_store(ir, note, notes(w, JET_FIRST_READER), 4);
    jet_build_store(ir, own, tags(w, JET_FIRST_READER), 4);
    jet_go_on_in(ir, next);
}

/* Once two have read a grain, one of them is not the one who comes to write it. */
static void watch_read(const struct watch *w, LLVMBasicBlockRef after)
{
    struct jet_ir *ir = w->ir;
    LLVMBasicBlockRef next = jet_new_block(ir, "");
    jet_skip_unless_rare(ir, jet_build_any(ir, has_rival(w, JET_WRITER)), next);
    ask_run_time(w, jet_i32(ir, 0));
    jet_go_on_in(ir, next);

    leave_first_reader(w);
    LLVMValueRef is_due = is_foreign(w, load_again(w, JET_FIRST_READER));
    if (!w->checker->has_epochs)
        is_due = LLVMBuildAnd(
            ir->builder, is_due,
            LLVMBuildNot(ir->builder, is_current(w, load(w, tags(w, JET_OTHER_READER))), ""), "");
    jet_skip_unless(ir, jet_build_any(ir, is_due), after);
    jet_build_store(ir, w->note, notes(w, JET_OTHER_READER), 4);
    jet_build_store(ir, w->tag, tags(w, JET_OTHER_READER), 4);
    LLVMBuildBr(ir->builder, after);
}

/* Whether the memory holds something else than the store's value, in a grain that has a rival. */
static LLVMValueRef build_differs(const struct watch *w, LLVMValueRef rivals)
{
    struct jet_ir *ir = w->ir;
    if (w->access->ends_update)
        return jet_build_any(ir, rivals);
    LLVMValueRef value = LLVMBuildFreeze(ir->builder, LLVMGetOperand(w->access->instruction, 0), "");
    if (LLVMGetTypeKind(jet_element_type(LLVMTypeOf(value))) == LLVMPointerTypeKind)
        value = LLVMBuildPtrToInt(ir->builder, value, jet_type_like(LLVMTypeOf(value), ir->i64), "");
    LLVMTypeRef type = jet_type_like(w->type, LLVMIntTypeInContext(ir->context, 8 * w->grain));
    LLVMValueRef differs =
        LLVMBuildICmp(ir->builder, LLVMIntNE, LLVMBuildBitCast(ir->builder, value, type, ""),
                      jet_build_load(ir, type, jet_pointer_of(w->access), 1), "");
    return jet_build_any(ir, LLVMBuildAnd(ir->builder, differs, rivals, ""));
}

static void look_before_write(const struct watch *w, LLVMBasicBlockRef after)
{
    struct jet_ir *ir = w->ir;
    LLVMValueRef writers = has_rival(w, JET_WRITER);
    LLVMValueRef readers = LLVMConstNull(LLVMTypeOf(writers));
    if (w->checker->watches[w->argument] & JET_WATCHES_READERS)
        readers =
            LLVMBuildOr(ir->builder, has_rival(w, JET_FIRST_READER), has_rival(w, JET_OTHER_READER), "");
    jet_skip_unless_rare(ir, jet_build_any(ir, LLVMBuildOr(ir->builder, writers, readers, "")), after);
    LLVMValueRef differs = build_differs(w, writers);
    jet_skip_unless(ir, LLVMBuildOr(ir->builder, differs, jet_build_any(ir, readers), ""), after);
    ask_run_time(w, LLVMBuildZExt(ir->builder, differs, ir->i32, ""));
    LLVMBuildBr(ir->builder, after);
}

static void leave_writer(const struct watch *w, LLVMBasicBlockRef after)
{
    struct jet_ir *ir = w->ir;
    jet_build_store(ir, w->note, notes(w, JET_WRITER), 4);
    jet_build_store(ir, w->tag, tags(w, JET_WRITER), 4);
    LLVMValueRef winners = is_foreign(w, load_again(w, JET_WRITER));
    jet_skip_unless_rare(ir, jet_build_any(ir, winners), after);
    jet_skip_unless(ir, build_differs(w, winners), after);
    ask_run_time(w, jet_i32(ir, JET_WRITE_DIFFERS));
    LLVMBuildBr(ir->builder, after);
}

/* 0 if it has no fixed and short length, or if its value cannot be cut into grains. */
static unsigned count_grains(const struct watch *w)
{
    LLVMValueRef instruction = w->access->instruction;
    int64_t length;
    if (LLVMIsAMemIntrinsic(instruction) ||
        !jet_constant_value(jet_length_of(w->checker, w->access), &length) ||
        length > (int64_t)MAX_GRAINS * w->grain)
        return 0;
    if (w->access->action == JET_WRITE) {
        LLVMTypeRef type = jet_accessed_type(instruction);
        LLVMTypeKind kind = LLVMGetTypeKind(type);
        if (kind == LLVMStructTypeKind || kind == LLVMArrayTypeKind || jet_bits_of(w->ir, type) != 8 * length)
            return 0;
    }
    return (unsigned)length / w->grain;
}

/* Goes on before the instruction, if the argument has shadows. Returns where to go afterwards. */
static LLVMBasicBlockRef open_before(const struct watch *w, LLVMValueRef instruction)
{
    LLVMValueRef start = plane(w, offsetof(struct jet_reach, tags), JET_WRITER);
    LLVMBasicBlockRef after = jet_open_gap(w->ir, instruction);
    jet_skip_unless(w->ir, LLVMBuildIsNotNull(w->ir->builder, start, ""), after);
    return after;
}

void jet_watch_global_access(const struct jet_checker *c, const struct jet_checked_access *access)
{
    struct jet_ir *ir = c->ir;
    struct watch w = {c, ir, access, .argument = jet_argument_of(c, access)};
    w.grain = w.argument >= 0 ? c->watches[w.argument] & JET_GRAIN_MASK : 0;
    if (w.grain == 0 || access->starts_update)
        return;
    LLVMPositionBuilderBefore(ir->builder, access->instruction);
    unsigned count = count_grains(&w);
    if (count == 0) {
        ask_run_time(&w, jet_i32(ir, JET_LEAVES_TAGS | (access->ends_update ? JET_WRITE_DIFFERS : 0)));
        return;
    }
    w.type = count > 1 ? LLVMVectorType(ir->i32, count) : ir->i32;
    w.offset = LLVMBuildMul(ir->builder, access->bounds.offset, jet_i64(ir, JET_SHADOW_SCALE / w.grain), "");
    describe_work_item(&w);
    if (access->action != JET_WRITE) {
        watch_read(&w, open_before(&w, access->instruction));
        return;
    }
    look_before_write(&w, open_before(&w, access->instruction));
    leave_writer(&w, open_before(&w, LLVMGetNextInstruction(access->instruction)));
}
