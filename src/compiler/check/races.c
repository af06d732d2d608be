/*
 * Watch local memory for races.
 *
 * Each grain of it, of up to four bytes, has two words of shadow for each action. For plain writes they hold
 * the last writer's tag and value, since work-items that write the same value do no harm. For other actions
 * they hold the tags of two different work-items, so that one of them is not the one who comes to write.
 * A race is a rival's tag from this epoch and another work-item. Shadows lie as the memory does, so a
 * contiguous access has contiguous shadows.
 *
 * Lanes that share a grain all read its shadow before any of them writes it. So each reads it once more
 * afterwards, at an address that LLVM cannot tell is the same, and learns whether another lane has won.
 */
#include "compiler/check/checker.h"
#include "support/arith.h"

#include <stddef.h>

enum {
    /* Two for each action, and one for the second look at a write. */
    MAX_SUSPECTS = 2 * JET_ACTION_COUNT,
};

struct watch {
    const struct jet_checker *checker;
    struct jet_ir *ir;
    const struct jet_checked_access *access;
    unsigned rivals;
    const unsigned *planes; /* the first of each action's two */
    unsigned party_size;    /* so many work-items count as one */
    unsigned grain;
    LLVMValueRef shadow; /* of the access, in the first plane */
    LLVMValueRef tag;
};

struct suspect {
    LLVMValueRef tag;
    LLVMValueRef is_rival;
    enum jet_action action;
};

#define LAUNCH_FIELD(w, field)                                                                               \
    jet_build_launch_field((w)->checker, offsetof(struct jet_checked_launch, field))

static unsigned epoch_shift(const struct watch *w)
{
    return jet_tag_epoch_shift(&w->checker->kernel->asked.facts);
}

static LLVMValueRef word_address(const struct watch *w, LLVMValueRef shadow, enum jet_action action,
                                 unsigned word)
{
    LLVMValueRef plane = jet_i64(w->ir, w->planes[action] + word);
    return jet_build_offset(w->ir, shadow,
                            LLVMBuildMul(w->ir->builder, LAUNCH_FIELD(w, plane_size), plane, ""));
}

static LLVMValueRef load_word(const struct watch *w, LLVMValueRef shadow, enum jet_action action,
                              unsigned word)
{
    return jet_build_load(w->ir, w->ir->i32, word_address(w, shadow, action, word), 4);
}

static struct suspect examine(const struct watch *w, LLVMValueRef shadow, enum jet_action action,
                              unsigned word)
{
    int64_t party = (int64_t)w->party_size << JET_TAG_ITEM_SHIFT;
    int64_t epoch = 1 << epoch_shift(w);
    LLVMValueRef tag = load_word(w, shadow, action, word);
    LLVMValueRef difference = jet_build_step(w->ir, LLVMBuildXor(w->ir->builder, tag, w->tag, ""), -party);
    return (struct suspect){
        tag, LLVMBuildICmp(w->ir->builder, LLVMIntULT, difference, jet_i32(w->ir, epoch - party), ""),
        action};
}

/* `value` is NULL unless this is a plain write too. */
static struct suspect examine_writer(const struct watch *w, LLVMValueRef shadow, LLVMValueRef value)
{
    struct suspect writer = examine(w, shadow, JET_WRITE, 0);
    if (value) {
        LLVMValueRef differs =
            LLVMBuildICmp(w->ir->builder, LLVMIntNE, load_word(w, shadow, JET_WRITE, 1), value, "");
        writer.is_rival = LLVMBuildAnd(w->ir->builder, writer.is_rival, differs, "");
    }
    return writer;
}

static void report_rivals(const struct watch *w, const struct suspect *suspects, unsigned count,
                          LLVMValueRef within)
{
    struct jet_ir *ir = w->ir;
    LLVMValueRef any = jet_constant(ir->i1, 0);
    for (unsigned i = 0; i < count; i++)
        any = LLVMBuildOr(ir->builder, suspects[i].is_rival, any, "");
    LLVMBasicBlockRef race = jet_new_block(ir, "race");
    LLVMBasicBlockRef after = jet_new_block(ir, "");
    jet_build_rare_branch(ir, LLVMBuildNot(ir->builder, any, ""), after, race);

    LLVMPositionBuilderAtEnd(ir->builder, race);
    LLVMValueRef tag = jet_i32(ir, 0);
    LLVMValueRef action = tag;
    for (unsigned i = 0; i < count; i++) {
        tag = LLVMBuildSelect(ir->builder, suspects[i].is_rival, suspects[i].tag, tag, "");
        action =
            LLVMBuildSelect(ir->builder, suspects[i].is_rival, jet_i32(ir, suspects[i].action), action, "");
    }
    LLVMValueRef address = LLVMBuildPtrToInt(ir->builder, jet_pointer_of(w->access), ir->i64, "");
    JET_BUILD_REPORT(w->checker, "jet_checked_race", ir->nothing, jet_site_of(w->checker, w->access), w->tag,
                     LLVMBuildAdd(ir->builder, address, within, ""), tag, action);
    LLVMBuildBr(ir->builder, after);
    LLVMPositionBuilderAtEnd(ir->builder, after);
}

