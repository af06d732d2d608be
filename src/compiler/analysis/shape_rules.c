/* The shape of an instruction's result, from the shapes of its operands. */
#include "compiler/analysis/shapes.h"

#include "compiler/analysis/access.h"
#include "compiler/analysis/bundle_values.h"
#include "compiler/analysis/lane_calls.h"
#include "support/arith.h"

static const struct jet_shape varying = {.trust = JET_VARYING};

/* An instruction and its first two operands. */
struct operation {
    const struct jet_shapes *shapes;
    LLVMValueRef instruction;
    unsigned bits;
    struct jet_shape left;
    struct jet_shape right;
    bool right_is_constant;
    int64_t constant;
};

static struct jet_shape likely(int64_t stride)
{
    return (struct jet_shape){.trust = JET_LIKELY, .stride = stride};
}

/* The same in a part's lanes, but not from one column to the next. */
static struct jet_shape uniform_per_part(void)
{
    return (struct jet_shape){.trust = JET_EXACT, .by_column = true};
}

static struct jet_llvm_bits known_bits(const struct jet_shapes *shapes, LLVMValueRef instruction,
                                       unsigned index)
{
    return jet_llvm_known_bits(LLVMGetOperand(instruction, index), shapes->ir->layout);
}

static unsigned trailing_set_bits(uint64_t bits)
{
    return ~bits ? (unsigned)__builtin_ctzll(~bits) : 64;
}

static struct jet_shape operand_shape(const struct jet_shapes *shapes, LLVMValueRef instruction,
                                      unsigned index)
{
    LLVMValueRef operand = LLVMGetOperand(instruction, index);
    struct jet_shape shape = jet_shape_of(shapes, operand);
    if (jet_is_lane_uniform(shape) && jet_is_kind(operand, LLVMIntegerTypeKind))
        shape.trailing_zeros = (unsigned char)trailing_set_bits(known_bits(shapes, instruction, index).zeros);
    return shape;
}

/* Sets the stride, wrapped to the type. If that changed it, the lanes wrap around too. */
static struct jet_shape with_stride(struct jet_shape shape, __int128 stride, unsigned bits)
{
    shape.stride = (int64_t)((uint64_t)stride << (64 - bits)) >> (64 - bits);
    if (shape.stride != stride)
        shape.no_signed_wrap = shape.no_unsigned_wrap = false;
    shape.never_wraps = false;
    return shape;
}

static struct jet_shape keep_wrap_flags(struct jet_shape shape, LLVMValueRef instruction)
{
    /* The only `or` that gets here is a disjoint one, which carries nowhere. */
    bool is_or = jet_opcode(instruction) == LLVMOr;
    shape.no_signed_wrap &= is_or || LLVMGetNSW(instruction);
    shape.no_unsigned_wrap &= is_or || LLVMGetNUW(instruction);
    return shape;
}

static struct jet_shape sum(struct jet_shape a, struct jet_shape b, int sign, unsigned bits)
{
    __int128 stride = (__int128)a.stride + sign * (__int128)b.stride;
    b.stride = a.stride;
    return with_stride(jet_meet_shapes(a, b), stride, bits);
}

static struct jet_shape scale(struct jet_shape shape, int64_t factor, unsigned bits)
{
    unsigned zeros = factor ? (unsigned)__builtin_ctzll((uint64_t)factor) : 64;
    shape.trailing_zeros = (unsigned char)jet_min(shape.trailing_zeros + zeros, 64);
    shape.no_unsigned_wrap &= factor >= 0;
    return with_stride(shape, (__int128)shape.stride * factor, bits);
}

/* The number of low bits that the lanes of a part span. */
static unsigned span_bits(const struct operation *op, struct jet_shape shape)
{
    uint64_t size = shape.stride < 0 ? -(uint64_t)shape.stride : (uint64_t)shape.stride;
    if (size == 0 || size > UINT32_MAX)
        return size ? 64 : 0;
    return 64 - (unsigned)__builtin_clzll(size * (op->shapes->bundle.lanes - 1) | 1);
}

