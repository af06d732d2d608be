/* The __jet_lanes functions of builtins/primitives.h, through which the lanes of a sub-group see each other.
 */
#pragma once

#include "compiler/analysis/shapes.h"

enum jet_lane_call {
    JET_NO_LANE_CALL,
    JET_LANES_BALLOT,
    JET_LANES_FENCE,
    JET_LANES_SHUFFLE,
    JET_LANES_REDUCE,
    JET_LANES_SCAN,
    JET_LANES_PRESCAN,
};

/* `function` may be NULL. */
enum jet_lane_call jet_lane_call_kind(LLVMValueRef function);
bool jet_has_lane_calls(LLVMValueRef function);
bool jet_has_uniform_operand(const struct jet_shapes *shapes, LLVMValueRef call, unsigned index);
/* Whether the call has one result for all lanes of a part. */
bool jet_lane_call_is_uniform(const struct jet_shapes *shapes, LLVMValueRef call);
