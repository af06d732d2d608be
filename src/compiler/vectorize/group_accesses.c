/*
 * Join neighbouring loads, or stores, that each lane would otherwise make one by one.
 *
 *     a = load p;  b = load p + 4;  c = load p + 8    =>    (a, b, c) = load <3 x i32> p
 *
 * The widener then moves a short vector per lane and transposes, or moves whole vectors if the lanes adjoin.
 * Loads move up to the first of their group, and stores down to the last.
 */
#include "compiler/analysis/access.h"
#include "compiler/analysis/linear.h"
#include "compiler/analysis/objects.h"
#include "compiler/ir/build.h"
#include "compiler/vectorize/rewrites.h"
#include "support/arith.h"

enum {
    GROUP_BYTES = 16,
    /* How many accesses of a block are looked at together. */
    WINDOW = 64,
};

struct candidate {
    LLVMValueRef access; /* NULL once it is in a group */
    struct jet_linear address;
    unsigned size;
};

struct window {
    const struct jet_shapes *shapes;
    struct candidate candidates[WINDOW];
    unsigned count;
    bool holds_stores;
    const struct jet_map *wanted;
    struct jet_values *replaced;
};

static bool may_overlap(LLVMValueRef a, LLVMValueRef b)
{
    LLVMValueRef first = jet_accessed_pointer(a) ? jet_find_object(jet_accessed_pointer(a)) : NULL;
    LLVMValueRef second = jet_accessed_pointer(b) ? jet_find_object(jet_accessed_pointer(b)) : NULL;
    return !first || !second || first == second ||
           !(jet_parameter_has(first, "noalias") || jet_parameter_has(second, "noalias"));
}

static bool is_candidate(const struct jet_shapes *shapes, LLVMValueRef access)
{
    if (!jet_is_plain_access(access))
        return false;
    LLVMTypeRef type = jet_accessed_type(access);
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    unsigned bits = kind == LLVMIntegerTypeKind || kind == LLVMHalfTypeKind || kind == LLVMFloatTypeKind ||
                            kind == LLVMDoubleTypeKind
                        ? jet_bits_of(shapes->ir, type)
                        : 0;
    if (bits < 8 || bits > 64 || !jet_is_power_of_two(bits))
        return false;
    struct jet_access_plan plan = jet_plan_access(shapes, access);
    return jet_is_lane_by_lane(shapes, access) || (plan.kind == JET_ACCESS_DENSE && plan.stride > bits / 8);
}

static int find_neighbour(const struct window *window, const struct candidate *of, int64_t distance)
{
    for (unsigned i = 0; i < window->count; i++) {
        const struct candidate *other = &window->candidates[i];
        if (other->access && other->size == of->size &&
            (uint64_t)other->address.constant - (uint64_t)of->address.constant == (uint64_t)distance &&
            jet_same_terms(&other->address, &of->address))
            return (int)i;
    }
    return -1;
}

/* `members` are places in the window, by rising address. */
static void join(struct window *window, const int *members, unsigned count)
{
    struct jet_ir *ir = window->shapes->ir;
    unsigned anchor = 0;
    for (unsigned i = 1; i < count; i++)
        if ((members[i] > members[anchor]) == window->holds_stores)
            anchor = i;
    const struct candidate *at = &window->candidates[members[anchor]];
    LLVMTypeRef element = jet_accessed_type(at->access);
    LLVMPositionBuilderBefore(ir->builder, at->access);
    LLVMValueRef address = jet_build_step(ir, jet_accessed_pointer(at->access), -(int64_t)anchor * at->size);

    LLVMTypeRef type = LLVMVectorType(element, count);
    LLVMValueRef all = window->holds_stores ? LLVMGetPoison(type) : jet_build_load(ir, type, address, 1);
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef access = window->candidates[members[i]].access;
        if (window->holds_stores) {
            LLVMValueRef value = LLVMBuildBitCast(ir->builder, LLVMGetOperand(access, 0), element, "");
            all = LLVMBuildInsertElement(ir->builder, all, value, jet_i64(ir, i), "");
        } else {
            LLVMValueRef value = LLVMBuildExtractElement(ir->builder, all, jet_i64(ir, i), "");
            LLVMReplaceAllUsesWith(access, LLVMBuildBitCast(ir->builder, value, LLVMTypeOf(access), ""));
        }
    }
    if (window->holds_stores)
        jet_build_store(ir, all, address, 1);
    for (unsigned i = 0; i < count; i++) {
        jet_values_add(ir, window->replaced, window->candidates[members[i]].access);
        window->candidates[members[i]].access = NULL;
    }
}