/* Whether the lanes of a part differ in those low bits only. */
static bool is_aligned(const struct operation *op, struct jet_shape shape)
{
    return shape.trust == JET_EXACT && shape.stride > 0 && shape.trailing_zeros >= span_bits(op, shape) &&
           span_bits(op, shape) < op->bits;
}

/* For an operation that changes only the bits above an aligned value's lanes. */
static struct jet_shape same_low_bits(const struct operation *op, struct jet_shape shape)
{
    return (struct jet_shape){.trust = JET_EXACT,
                              .stride = shape.stride,
                              .trailing_zeros = (unsigned char)span_bits(op, shape),
                              .no_signed_wrap = true,
                              .no_unsigned_wrap = true,
                              .never_wraps = true,
                              .by_column = true};
}

/* For an operation that keeps the low 32 bits of a 64-bit value. */
static struct jet_shape same_low_half(struct jet_shape shape)
{
    if (shape.trust > JET_LOW_BITS)
        shape.trust = JET_LOW_BITS;
    shape.no_signed_wrap = shape.no_unsigned_wrap = shape.never_wraps = false;
    return shape;
}

/* Where one operand is the same in all lanes and the result mostly follows the other. */
static struct jet_shape likely_follows(struct jet_shape a, struct jet_shape b)
{
    if (a.trust == JET_VARYING || b.trust == JET_VARYING || (a.stride && b.stride && a.stride != b.stride))
        return varying;
    return likely(a.stride ? a.stride : b.stride);
}

static struct jet_shape and_shape(const struct operation *op)
{
    unsigned fixed = jet_is_lane_uniform(op->right);
    struct jet_shape moving = fixed ? op->left : op->right;
    if (is_aligned(op, moving) && jet_is_lane_uniform(fixed ? op->right : op->left) &&
        trailing_set_bits(known_bits(op->shapes, op->instruction, fixed).ones) >= span_bits(op, moving))
        return same_low_bits(op, moving);
    if (!op->right_is_constant || op->left.trust == JET_VARYING)
        return likely_follows(op->left, op->right);
    /* Below the stride's lowest bit, all lanes are the same. */
    uint64_t shared = ((uint64_t)op->left.stride & -(uint64_t)op->left.stride) - 1;
    if (op->left.trust == JET_EXACT && ((uint64_t)op->constant & ~shared) == 0)
        return (struct jet_shape){.trust = JET_EXACT};
    if (op->left.trust == JET_EXACT && ((uint64_t)op->constant | shared) == UINT64_MAX)
        return op->left;

    unsigned span = span_bits(op, op->left);
    uint64_t low = span < 64 ? (UINT64_C(1) << span) - 1 : UINT64_MAX;
    uint64_t kept = (uint64_t)op->constant & low;
    if (is_aligned(op, op->left) && kept == 0)
        return uniform_per_part();
    if (op->bits == 64 && (uint32_t)op->constant == UINT32_MAX)
        return same_low_half(op->left);
    uint64_t changing = low & ~shared;
    if ((kept & changing) == changing)
        return likely(op->left.stride);
    return (kept & changing) == 0 ? likely(0) : varying;
}

/* Flipping every bit that can be set is how `size - 1 - id` is spelled. */
static bool is_subtraction(const struct operation *op)
{
    if (jet_opcode(op->instruction) != LLVMXor || !op->right_is_constant)
        return false;
    return op->constant == -1 ||
           (op->left.never_wraps &&
            ((uint64_t)op->constant | known_bits(op->shapes, op->instruction, 0).zeros) == UINT64_MAX);
}

static struct jet_shape or_xor_shape(const struct operation *op)
{
    if (is_subtraction(op)) {
        struct jet_shape negated = with_stride(op->left, -(__int128)op->left.stride, op->bits);
        negated.trailing_zeros = 0;
        return negated;
    }
    struct jet_shape strided = jet_is_lane_uniform(op->left) ? op->right : op->left;
    struct jet_shape other = jet_is_lane_uniform(op->left) ? op->left : op->right;
    if (is_aligned(op, strided) && jet_is_lane_uniform(other) &&
        other.trailing_zeros >= span_bits(op, strided))
        return same_low_bits(op, strided);
    if (op->right_is_constant && op->right.trailing_zeros < span_bits(op, strided))
        return varying;
    return likely_follows(op->left, op->right);
}

