#include "compiler/analysis/cost.h"

#include "compiler/analysis/access.h"
#include "compiler/analysis/lane_calls.h"
#include "compiler/analysis/objects.h"
#include "compiler/analysis/waiting.h"
#include "compiler/ir/sleef_calls.h"
#include "support/arith.h"

#include "compiler/ir/kept.h"
#include <limits.h>
#include <math.h>
#include <stdlib.h>

static const struct jet_costs *costs(const struct jet_shapes *shapes)
{
    return &shapes->ir->target->costs;
}

static LLVMTypeRef operated_type(LLVMValueRef instruction)
{
    bool by_operand = LLVMIsAStoreInst(instruction) || LLVMIsACmpInst(instruction);
    return LLVMTypeOf(by_operand ? LLVMGetOperand(instruction, 0) : instruction);
}

static unsigned registers_for(const struct jet_shapes *shapes, LLVMTypeRef type, unsigned lanes)
{
    if (!LLVMTypeIsSized(type))
        return 1;
    unsigned bits = jet_bits_of(shapes->ir, jet_element_type(type));
    unsigned count = jet_element_count(type);
    unsigned unit = shapes->ir->target->unit.bits;
    return (unsigned)(lanes == 1 ? jet_divide_up((size_t)bits * count, unit)
                                 : count * jet_divide_up((size_t)bits * lanes, unit));
}

static bool is_free(LLVMValueRef instruction)
{
    return LLVMIsAPHINode(instruction) || LLVMIsAGetElementPtrInst(instruction) ||
           LLVMIsABitCastInst(instruction) || LLVMIsAFreezeInst(instruction) ||
           LLVMIsAAddrSpaceCastInst(instruction) || LLVMIsAAllocaInst(instruction) ||
           jet_llvm_is_hint(instruction) ||
           ((LLVMIsASExtInst(instruction) || LLVMIsAZExtInst(instruction)) &&
            jet_is_kind(instruction, LLVMIntegerTypeKind));
}

static bool is_locked(LLVMValueRef instruction)
{
    return (LLVMIsAAtomicRMWInst(instruction) || LLVMIsAAtomicCmpXchgInst(instruction)) &&
           jet_space_of(jet_accessed_pointer(instruction)) != JET_PORTABLE_LOCAL;
}

static double operation_cost(const struct jet_shapes *shapes, LLVMValueRef instruction)
{
    LLVMOpcode opcode = jet_opcode(instruction);
    LLVMValueRef callee = jet_callee(instruction);
    if (callee && jet_is_sleef_function(callee))
        return costs(shapes)->library_call;
    if (jet_is_kept(callee))
        return (double)jet_call_summary(callee).size;
    if (is_locked(instruction))
        return costs(shapes)->locked;
    if (jet_lane_call_kind(callee))
        return costs(shapes)->lane_call;
    if (opcode == LLVMFDiv || jet_calls_intrinsic(instruction, "llvm.sqrt") ||
        (LLVMIsABinaryOperator(instruction) && !jet_llvm_is_speculatable(instruction)))
        return costs(shapes)->division;
    return is_free(instruction) ? 0 : 1;
}