/* The first work-item of the epoch takes word 0, and any other word 1. */
static void leave_tag(const struct watch *w, LLVMValueRef shadow, LLVMValueRef same_shadow)
{
    struct jet_ir *ir = w->ir;
    enum jet_action action = w->access->action;
    LLVMValueRef first = load_word(w, shadow, action, 0);
    LLVMValueRef is_current =
        LLVMBuildICmp(ir->builder, LLVMIntULT, LLVMBuildXor(ir->builder, first, w->tag, ""),
                      jet_i32(ir, 1 << epoch_shift(w)), "");
    jet_build_store(ir, LLVMBuildSelect(ir->builder, is_current, first, w->tag, ""),
                    word_address(w, shadow, action, 0), 4);

    LLVMBasicBlockRef second = jet_new_block(ir, "second");
    LLVMBasicBlockRef after = jet_new_block(ir, "");
    LLVMBuildCondBr(ir->builder, examine(w, same_shadow, action, 0).is_rival, second, after);
    LLVMPositionBuilderAtEnd(ir->builder, second);
    jet_build_store(ir, w->tag, word_address(w, shadow, action, 1), 4);
    LLVMBuildBr(ir->builder, after);
    LLVMPositionBuilderAtEnd(ir->builder, after);
}

/* What a plain write puts into the grain that starts `within` bytes from its address. */
static LLVMValueRef build_written(const struct watch *w, LLVMValueRef within)
{
    struct jet_ir *ir = w->ir;
    LLVMValueRef instruction = w->access->instruction;
    LLVMTypeRef type = LLVMIntTypeInContext(ir->context, 8 * w->grain);
    LLVMValueRef value = LLVMGetOperand(instruction, !LLVMIsAStoreInst(instruction));
    LLVMTypeKind kind = LLVMGetTypeKind(jet_element_type(LLVMTypeOf(value)));
    if (LLVMIsAMemSetInst(instruction)) {
        value = LLVMBuildMul(ir->builder, LLVMBuildZExtOrBitCast(ir->builder, value, type, ""),
                             jet_constant(type, 0x01010101), "");
    } else if (LLVMIsAMemIntrinsic(instruction)) {
        value = jet_build_load(ir, type, jet_build_offset(ir, value, within), 1);
    } else if (kind == LLVMStructTypeKind || kind == LLVMArrayTypeKind ||
               jet_bits_of(ir, LLVMTypeOf(value)) % 8) {
        return jet_i32(ir, 0);
    } else {
        if (kind == LLVMPointerTypeKind)
            value = LLVMBuildPtrToInt(ir->builder, value, jet_type_like(LLVMTypeOf(value), ir->i64), "");
        unsigned count = jet_bits_of(ir, LLVMTypeOf(value)) / (8 * w->grain);
        value = LLVMBuildBitCast(ir->builder, value, count > 1 ? LLVMVectorType(type, count) : type, "");
        if (count > 1)
            value = LLVMBuildExtractElement(
                ir->builder, value, LLVMBuildUDiv(ir->builder, within, jet_i64(ir, w->grain), ""), "");
    }
    return LLVMBuildZExtOrBitCast(ir->builder, LLVMBuildFreeze(ir->builder, value, ""), ir->i32, "");
}

static void watch_grain(const struct watch *w, LLVMValueRef within)
{
    struct jet_ir *ir = w->ir;
    LLVMValueRef shadow = jet_build_offset(
        ir, w->shadow, LLVMBuildMul(ir->builder, within, jet_i64(ir, JET_SHADOW_SCALE / w->grain), ""));
    LLVMValueRef same_shadow = jet_build_offset(ir, shadow, LAUNCH_FIELD(w, zero));
    LLVMValueRef value = w->access->action == JET_WRITE ? build_written(w, within) : NULL;

    struct suspect suspects[MAX_SUSPECTS];
    unsigned count = 0;
    for (enum jet_action action = 0; action < JET_ACTION_COUNT; action++) {
        if (!(w->rivals >> action & 1))
            continue;
        suspects[count++] =
            action == JET_WRITE ? examine_writer(w, shadow, value) : examine(w, shadow, action, 0);
        if (action != JET_WRITE)
            suspects[count++] = examine(w, shadow, action, 1);
    }
    if (value) {
        jet_build_store(ir, w->tag, word_address(w, shadow, JET_WRITE, 0), 4);
        jet_build_store(ir, value, word_address(w, shadow, JET_WRITE, 1), 4);
        suspects[count++] = examine_writer(w, same_shadow, value);
    } else {
        leave_tag(w, shadow, same_shadow);
    }
    report_rivals(w, suspects, count, within);
}