static struct jet_shape shift_right_shape(const struct operation *op)
{
    struct jet_shape shape = op->left;
    if (shape.trust == JET_VARYING || !jet_is_lane_uniform(op->right))
        return varying;
    if (!op->right_is_constant)
        return likely(0);
    if (op->constant < 0 || op->constant >= op->bits)
        return varying;

    unsigned shift = (unsigned)op->constant;
    if (shift >= span_bits(op, shape))
        if (is_aligned(op, shape) || shape.stride == 0 ||
            (unsigned)__builtin_ctzll((uint64_t)shape.stride) < shift)
            return is_aligned(op, shape) ? uniform_per_part() : likely(0);
    if ((unsigned)__builtin_ctzll((uint64_t)shape.stride) < shift)
        return varying;
    /* The bits that go are the same in all lanes. This is how a cast to int and back is spelled. */
    if (shape.trust != JET_EXACT || op->bits != 64 || shift > 32)
        return likely(shape.stride >> shift);
    shape.stride >>= shift;
    shape.trailing_zeros = (unsigned char)(shape.trailing_zeros > shift ? shape.trailing_zeros - shift : 0);
    return same_low_half(shape);
}

static struct jet_shape division_shape(const struct operation *op)
{
    LLVMOpcode opcode = jet_opcode(op->instruction);
    bool is_remainder = opcode == LLVMURem || opcode == LLVMSRem;
    if (op->left.trust == JET_VARYING || !jet_is_lane_uniform(op->right))
        return varying;
    bool is_unsigned = opcode == LLVMUDiv || opcode == LLVMURem;
    if (is_unsigned && is_aligned(op, op->left) && op->right.trailing_zeros >= span_bits(op, op->left))
        return is_remainder ? same_low_bits(op, op->left) : uniform_per_part();
    if (op->right_is_constant && op->constant > 0 &&
        (uint64_t)op->constant >> jet_min(span_bits(op, op->left), 63) == 0)
        return varying;
    return likely(is_remainder ? op->left.stride : 0);
}

static struct jet_shape extension_shape(const struct operation *op)
{
    struct jet_shape shape = op->left;
    unsigned from = jet_bits_of(op->shapes->ir, LLVMTypeOf(LLVMGetOperand(op->instruction, 0)));
    bool is_signed = jet_opcode(op->instruction) == LLVMSExt;
    if (shape.trust != JET_EXACT)
        return shape.trust == JET_VARYING ? varying : likely(shape.stride);
    if (shape.never_wraps)
        return shape;
    if (from != 32)
        return likely(shape.stride);

    bool either = !is_signed && LLVMGetNNeg(op->instruction);
    if (!((shape.no_signed_wrap && (is_signed || either)) || (shape.no_unsigned_wrap && !is_signed)))
        return same_low_half(shape);
    shape.trust = JET_WHEN_ALL_ON;
    shape.no_signed_wrap = true;
    shape.no_unsigned_wrap = !is_signed;
    return shape;
}

static struct jet_shape truncation_shape(const struct operation *op)
{
    if (op->left.trust == JET_VARYING || op->bits == 1)
        return varying;
    struct jet_shape shape = with_stride(op->left, op->left.stride, op->bits);
    if (shape.trust >= JET_LOW_BITS && op->bits <= 32)
        shape.trust = JET_EXACT;
    else if (shape.trust != JET_EXACT)
        shape.trust = JET_LIKELY;
    return keep_wrap_flags(shape, op->instruction);
}

static struct jet_shape select_shape(const struct operation *op)
{
    struct jet_shape if_false = operand_shape(op->shapes, op->instruction, 2);
    /* An index that is mirrored at the edges mostly runs forward. */
    if (!jet_is_lane_uniform(op->left) && op->right.trust != JET_VARYING && if_false.trust != JET_VARYING &&
        op->right.stride != 0 && (uint64_t)op->right.stride + (uint64_t)if_false.stride == 0)
        return likely(op->right.stride > 0 ? op->right.stride : if_false.stride);
    if (!jet_is_lane_uniform(op->left))
        return op->right.stride || if_false.stride || op->left.trust == JET_LIKELY
                   ? likely_follows(op->right, if_false)
                   : varying;
    struct jet_shape shape = jet_meet_shapes(op->right, if_false);
    shape.by_column |= op->left.by_column;
    return shape.trust == JET_VARYING ? likely_follows(op->right, if_false) : shape;
}