static double access_cost(const struct jet_shapes *shapes, LLVMValueRef instruction)
{
    LLVMTypeRef type = jet_moved_type(shapes->ir, instruction);
    unsigned lanes = shapes->bundle.lanes;
    double registers = registers_for(shapes, type, lanes);
    /* Private arrays have no place yet when the dimension is chosen, and most will be interleaved. */
    LLVMValueRef object = jet_find_object(jet_accessed_pointer(instruction));
    if (object && LLVMIsAAllocaInst(object)) {
        unsigned choices = lanes > 1 ? jet_count_private_choices(shapes, instruction) : 0;
        if (choices == UINT_MAX)
            return (double)jet_element_count(type) * lanes *
                   (LLVMIsALoadInst(instruction) ? costs(shapes)->gather : costs(shapes)->scatter);
        return choices ? choices * costs(shapes)->private_choice * registers : 2 * registers;
    }

    struct jet_access_plan plan = jet_plan_access(shapes, instruction);
    double pieces = jet_element_count(type);
    if (jet_is_transposed(shapes, type))
        pieces = 1.5 * (double)jet_divide_up(jet_element_count(type), 4);
    else if (plan.kind == JET_ACCESS_SCATTERED && LLVMIsALoadInst(instruction) &&
             jet_bits_of(shapes->ir, jet_element_type(type)) == 8)
        pieces = fmin(pieces, 2 * ceil(pieces / 4));

    switch (plan.kind) {
    case JET_ACCESS_UNIFORM:
        return 1 + (plan.tested ? costs(shapes)->mask : 0);
    case JET_ACCESS_LAST:
        return 2 * registers + costs(shapes)->mask;
    case JET_ACCESS_COMBINED:
        return operation_cost(shapes, instruction) + lanes;
    case JET_ACCESS_DENSE: {
        double chunks = fabs((double)plan.stride) / (double)jet_size_of(shapes->ir, jet_element_type(type));
        return (chunks > 1 ? chunks * (1 + costs(shapes)->shuffle) : registers) +
               (plan.tested ? costs(shapes)->mask : 0);
    }
    case JET_ACCESS_TABLE:
        return registers * (2 + plan.table_registers * costs(shapes)->shuffle);
    case JET_ACCESS_MERGED:
        return lanes * (costs(shapes)->serial + operation_cost(shapes, instruction)) / 2;
    case JET_ACCESS_STRIDED:
        return pieces * lanes *
               (LLVMIsALoadInst(instruction) ? costs(shapes)->strided : costs(shapes)->gather);
    case JET_ACCESS_SCATTERED:
        return pieces * lanes *
               (LLVMIsALoadInst(instruction) ? costs(shapes)->gather : costs(shapes)->scatter);
    default:
        return lanes * (costs(shapes)->serial + operation_cost(shapes, instruction));
    }
}

static double vector_cost(const struct jet_shapes *shapes, LLVMValueRef instruction)
{
    struct jet_shape shape = jet_shape_of(shapes, instruction);
    LLVMValueRef callee = jet_callee(instruction);
    if (jet_accessed_pointer(instruction))
        return access_cost(shapes, instruction);
    if (LLVMIsATerminatorInst(instruction))
        return jet_flow_block_of(&shapes->flow, instruction)->divergent ? costs(shapes)->mask : 1;
    if (LLVMIsAPHINode(instruction) && jet_flow_block_of(&shapes->flow, instruction)->join)
        return costs(shapes)->blend * registers_for(shapes, LLVMTypeOf(instruction), shapes->bundle.lanes);
    if (shape.trust >= JET_LOW_BITS)
        return operation_cost(shapes, instruction) * registers_for(shapes, operated_type(instruction), 1);
    if (jet_is_kept(callee))
        return costs(shapes)->wide_call_factor * operation_cost(shapes, instruction);
    if (callee && !LLVMGetIntrinsicID(callee) && !jet_is_math_primitive(callee) &&
        !jet_lane_call_kind(callee))
        return jet_is_barrier(instruction) ? 0 : shapes->bundle.lanes * costs(shapes)->serial;
    if (LLVMIsAExtractElementInst(instruction) || LLVMIsAInsertElementInst(instruction) ||
        LLVMIsAShuffleVectorInst(instruction))
        return 0;
    LLVMTypeRef type = operated_type(instruction);
    bool spills = jet_element_count(type) >= shapes->ir->target->unit.registers / 2;
    return operation_cost(shapes, instruction) * registers_for(shapes, type, shapes->bundle.lanes) *
           (spills ? costs(shapes)->spill_factor : 1);
}

double jet_vector_cost(const struct jet_shapes *shapes, LLVMValueRef instruction)
{
    return vector_cost(shapes, instruction);
}