static void flush(struct window *window)
{
    for (unsigned i = 0; i < window->count; i++) {
        const struct candidate *first = &window->candidates[i];
        if (!first->access)
            continue;
        /* Go back to the start of the run, and take it in pieces from there. */
        int start = (int)i;
        for (int before;
             (before = find_neighbour(window, &window->candidates[start], -(int64_t)first->size)) >= 0;)
            start = before;
        while (start >= 0) {
            int members[GROUP_BYTES];
            unsigned count = 0;
            for (; start >= 0 && count < GROUP_BYTES / first->size; count++) {
                members[count] = start;
                start = find_neighbour(window, &window->candidates[start], first->size);
            }
            if (count > 1)
                join(window, members, count);
        }
    }
    window->count = 0;
}

/* Whether the window's accesses could be moved past the instruction, or it past them. */
static bool conflicts(const struct window *window, LLVMValueRef instruction,
                      const struct candidate *as_candidate)
{
    bool writes = jet_llvm_has_side_effects(instruction) && !jet_llvm_is_hint(instruction);
    if (!writes && !(window->holds_stores && jet_llvm_may_read_memory(instruction)))
        return false;
    for (unsigned i = 0; i < window->count; i++) {
        const struct candidate *held = &window->candidates[i];
        bool is_beside =
            as_candidate && held->size == as_candidate->size &&
            jet_same_terms(&held->address, &as_candidate->address) &&
            (uint64_t)held->address.constant - (uint64_t)as_candidate->address.constant + held->size - 1 >=
                2 * held->size - 1;
        if (!is_beside && (!jet_is_plain_access(instruction) || may_overlap(held->access, instruction)))
            return true;
    }
    return false;
}

static void group_in_block(struct window *window, LLVMBasicBlockRef block)
{
    struct jet_ir *ir = window->shapes->ir;
    struct jet_values instructions = {0};
    JET_EACH_INSTRUCTION (instruction, block)
        jet_values_add(ir, &instructions, instruction);
    for (size_t i = 0; i < instructions.count; i++) {
        LLVMValueRef instruction = instructions.items[i];
        bool joins = jet_map_get(window->wanted, instruction) &&
                     !!LLVMIsAStoreInst(instruction) == window->holds_stores;
        struct candidate candidate = {instruction, {.term_count = 0}, 0};
        if (joins) {
            candidate.address = jet_linear_address(ir, jet_accessed_pointer(instruction));
            candidate.size = (unsigned)jet_size_of(ir, jet_accessed_type(instruction));
        }
        if (window->count == WINDOW || conflicts(window, instruction, joins ? &candidate : NULL))
            flush(window);
        if (joins)
            window->candidates[window->count++] = candidate;
    }
    flush(window);
}

bool jet_group_accesses(const struct jet_shapes *shapes)
{
    struct jet_ir *ir = shapes->ir;
    struct jet_map wanted = {0};
    struct jet_values instructions = jet_instructions(ir, shapes->function);
    JET_EACH_VALUE (instruction, instructions)
        if (is_candidate(shapes, instruction))
            jet_map_put(ir, &wanted, instruction, instruction);

    bool changed = false;
    struct window *window = JET_NEW(ir, struct window, 1);
    for (unsigned stores = 0; stores < 2 && wanted.count > 1; stores++) {
        struct jet_values replaced = {0};
        *window = (struct window){
            .shapes = shapes, .wanted = &wanted, .replaced = &replaced, .holds_stores = stores};
        JET_EACH_BLOCK (block, shapes->function)
            group_in_block(window, block);
        for (size_t i = 0; i < replaced.count; i++) {
            jet_map_put(ir, &wanted, replaced.items[i], NULL);
            LLVMInstructionEraseFromParent(replaced.items[i]);
        }
        changed |= replaced.count > 0;
    }
    return changed;
}