static struct jet_shape address_shape(const struct operation *op)
{
    int64_t size = (int64_t)jet_size_of(op->shapes->ir, LLVMGetGEPSourceElementType(op->instruction));
    if (LLVMGetNumOperands(op->instruction) != 2 ||
        LLVMTypeOf(LLVMGetOperand(op->instruction, 1)) != op->shapes->ir->i64)
        return varying;
    struct jet_shape shape = sum(op->left, scale(op->right, size, 64), 1, 64);
    shape.no_signed_wrap = shape.no_unsigned_wrap = false;
    return shape;
}

static bool is_min_or_max(LLVMValueRef instruction)
{
    return jet_calls_intrinsic(instruction, "llvm.smin") || jet_calls_intrinsic(instruction, "llvm.smax") ||
           jet_calls_intrinsic(instruction, "llvm.umin") || jet_calls_intrinsic(instruction, "llvm.umax");
}

static struct jet_shape product_shape(const struct operation *op)
{
    bool is_shift = jet_opcode(op->instruction) == LLVMShl;
    if (op->right_is_constant && (!is_shift || (op->constant >= 0 && op->constant + 1 < op->bits))) {
        int64_t factor = is_shift ? INT64_C(1) << op->constant : op->constant;
        return keep_wrap_flags(scale(op->left, factor, op->bits), op->instruction);
    }
    bool is_flat = op->left.trust != JET_VARYING && op->right.trust != JET_VARYING && !op->left.stride &&
                   !op->right.stride;
    return is_flat ? likely(0) : varying;
}

/* For an integer or pointer result, from operands that are not all the same across lanes. */
static struct jet_shape strided_shape(const struct operation *op)
{
    switch (jet_opcode(op->instruction)) {
    case LLVMOr:
        if (!LLVMGetIsDisjoint(op->instruction))
            return or_xor_shape(op);
        return keep_wrap_flags(sum(op->left, op->right, 1, op->bits), op->instruction);
    case LLVMAdd:
        return keep_wrap_flags(sum(op->left, op->right, 1, op->bits), op->instruction);
    case LLVMSub:
        return keep_wrap_flags(sum(op->left, op->right, -1, op->bits), op->instruction);
    case LLVMMul:
    case LLVMShl:
        return product_shape(op);
    case LLVMAnd:
        return and_shape(op);
    case LLVMXor:
        return or_xor_shape(op);
    case LLVMLShr:
    case LLVMAShr:
        return shift_right_shape(op);
    case LLVMUDiv:
    case LLVMSDiv:
    case LLVMURem:
    case LLVMSRem:
        return division_shape(op);
    case LLVMSExt:
    case LLVMZExt:
        return extension_shape(op);
    case LLVMTrunc:
        return truncation_shape(op);
    case LLVMSelect:
        return select_shape(op);
    case LLVMGetElementPtr:
        return address_shape(op);
    case LLVMAddrSpaceCast:
        return op->left;
    case LLVMPtrToInt:
    case LLVMIntToPtr:
        return op->bits == 64 &&
                       jet_bits_of(op->shapes->ir, LLVMTypeOf(LLVMGetOperand(op->instruction, 0))) == 64
                   ? with_stride(op->left, op->left.stride, 64)
                   : varying;
    case LLVMFreeze: {
        struct jet_shape frozen = same_low_half(op->left);
        frozen.trust = op->left.trust == JET_EXACT ? JET_EXACT : frozen.trust;
        return frozen;
    }
    case LLVMCall:
        /* The second is how `x > 0 ? x - 1 : 0` is spelled. */
        if (jet_calls_intrinsic(op->instruction, "llvm.abs") ||
            (jet_calls_intrinsic(op->instruction, "llvm.usub.sat") && jet_is_lane_uniform(op->right)))
            return op->left.trust != JET_VARYING && op->left.stride > 0 ? likely(op->left.stride) : varying;
        return is_min_or_max(op->instruction) ? likely_follows(op->left, op->right) : varying;
    default:
        return varying;
    }
}