static bool is_narrow(const struct jet_shapes *shapes, LLVMValueRef instruction)
{
    LLVMTypeRef element = jet_element_type(operated_type(instruction));
    bool is_small = element == shapes->ir->i8 || element == LLVMInt16TypeInContext(shapes->ir->context);
    return is_small && jet_shape_of(shapes, instruction).trust < JET_LOW_BITS &&
           !(jet_accessed_pointer(instruction) && jet_is_lane_by_lane(shapes, instruction));
}

static bool is_far_strided(const struct jet_shapes *shapes, LLVMValueRef instruction)
{
    enum {
        HALF_A_CACHE_LINE = 32
    };
    if (!jet_accessed_pointer(instruction))
        return false;
    struct jet_access_plan plan = jet_plan_access(shapes, instruction);
    return plan.kind == JET_ACCESS_STRIDED && fabs((double)plan.stride) >= HALF_A_CACHE_LINE;
}

/* Whether the lanes leave the loop at times that ids alone do not decide. */
static bool is_ragged(const struct jet_shapes *shapes, int header)
{
    for (int i = header; i <= shapes->flow.blocks[header].latch; i++) {
        const struct jet_block *block = &shapes->flow.blocks[i];
        int last = shapes->flow.blocks[header].latch;
        if (!block->divergent || (block->successors[0] <= last && block->successors[1] <= last))
            continue;
        LLVMValueRef condition = LLVMGetCondition(LLVMGetBasicBlockTerminator(block->ir));
        if (!LLVMIsAICmpInst(condition) ||
            jet_shape_of(shapes, LLVMGetOperand(condition, 0)).trust == JET_VARYING ||
            jet_shape_of(shapes, LLVMGetOperand(condition, 1)).trust == JET_VARYING)
            return true;
    }
    return false;
}

static double latency_of(const struct jet_shapes *shapes, LLVMValueRef instruction)
{
    double cost = operation_cost(shapes, instruction);
    LLVMTypeKind kind = LLVMGetTypeKind(jet_element_type(operated_type(instruction)));
    bool is_slow = kind == LLVMHalfTypeKind || kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind ||
                   jet_opcode(instruction) == LLVMMul;
    bool moves = LLVMIsASelectInst(instruction) || LLVMIsAExtractElementInst(instruction) ||
                 LLVMIsAInsertElementInst(instruction);
    /* More parts would only make more calls, one after another. */
    if (jet_is_kept(jet_callee(instruction)))
        return 0;
    if (LLVMIsALoadInst(instruction))
        return costs(shapes)->load_latency +
               (jet_is_lane_by_lane(shapes, instruction) ? costs(shapes)->gather_latency : 0);
    return cost > 1 ? 2 * cost : cost * (is_slow && !moves ? costs(shapes)->arithmetic_latency : 1);
}

struct timing {
    double ready;    /* after the start of the hot spot */
    double carried;  /* after a phi of its header; negative if it depends on none */
    uint64_t phis;   /* those that it depends on, a bit each */
    uint64_t chased; /* those that it depends on through the address of a gather */
    unsigned registers;
    size_t last_use;
};

/* Whether each part holds a value of its own in vector registers. */
static bool is_own_vector(const struct jet_shapes *shapes, LLVMValueRef value)
{
    struct jet_shape shape = jet_shape_of(shapes, value);
    if (shapes->bundle.lanes == 1)
        return !jet_is_uniform(shape) && !jet_is_kind(value, LLVMIntegerTypeKind) &&
               !jet_is_kind(value, LLVMPointerTypeKind);
    return shape.trust < JET_LOW_BITS;
}

