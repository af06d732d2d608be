#include "compiler/analysis/lane_calls.h"

#include "support/arith.h"

#include <string.h>

#define PREFIX "__jet_lanes_"

enum jet_lane_call jet_lane_call_kind(LLVMValueRef function)
{
    static const char *const names[] = {
        [JET_LANES_BALLOT] = PREFIX "ballot",   [JET_LANES_FENCE] = PREFIX "fence",
        [JET_LANES_SHUFFLE] = PREFIX "shuffle", [JET_LANES_REDUCE] = PREFIX "reduce_",
        [JET_LANES_SCAN] = PREFIX "scan_",      [JET_LANES_PRESCAN] = PREFIX "prescan_",
    };
    size_t length = 0;
    const char *name = function && !LLVMGetIntrinsicID(function) ? jet_plain_name(function, &length) : NULL;
    for (size_t kind = JET_LANES_BALLOT; length > strlen(PREFIX) && kind < JET_COUNT(names); kind++)
        if (strncmp(name, names[kind], strlen(names[kind])) == 0)
            return (enum jet_lane_call)kind;
    return JET_NO_LANE_CALL;
}

bool jet_has_lane_calls(LLVMValueRef function)
{
    JET_EACH_BLOCK (block, function)
        JET_EACH_INSTRUCTION (instruction, block)
            if (jet_lane_call_kind(jet_callee(instruction)))
                return true;
    return false;
}

bool jet_has_uniform_operand(const struct jet_shapes *shapes, LLVMValueRef call, unsigned index)
{
    return jet_is_lane_uniform(jet_shape_of(shapes, LLVMGetOperand(call, index)));
}

bool jet_lane_call_is_uniform(const struct jet_shapes *shapes, LLVMValueRef call)
{
    int64_t size;
    switch (jet_lane_call_kind(jet_callee(call))) {
    case JET_LANES_BALLOT:
    case JET_LANES_FENCE:
        return true;
    case JET_LANES_SHUFFLE:
        return jet_has_uniform_operand(shapes, call, 0) || jet_has_uniform_operand(shapes, call, 1);
    case JET_LANES_REDUCE:
        return jet_constant_value(LLVMGetOperand(call, 1), &size) && (uint32_t)size >= shapes->bundle.lanes;
    default:
        return false;
    }
}