/* Whether each work-item must do it for itself, even with the same operands. */
static bool is_personal(LLVMValueRef instruction)
{
    if (LLVMIsAAllocaInst(instruction))
        return true;
    if (jet_is_plain_access(instruction) || LLVMIsAFenceInst(instruction) || LLVMIsAMemSetInst(instruction) ||
        LLVMIsAMemCpyInst(instruction))
        return false;
    return jet_llvm_has_side_effects(instruction);
}

/* Values that keep their distance compare the same way in every lane, and a bound splits few vectors. */
static struct jet_shape comparison_shape(const struct jet_shapes *shapes, LLVMValueRef comparison)
{
    struct jet_shape left = jet_shape_of(shapes, LLVMGetOperand(comparison, 0));
    struct jet_shape right = jet_shape_of(shapes, LLVMGetOperand(comparison, 1));
    struct jet_shape both = jet_meet_shapes(left, right);
    if (both.trust == JET_EXACT && both.never_wraps)
        return (struct jet_shape){.trust = JET_EXACT};
    return left.trust == JET_EXACT && right.trust == JET_EXACT ? likely(0) : varying;
}

static struct jet_shape lane_shape(const struct jet_shapes *shapes, LLVMValueRef instruction)
{
    int64_t stride;
    if (LLVMIsALoadInst(instruction))
        return jet_get_note(shapes->ir, instruction, JET_NOTE_STRIDE, &stride) ? likely(stride) : varying;
    if (LLVMIsAICmpInst(instruction))
        return comparison_shape(shapes, instruction);
    if (!jet_is_kind(instruction, LLVMIntegerTypeKind) && !jet_is_kind(instruction, LLVMPointerTypeKind))
        return varying;

    struct operation op = {.shapes = shapes, .instruction = instruction};
    op.bits = jet_bits_of(shapes->ir, LLVMTypeOf(instruction));
    if (op.bits > 64 || op.bits == 1)
        return varying;
    op.left = operand_shape(shapes, instruction, 0);
    if (LLVMGetNumOperands(instruction) > 1) {
        op.right = operand_shape(shapes, instruction, 1);
        op.right_is_constant = jet_constant_value(LLVMGetOperand(instruction, 1), &op.constant);
    }
    return strided_shape(&op);
}

struct jet_shape jet_derive_shape(const struct jet_shapes *shapes, LLVMValueRef instruction)
{
    if (jet_lane_call_kind(jet_callee(instruction)) && !shapes->bundle.is_whole_group &&
        jet_lane_call_is_uniform(shapes, instruction))
        return (struct jet_shape){.trust = JET_EXACT, .by_column = true, .by_row = true};
    int64_t amount;
    if (jet_is_claim(instruction) && jet_constant_value(LLVMGetOperand(instruction, 1), &amount) &&
        amount > 0)
        return (struct jet_shape){.trust = JET_LIKELY, .stride = -amount, .by_column = true, .by_row = true};
    if (is_personal(instruction))
        return (struct jet_shape){.trust = JET_VARYING, .by_row = true};

    struct jet_shape operands = {.trust = JET_EXACT};
    if (jet_is_in_all_lanes(instruction))
        return operands;
    if (jet_is_first_in_row(instruction))
        return (struct jet_shape){.trust = JET_EXACT,
                                  .by_row = jet_shape_of(shapes, LLVMGetOperand(instruction, 0)).by_row};

    bool is_lane_uniform = true;
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
        struct jet_shape shape = jet_shape_of(shapes, LLVMGetOperand(instruction, (unsigned)i));
        is_lane_uniform &= jet_is_lane_uniform(shape);
        operands.by_column |= shape.by_column;
        operands.by_row |= shape.by_row;
    }
    struct jet_shape shape = is_lane_uniform ? operands : lane_shape(shapes, instruction);
    shape.by_column |= operands.by_column;
    shape.by_row = operands.by_row;

    /* Parts cannot share what each must do under its own mask. */
    if (!(is_lane_uniform && jet_is_uniform(shape)) && jet_is_masked(shapes, instruction) &&
        !jet_llvm_is_speculatable(instruction))
        shape.by_column = shape.by_row = true;
    return shape;
}