static void time_instruction(const struct jet_shapes *shapes, LLVMValueRef instruction, size_t place,
                             const struct jet_map *timings, struct timing *timing)
{
    timing->carried = -1;
    for (unsigned k = 0; k < (unsigned)LLVMGetNumOperands(instruction); k++) {
        struct timing *operand = jet_map_get(timings, LLVMGetOperand(instruction, k));
        if (!operand)
            continue;
        operand->last_use = place;
        timing->ready = fmax(timing->ready, operand->ready);
        timing->carried = fmax(timing->carried, operand->carried);
        timing->phis |= operand->phis;
        timing->chased |= operand->chased;
    }
    if (!is_own_vector(shapes, instruction) || jet_is_kind(instruction, LLVMVoidTypeKind))
        return;
    if (LLVMIsALoadInst(instruction) && jet_is_lane_by_lane(shapes, instruction))
        timing->chased |= timing->phis;
    timing->ready += latency_of(shapes, instruction);
    timing->carried += timing->carried < 0 ? 0 : latency_of(shapes, instruction);
    if (!jet_is_kind(instruction, LLVMPointerTypeKind))
        timing->registers = registers_for(shapes, LLVMTypeOf(instruction), shapes->bundle.lanes);
}

static unsigned peak_registers(struct jet_ir *ir, const struct timing *timings, size_t count)
{
    unsigned *freed = JET_NEW(ir, unsigned, count + 1);
    unsigned live = 0;
    unsigned peak = 0;
    for (size_t i = 0; i < count; i++) {
        live -= freed[i];
        if (timings[i].last_use > i) {
            live += timings[i].registers;
            freed[timings[i].last_use] += timings[i].registers;
        }
        peak = live > peak ? live : peak;
    }
    return peak;
}

static void count_work(const struct jet_shapes *shapes, LLVMValueRef instruction, struct jet_hot_spot *hot)
{
    if (jet_is_uniform(jet_shape_of(shapes, instruction))) {
        hot->shared_work += vector_cost(shapes, instruction) / costs(shapes)->operations_per_cycle;
        return;
    }
    hot->work += vector_cost(shapes, instruction) / costs(shapes)->operations_per_cycle;
    hot->size += !is_free(instruction);
    hot->combines_updates |=
        is_locked(instruction) && jet_plan_access(shapes, instruction).kind != JET_ACCESS_SERIAL;
    if (jet_is_plain_access(instruction)) {
        hot->goes_apart |= jet_is_lane_by_lane(shapes, instruction);
        struct jet_access_plan plan = jet_plan_access(shapes, instruction);
        if (jet_space_of(jet_accessed_pointer(instruction)) == JET_PORTABLE_GLOBAL &&
            plan.kind == JET_ACCESS_DENSE) {
            hot->streams++;
            hot->run = (unsigned)jet_max(hot->run, (size_t)llabs(plan.stride) * shapes->bundle.lanes);
        }
    }
    if (LLVMIsALoadInst(instruction)) {
        struct jet_shape address = jet_shape_of(shapes, LLVMGetOperand(instruction, 0));
        hot->shares_across_rows |=
            shapes->bundle.rows > 1 && !address.by_row && !jet_is_lane_uniform(address);
    }
}

static bool usually_diverges(const struct jet_flow *flow, int index)
{
    const struct jet_block *block = &flow->blocks[index];
    return block->divergent && !flow->blocks[block->successors[0]].is_rare &&
           !flow->blocks[block->successors[1]].is_rare;
}

/* `header` is JET_NO_BLOCK for the whole function. */
static struct jet_hot_spot describe_hot_spot(const struct jet_shapes *shapes, int header)
{
    const struct jet_flow *flow = &shapes->flow;
    struct jet_hot_spot hot = {0};
    struct jet_values instructions = {0};
    for (int i = 0; i < flow->count; i++) {
        if (flow->blocks[i].loop != header || flow->blocks[i].is_rare)
            continue;
        hot.diverges |= usually_diverges(flow, i);
        JET_EACH_INSTRUCTION (instruction, flow->blocks[i].ir)
            jet_values_add(shapes->ir, &instructions, instruction);
    }

