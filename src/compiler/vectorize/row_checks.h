/*
 * Conditions on work-item ids that can be decided for a stretch of a row before it runs. A value that grows
 * evenly along the row passes a comparison everywhere if it does so at both ends.
 *
 * A check is a function with a region's parameters and a count. It answers for one work-item and the next
 * `count` of its row.
 */
#pragma once

#include "compiler/analysis/shapes.h"
#include "compiler/ir/build.h"

/* `moving` grows or shrinks along the row, or not at all; `bound` is the same along it. */
struct jet_row_condition {
    LLVMIntPredicate predicate;
    LLVMValueRef moving;
    LLVMValueRef bound;
};

struct jet_check {
    const struct jet_shapes *shapes;
    LLVMValueRef function;
    struct jet_map copies; /* to be cleared when the region changes */
};

/* What every work-item reads before it does anything, such as sizes in a buffer, a check may read as well. */
void jet_note_first_reads(struct jet_ir *ir, LLVMValueRef region);
/* Whether the value is known at entry, and evenly spaced along the whole row. */
bool jet_moves_evenly(const struct jet_shapes *shapes, LLVMValueRef value);
/* Whether it is known at entry, and the same along the row. */
bool jet_is_fixed_in_row(const struct jet_shapes *shapes, LLVMValueRef value);

/* These are false unless the condition can be checked. */
bool jet_describe_condition(const struct jet_shapes *shapes, LLVMIntPredicate predicate, LLVMValueRef left,
                            LLVMValueRef right, struct jet_row_condition *condition);
bool jet_describe_comparison(const struct jet_shapes *shapes, LLVMValueRef value, bool outcome,
                             struct jet_row_condition *condition);

/* If the value is a logical `and` (or `or`), spelled either way, gives its operands. */
bool jet_split_logic(LLVMValueRef value, bool is_and, LLVMValueRef operands[2]);
bool jet_is_negation(LLVMValueRef value);

void jet_begin_check(struct jet_check *check, const struct jet_shapes *shapes, const char *name);
/* These emit into the check, and leave the builder there. */
LLVMValueRef jet_check_value(struct jet_check *check, LLVMValueRef known_at_entry);
/* How much an evenly moving value changes over the stretch, without the sign. */
LLVMValueRef jet_check_span(struct jet_check *check, LLVMValueRef moving);
LLVMValueRef jet_check_condition(struct jet_check *check, const struct jet_row_condition *condition);
/* Returns the function; or deletes it and returns NULL, if the result is a constant. */
LLVMValueRef jet_end_check(struct jet_check *check, LLVMValueRef result);