static LLVMValueRef build_tag(const struct watch *w)
{
    struct jet_ir *ir = w->ir;
    LLVMValueRef clock = LLVMGetParam(w->checker->kernel->body, w->checker->clock_parameter);
    LLVMValueRef epoch = jet_build_step(ir, jet_build_load(ir, ir->i32, clock, 4), 1);
    LLVMValueRef item =
        LLVMBuildShl(ir->builder, jet_build_linear_local_id(w->checker), jet_i32(ir, JET_TAG_ITEM_SHIFT), "");
    LLVMValueRef tag = LLVMBuildAdd(
        ir->builder, LLVMBuildShl(ir->builder, epoch, jet_i32(ir, epoch_shift(w)), ""), item, "");
    return jet_build_step(ir, tag, (int64_t)jet_min(w->access->place, JET_TAG_NO_PLACE));
}

/* It is an offset from the pointer, so that the vectorizer sees the same stride in the same scratch. */
static LLVMValueRef build_shadow(const struct watch *w, LLVMValueRef object)
{
    struct jet_ir *ir = w->ir;
    LLVMBuilderRef builder = ir->builder;
    LLVMValueRef pointer = jet_pointer_of(w->access);
    LLVMValueRef memory = LAUNCH_FIELD(w, launch.local_memory);
    LLVMValueRef anchor = object ? LLVMBuildPtrToInt(builder, object, ir->i64, "") : memory;
    LLVMValueRef offset =
        object ? w->access->bounds.offset
               : LLVMBuildSub(builder, LLVMBuildPtrToInt(builder, pointer, ir->i64, ""), memory, "");
    LLVMValueRef start =
        LLVMBuildMul(builder, LLVMBuildSub(builder, anchor, memory, ""), jet_i64(ir, JET_SHADOW_SCALE), "");
    LLVMValueRef distance =
        LLVMBuildSub(builder, LLVMBuildAdd(builder, LAUNCH_FIELD(w, shadow), start, ""), anchor, "");
    LLVMValueRef spread = LLVMBuildMul(builder, offset, jet_i64(ir, JET_SHADOW_SCALE / w->grain - 1), "");
    return jet_build_offset(ir, jet_build_offset(ir, pointer, spread), distance);
}

/* `object` is NULL if all of local memory has one grain. */
static void watch_access(struct watch *w, LLVMValueRef object)
{
    struct jet_ir *ir = w->ir;
    LLVMBasicBlockRef after = jet_open_gap(ir, w->access->instruction);
    if (!w->access->only_object) {
        LLVMValueRef address = LLVMBuildPtrToInt(ir->builder, jet_pointer_of(w->access), ir->i64, "");
        LLVMValueRef offset = LLVMBuildSub(ir->builder, address, LAUNCH_FIELD(w, launch.local_memory), "");
        jet_skip_unless(
            ir, LLVMBuildICmp(ir->builder, LLVMIntULT, offset, LAUNCH_FIELD(w, launch.local_memory_size), ""),
            after);
    }
    w->tag = build_tag(w);
    w->shadow = build_shadow(w, object);

    LLVMValueRef length = jet_length_of(w->checker, w->access);
    if (LLVMIsAMemIntrinsic(w->access->instruction)) {
        jet_skip_unless(ir, LLVMBuildIsNotNull(ir->builder, length, ""), after);
        struct jet_loop grains = jet_begin_loop(ir, length, w->grain, "grain");
        watch_grain(w, grains.index);
        jet_end_loop(ir, &grains);
    } else {
        for (int64_t within = 0; within < LLVMConstIntGetSExtValue(length); within += w->grain)
            watch_grain(w, jet_i64(ir, within));
    }
    LLVMBuildBr(ir->builder, after);
}

void jet_watch_local_memory(struct jet_checker *c)
{
    if (!c->clock_parameter || !JET_CHECKS(c, LOCAL_RACES) || c->kernel->found.may_part)
        return;
    const unsigned *rivals = jet_find_rivals(c);
    /* By parameter, and under 0 for all of them: a bit for each grain that is used. */
    unsigned *grains = JET_NEW(c->ir, unsigned, LLVMCountParams(c->kernel->body));
    unsigned actions = 0;
    bool knows_objects = true;
    for (size_t i = 0; i < c->access_count; i++) {
        const struct jet_checked_access *access = &c->accesses[i];
        if (!rivals[i])
            continue;
        actions |= 1U << access->action;
        knows_objects &= access->only_object != NULL;
        grains[0] |= jet_grain_of(c, access);
        if (access->only_object)
            grains[jet_parameter_index(access->only_object)] |= jet_grain_of(c, access);
    }
    unsigned planes[JET_ACTION_COUNT];
    for (unsigned action = 0; action < JET_ACTION_COUNT; action++) {
        planes[action] = c->plane_count;
        c->plane_count += 2 * (actions >> action & 1);
    }
    for (size_t i = 0; i < c->access_count; i++) {
        if (!rivals[i])
            continue;
        LLVMValueRef object = knows_objects ? c->accesses[i].only_object : NULL;
        unsigned used = grains[object ? jet_parameter_index(object) : 0];
        watch_access(&(struct watch){c, c->ir, &c->accesses[i], rivals[i], planes, c->party_size,
                                     .grain = used & -used},
                     object);
    }
}