    struct timing *timings = JET_NEW(shapes->ir, struct timing, instructions.count);
    struct jet_map by_value = {0};
    size_t phi_count = 0;
    for (size_t i = 0; i < instructions.count; i++) {
        time_instruction(shapes, instructions.items[i], i, &by_value, &timings[i]);
        if (header != JET_NO_BLOCK && i == phi_count && LLVMIsAPHINode(instructions.items[i])) {
            timings[i].carried = is_own_vector(shapes, instructions.items[i]) ? 0 : -1;
            timings[i].phis = UINT64_C(1) << (phi_count++ % 64);
        }
        jet_map_put(shapes->ir, &by_value, instructions.items[i], &timings[i]);
        count_work(shapes, instructions.items[i], &hot);
        hot.longest = fmax(hot.longest, timings[i].ready);
    }
    for (size_t i = 0; i < phi_count; i++) {
        for (unsigned k = 0; k < LLVMCountIncoming(instructions.items[i]); k++) {
            struct timing *next = jet_map_get(&by_value, LLVMGetIncomingValue(instructions.items[i], k));
            if (next) {
                hot.chases |= (next->chased & timings[i].phis) != 0;
                next->last_use = instructions.count;
                hot.carried = fmax(hot.carried, next->carried);
            }
        }
    }
    if (header == JET_NO_BLOCK || is_ragged(shapes, header))
        hot.run = 0;
    hot.pressure = peak_registers(shapes->ir, timings, instructions.count) + hot.diverges;
    return hot;
}

struct jet_estimate jet_estimate(const struct jet_shapes *shapes)
{
    const struct jet_flow *flow = &shapes->flow;
    struct jet_estimate estimate = {0};
    double *scalar_weights = JET_NEW(shapes->ir, double, (size_t)flow->count);
    double *vector_weights = JET_NEW(shapes->ir, double, (size_t)flow->count);
    double *loop_costs = JET_NEW(shapes->ir, double, (size_t)flow->count);
    int hottest = JET_NO_BLOCK;
    for (int i = 0; i < flow->count; i++) {
        const struct jet_block *block = &flow->blocks[i];
        scalar_weights[i] = i ? scalar_weights[block->parent] : 1;
        vector_weights[i] = i ? vector_weights[block->parent] : 1;
        if (block->loop == i) {
            scalar_weights[i] *= costs(shapes)->loop_weight;
            vector_weights[i] *=
                costs(shapes)->loop_weight * (is_ragged(shapes, i) ? costs(shapes)->ragged_loop_factor : 1);
        } else if (block->masked && block->same_lanes_as == JET_NO_BLOCK) {
            scalar_weights[i] *= costs(shapes)->taken_share;
            vector_weights[i] *= costs(shapes)->vector_taken_share;
        }

        if (block->is_rare)
            scalar_weights[i] = vector_weights[i] = 0;

        double scalar = 0;
        JET_EACH_INSTRUCTION (instruction, block->ir) {
            LLVMTypeRef type = operated_type(instruction);
            scalar +=
                scalar_weights[i] * operation_cost(shapes, instruction) * registers_for(shapes, type, 1);
            double vector = vector_weights[i] * vector_cost(shapes, instruction);
            estimate.vector += vector;
            estimate.apart += jet_accessed_pointer(instruction) && jet_is_lane_by_lane(shapes, instruction);
            estimate.strided += is_far_strided(shapes, instruction) ? vector : 0;
            estimate.narrow += is_narrow(shapes, instruction) ? vector : 0;
            if (!is_free(instruction))
                estimate.size +=
                    shapes->bundle.lanes > 1 ? jet_element_count(type) : registers_for(shapes, type, 1);
            estimate.may_spin |= jet_may_wait(shapes->ir, flow, instruction);
        }
        estimate.scalar += scalar;
        estimate.diverges |= block->divergent;
        if (block->loop != JET_NO_BLOCK && !block->is_rare) {
            loop_costs[block->loop] += scalar;
            if (hottest == JET_NO_BLOCK || loop_costs[block->loop] > loop_costs[hottest])
                hottest = block->loop;
        }
    }
    estimate.has_loops = hottest != JET_NO_BLOCK;
    estimate.hot = describe_hot_spot(shapes, hottest);
    if (estimate.hot.chases)
        estimate.scalar += scalar_weights[hottest] * costs(shapes)->chase;
    return estimate;
}
