/*
 * Find the arguments whose memory could have a race at all.
 *
 * That takes a plain write to it, or to an argument that may overlap it. Where every access keeps to the
 * element of the work-item's own id, there is none. Tags cannot follow data that is handed on by atomics, so
 * a kernel that may do that is not watched.
 */
#include "compiler/check/checker.h"
#include "support/arith.h"

static bool may_order_global(LLVMValueRef barrier)
{
    int64_t flags;
    return !jet_constant_value(LLVMGetOperand(barrier, 1), &flags) || flags & JET_GLOBAL_FENCE;
}

struct synchronization {
    bool has_fence;
    bool has_global_barrier;
    bool listens;  /* it uses what an atomic or volatile access finds */
    bool acquires; /* and that access orders others */
    bool releases;
};

static void note_access(struct synchronization *found, const struct jet_checked_access *access)
{
    LLVMValueRef instruction = access->instruction;
    if (LLVMIsAMemIntrinsic(instruction) || access->spaces == 1U << JET_PORTABLE_PRIVATE)
        return;
    LLVMAtomicOrdering ordering = LLVMIsAAtomicCmpXchgInst(instruction)
                                      ? LLVMGetCmpXchgSuccessOrdering(instruction)
                                      : LLVMGetOrdering(instruction);
    bool is_used = LLVMGetFirstUse(instruction) != NULL;
    found->listens |= is_used && (ordering != LLVMAtomicOrderingNotAtomic || LLVMGetVolatile(instruction));
    found->acquires |= is_used && ordering > LLVMAtomicOrderingMonotonic;
    found->releases |= jet_writes(access) && ordering > LLVMAtomicOrderingMonotonic;
}

static struct synchronization find_synchronization(const struct jet_checker *c)
{
    struct synchronization found = {0};
    struct jet_values instructions = jet_instructions(c->ir, c->kernel->body);
    JET_EACH_VALUE (instruction, instructions) {
        found.has_fence |= LLVMIsAFenceInst(instruction) != NULL;
        found.has_global_barrier |=
            jet_is_named(jet_callee(instruction), JET_MARK_BARRIER) && may_order_global(instruction);
    }
    for (size_t i = 0; i < c->access_count; i++)
        note_access(&found, &c->accesses[i]);
    return found;
}

static bool may_overlap_others(const struct jet_launch_facts *facts, unsigned index)
{
    return !facts->disjoint_buffers || (index < JET_KNOWN_VALUES && facts->overlapping >> index & 1);
}

static bool is_own_id(const struct jet_checker *c, LLVMValueRef index)
{
    const struct jet_launch_facts *facts = &c->kernel->asked.facts;
    while ((LLVMIsAFreezeInst(index) || LLVMIsAZExtInst(index) || LLVMIsASExtInst(index) ||
            LLVMIsATruncInst(index)) &&
           jet_bits_of(c->ir, LLVMTypeOf(index)) >= 32)
        index = LLVMGetOperand(index, 0);
    return index == LLVMGetParam(c->kernel->body, JET_GLOBAL_ID) && facts->small_ids && facts->flat[1] &&
           facts->flat[2];
}

/* The size of the element if the access keeps to the work-item's own, and otherwise -1. */
static int64_t own_element_size(const struct jet_checker *c, const struct jet_checked_access *access)
{
    struct jet_narrow_address narrow = {0};
    int64_t length;
    bool is_own = jet_constant_value(jet_length_of(c, access), &length) &&
                  jet_is_narrow(c, access, &narrow) && is_own_id(c, narrow.index) && narrow.rest >= 0 &&
                  narrow.rest + length <= narrow.scale;
    return is_own ? narrow.scale : -1;
}

/* The read then needs no tag, as it conflicts with nothing that the write does not. */
static void find_updates(const struct jet_checker *c)
{
    struct jet_map by_instruction = {0};
    for (size_t i = 0; i < c->access_count; i++)
        jet_map_put(c->ir, &by_instruction, c->accesses[i].instruction, &c->accesses[i]);
    for (struct jet_checked_access *read = c->accesses; read < c->accesses + c->access_count; read++) {
        if (read->action != JET_READ || !LLVMIsALoadInst(read->instruction))
            continue;
        for (LLVMValueRef at = read->instruction; at && !jet_is_barrier(at) && !read->starts_update;
             at = LLVMGetNextInstruction(at)) {
            struct jet_checked_access *write = LLVMIsAStoreInst(at) ? jet_map_get(&by_instruction, at) : NULL;
            if (write && write->action == JET_WRITE && jet_pointer_of(write) == jet_pointer_of(read) &&
                jet_length_of(c, write) == jet_length_of(c, read))
                read->starts_update = write->ends_update = true;
        }
    }
}

/* Of one argument, or of all that may overlap. */
struct usage {
    bool is_written;
    bool has_readers;
    bool is_shared;
    int64_t element_size;
    unsigned grains;
};

static void add_usage(const struct jet_checker *c, struct usage *usage,
                      const struct jet_checked_access *access)
{
    int64_t element_size = own_element_size(c, access);
    usage->is_shared |= element_size < 0 || (usage->element_size && usage->element_size != element_size);
    usage->element_size = element_size;
    usage->is_written |= access->action == JET_WRITE;
    usage->has_readers |= access->action != JET_WRITE && !access->starts_update;
    usage->grains |= jet_grain_of(c, access);
}

/* False if no argument needs it. */
static bool choose_watches(const struct jet_checker *c, uint8_t *watches)
{
    const struct jet_launch_facts *facts = &c->kernel->asked.facts;
    unsigned count = c->kernel->asked.info->arg_count;
    struct usage *usages = JET_NEW(c->ir, struct usage, count + 1);
    struct usage *overlapping = &usages[count];
    for (size_t i = 0; i < c->access_count; i++) {
        int argument = jet_argument_of(c, &c->accesses[i]);
        if (argument >= 0)
            add_usage(c, &usages[argument], &c->accesses[i]);
        if (argument >= 0 && may_overlap_others(facts, (unsigned)argument))
            add_usage(c, overlapping, &c->accesses[i]);
    }
    overlapping->is_shared = true;
    bool needs_any = false;
    for (unsigned i = 0; i < count; i++) {
        const struct usage *usage = may_overlap_others(facts, i) ? overlapping : &usages[i];
        if (!usages[i].grains || !usage->is_written || !usage->is_shared)
            continue;
        watches[i] =
            (uint8_t)((usage->grains & -usage->grains) | (usage->has_readers ? JET_WATCHES_READERS : 0));
        needs_any = true;
    }
    return needs_any;
}

void jet_plan_global_watch(struct jet_checker *c)
{
    struct synchronization found = find_synchronization(c);
    bool receives = found.acquires || (found.listens && (found.has_fence || found.has_global_barrier));
    c->shares_by_atomics = receives || found.releases || found.has_fence;
    if (!JET_CHECKS(c, GLOBAL_RACES) || c->kernel->found.may_part)
        return;

    find_updates(c);
    uint8_t *watches = JET_NEW(c->ir, uint8_t, c->kernel->asked.info->arg_count + 1);
    if (!choose_watches(c, watches))
        return;
    c->hands_off = receives;
    if (receives)
        return;
    c->watches = watches;
    c->has_epochs = c->kernel->found.has_barriers && (found.has_global_barrier || found.has_fence);
    /* A fence before a barrier does what the barrier's flag would. */
    struct jet_values barriers = jet_find_calls(c, JET_MARK_BARRIER);
    for (size_t i = 0; found.has_fence && i < barriers.count; i++) {
        LLVMValueRef barrier = barriers.items[i];
        LLVMPositionBuilderBefore(c->ir->builder, barrier);
        LLVMSetOperand(
            barrier, 1,
            LLVMBuildOr(c->ir->builder, LLVMGetOperand(barrier, 1), jet_i32(c->ir, JET_GLOBAL_FENCE), ""));
    }
}
