/*
 * Move private arrays and structs from the stack to the worker's scratch memory.
 *
 * The work-items of a vector share a block of it. Where every access to a variable can be seen, its words are
 * interleaved, word k of all lanes side by side, so that a uniform index is one vector access:
 *
 *     a[i]    =>    private + place * lanes + (4 * i) * lanes + 4 * lane
 *
 * Otherwise each lane has the variable in one piece.
 *
 * Needs:  jet_normalize_addresses.
 * Leaves: no allocas.
 */
#include "compiler/analysis/objects.h"
#include "compiler/workgroup/workgroup.h"
#include "support/arith.h"

enum {
    /* Longer copies and fills become loops. */
    MAX_UNROLLED_WORDS = 16,
};

struct variable {
    struct jet_kernel *kernel;
    LLVMValueRef function;
    unsigned narrowest; /* of the elements that are accessed, in bytes */
    unsigned widest;
    unsigned word;
    uint64_t place;
};

uint64_t jet_reserve_private(struct jet_kernel *kernel, uint64_t size, uint64_t alignment)
{
    uint64_t place = jet_round_up(kernel->layout.private_end, alignment);
    kernel->layout.private_end = place + size;
    kernel->traits.alignment = (uint32_t)jet_max(kernel->traits.alignment, alignment);
    kernel->layout.private_alignment = jet_max(kernel->layout.private_alignment, alignment);
    kernel->traits.private_size = jet_round_up(kernel->layout.private_end, kernel->layout.private_alignment);
    return place;
}

LLVMValueRef jet_build_private_address(const struct jet_kernel *kernel, LLVMValueRef function, uint64_t place,
                                       uint64_t size)
{
    struct jet_ir *ir = kernel->ir;
    LLVMValueRef address = LLVMGetParam(function, JET_PRIVATE);
    if (kernel->traits.lanes > 1) {
        LLVMValueRef lane = LLVMBuildZExt(ir->builder, LLVMGetParam(function, JET_LANE), ir->i64, "");
        address = LLVMBuildGEP2(ir->builder, LLVMArrayType2(ir->i8, size), address, &lane, 1, "");
    }
    return jet_build_step(ir, address, (int64_t)(place * kernel->traits.lanes));
}

/* The widest word, up to the size of its elements, in which a copy or fill can treat a private variable. */
static unsigned word_for(const struct jet_ir *ir, LLVMValueRef call, unsigned operand)
{
    LLVMValueRef variable = jet_find_object(LLVMGetOperand(call, operand));
    if (!variable || !LLVMIsAAllocaInst(variable))
        return 0;
    LLVMTypeRef type = LLVMGetAllocatedType(variable);
    while (LLVMGetTypeKind(type) == LLVMArrayTypeKind || LLVMGetTypeKind(type) == LLVMVectorTypeKind)
        type = LLVMGetElementType(type);
    size_t element = LLVMGetTypeKind(type) == LLVMStructTypeKind ? 4 : jet_size_of(ir, type);
    LLVMAttributeRef alignment =
        LLVMGetCallSiteEnumAttribute(call, operand + 1, LLVMGetEnumAttributeKindForName("align", 5));
    return (unsigned)jet_min(jet_min(element, 8), alignment ? LLVMGetEnumAttributeValue(alignment) : 1);
}

static void move_word(struct jet_ir *ir, LLVMValueRef call, unsigned word, LLVMValueRef offset)
{
    LLVMTypeRef type = LLVMIntTypeInContext(ir->context, 8 * word);
    LLVMValueRef value = LLVMGetOperand(call, 1);
    if (LLVMIsAMemSetInst(call))
        value = LLVMBuildMul(ir->builder, LLVMBuildZExtOrBitCast(ir->builder, value, type, ""),
                             jet_constant(type, 0x0101010101010101), "");
    else
        value = jet_build_load(ir, type, jet_build_offset(ir, value, offset), word);
    jet_build_store(ir, value, jet_build_offset(ir, LLVMGetOperand(call, 0), offset), word);
}

static void expand_block_operation(struct jet_ir *ir, LLVMValueRef call)
{
    int64_t size;
    unsigned word = word_for(ir, call, 0);
    unsigned source_word = LLVMIsAMemSetInst(call) ? 0 : word_for(ir, call, 1);
    word = word && source_word ? (unsigned)jet_min(word, source_word) : word | source_word;
    if (!word || !jet_constant_value(LLVMGetOperand(call, 2), &size) || size <= 0)
        return;
    while (size % word != 0)
        word /= 2;

    LLVMPositionBuilderBefore(ir->builder, call);
    if (size / word <= MAX_UNROLLED_WORDS) {
        for (int64_t offset = 0; offset < size; offset += word)
            move_word(ir, call, word, jet_i64(ir, offset));
    } else {
        LLVMBasicBlockRef before = LLVMGetInstructionParent(call);
        LLVMBasicBlockRef after = jet_llvm_split_block(call);
        LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(before));
        LLVMPositionBuilderAtEnd(ir->builder, before);
        struct jet_loop loop = jet_begin_loop(ir, jet_i64(ir, size), word, "word");
        move_word(ir, call, word, loop.index);
        jet_end_loop(ir, &loop);
        LLVMBuildBr(ir->builder, after);
    }
    LLVMInstructionEraseFromParent(call);
}

static bool is_derived_address(LLVMValueRef user)
{
    return (LLVMIsAGetElementPtrInst(user) && LLVMGetNumOperands(user) == 2 &&
            jet_is_kind(user, LLVMPointerTypeKind)) ||
           LLVMIsAAddrSpaceCastInst(user);
}

/* What is sure to divide a derived address's offset in the variable. An access may claim more, and be wrong.
 */
static unsigned alignment_after(const struct jet_ir *ir, LLVMValueRef address, unsigned alignment)
{
    if (!LLVMIsAGetElementPtrInst(address))
        return alignment;
    uint64_t index_bits = ~jet_llvm_known_bits(LLVMGetOperand(address, 1), ir->layout).zeros;
    uint64_t offset_bits = index_bits * jet_size_of(ir, LLVMGetGEPSourceElementType(address)) | alignment;
    return (unsigned)(offset_bits & -offset_bits);
}

static bool can_interleave(struct variable *variable, LLVMValueRef pointer, unsigned alignment)
{
    const struct jet_ir *ir = variable->kernel->ir;
    for (LLVMUseRef use = LLVMGetFirstUse(pointer); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        if (is_derived_address(user)) {
            if (!can_interleave(variable, user, alignment_after(ir, user, alignment)))
                return false;
            continue;
        }
        if (!jet_is_plain_access(user) || (LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) == pointer))
            return false;
        LLVMTypeRef element = jet_element_type(jet_accessed_type(user));
        LLVMTypeKind kind = LLVMGetTypeKind(element);
        unsigned bits = jet_bits_of(ir, element);
        if (kind == LLVMStructTypeKind || kind == LLVMArrayTypeKind || !jet_is_power_of_two(bits) ||
            bits < 8 || bits > 128 || alignment < jet_min(bits / 8, 4))
            return false;
        variable->narrowest = (unsigned)jet_min(variable->narrowest, jet_min(bits / 8, alignment));
        variable->widest = (unsigned)jet_max(variable->widest, bits / 8);
    }
    return true;
}

static LLVMValueRef piece_address(const struct variable *variable, LLVMValueRef offset, unsigned size)
{
    struct jet_ir *ir = variable->kernel->ir;
    LLVMValueRef address =
        jet_build_private_address(variable->kernel, variable->function, variable->place, variable->word);
    if (size < variable->word) {
        LLVMValueRef within = LLVMBuildAnd(ir->builder, offset, jet_i64(ir, variable->word - 1), "");
        address = jet_build_offset(ir, address, within);
        offset = LLVMBuildSub(ir->builder, offset, within, "");
    }
    return LLVMBuildGEP2(ir->builder, LLVMArrayType2(ir->i8, variable->kernel->traits.lanes), address,
                         &offset, 1, "");
}

/* Reinterprets the bits, for pointers too. */
static LLVMValueRef reinterpret(struct jet_ir *ir, LLVMValueRef value, LLVMTypeRef type)
{
    LLVMTypeRef from = LLVMTypeOf(value);
    if (from == type)
        return value;
    if (LLVMGetTypeKind(jet_element_type(from)) == LLVMPointerTypeKind)
        value = LLVMBuildPtrToInt(ir->builder, value, jet_type_like(from, ir->i64), "");
    if (LLVMGetTypeKind(jet_element_type(type)) != LLVMPointerTypeKind)
        return LLVMBuildBitCast(ir->builder, value, type, "");
    return LLVMBuildIntToPtr(
        ir->builder, LLVMBuildBitCast(ir->builder, value, jet_type_like(type, ir->i64), ""), type, "");
}

static void split_access(const struct variable *variable, LLVMValueRef access, LLVMValueRef offset)
{
    struct jet_ir *ir = variable->kernel->ir;
    LLVMTypeRef type = jet_accessed_type(access);
    LLVMTypeRef piece = jet_element_type(type);
    if (jet_size_of(ir, piece) > variable->word)
        piece = LLVMIntTypeInContext(ir->context, 8 * variable->word);
    unsigned size = (unsigned)jet_size_of(ir, piece);
    unsigned count = jet_bits_of(ir, type) / (8 * size);
    LLVMTypeRef pieces = count > 1 ? LLVMVectorType(piece, count) : piece;

    bool is_store = LLVMIsAStoreInst(access);
    LLVMValueRef value =
        is_store ? reinterpret(ir, LLVMGetOperand(access, 0), pieces) : LLVMGetPoison(pieces);
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef address = piece_address(variable, jet_build_step(ir, offset, (int64_t)i * size), size);
        LLVMValueRef index = jet_i64(ir, i);
        if (is_store) {
            jet_build_store(ir, count > 1 ? LLVMBuildExtractElement(ir->builder, value, index, "") : value,
                            address, size);
        } else {
            LLVMValueRef loaded = jet_build_load(ir, piece, address, size);
            value = count > 1 ? LLVMBuildInsertElement(ir->builder, value, loaded, index, "") : loaded;
        }
    }
    if (!is_store)
        LLVMReplaceAllUsesWith(access, reinterpret(ir, value, type));
}

/* Rewrites and erases everything that uses `pointer`, which is `offset` bytes into the variable. */
static void interleave(const struct variable *variable, LLVMValueRef pointer, LLVMValueRef offset)
{
    struct jet_ir *ir = variable->kernel->ir;
    struct jet_values users = jet_users(ir, pointer);
    JET_EACH_VALUE (user, users) {
        LLVMPositionBuilderBefore(ir->builder, user);
        if (LLVMIsAGetElementPtrInst(user)) {
            LLVMValueRef size = jet_i64(ir, (int64_t)jet_size_of(ir, LLVMGetGEPSourceElementType(user)));
            LLVMValueRef step = LLVMBuildMul(ir->builder, LLVMGetOperand(user, 1), size, "");
            interleave(variable, user, LLVMBuildAdd(ir->builder, offset, step, ""));
        } else if (LLVMIsAAddrSpaceCastInst(user)) {
            interleave(variable, user, offset);
        } else {
            split_access(variable, user, offset);
        }
        LLVMInstructionEraseFromParent(user);
    }
}

static void place_variable(struct jet_kernel *kernel, LLVMValueRef alloca)
{
    struct jet_ir *ir = kernel->ir;
    int64_t count;
    if (!jet_constant_value(LLVMGetOperand(alloca, 0), &count)) {
        jet_ir_fail(ir, "a private array has no fixed size", alloca);
        return;
    }
    uint64_t size = jet_size_of(ir, LLVMGetAllocatedType(alloca)) * (uint64_t)count;
    struct variable variable = {
        .kernel = kernel, .function = jet_function_of(alloca), .narrowest = 8, .widest = 1};
    if (kernel->traits.lanes > 1 && can_interleave(&variable, alloca, 8)) {
        variable.word = variable.narrowest == 8 ? 8 : (unsigned)jet_min(variable.widest, 4);
        variable.place =
            jet_reserve_private(kernel, jet_round_up(size, variable.word), jet_max(variable.word, 4));
        interleave(&variable, alloca, jet_i64(ir, 0));
        LLVMInstructionEraseFromParent(alloca);
        return;
    }
    size = jet_round_up(jet_max(size, 1), LLVMGetAlignment(alloca));
    uint64_t place = jet_reserve_private(kernel, size, LLVMGetAlignment(alloca));
    LLVMPositionBuilderBefore(ir->builder, alloca);
    jet_replace(alloca, jet_build_private_address(kernel, variable.function, place, size));
}

static void place_variables(struct jet_kernel *kernel, LLVMValueRef function)
{
    struct jet_ir *ir = kernel->ir;
    struct jet_values variables = {0};
    struct jet_values instructions = jet_instructions(ir, function);
    JET_EACH_VALUE (instruction, instructions) {
        if (LLVMIsAAllocaInst(instruction))
            jet_values_add(ir, &variables, instruction);
        else if (jet_calls_intrinsic(instruction, "llvm.lifetime.start") ||
                 jet_calls_intrinsic(instruction, "llvm.lifetime.end"))
            LLVMInstructionEraseFromParent(instruction);
        else if (kernel->traits.lanes > 1 &&
                 (LLVMIsAMemSetInst(instruction) || LLVMIsAMemCpyInst(instruction)))
            expand_block_operation(ir, instruction);
    }
    for (size_t i = 0; i < variables.count; i++)
        place_variable(kernel, variables.items[i]);
}

/* Nothing recurses, so a kept function's variables have fixed places too. */
void jet_place_private_memory(struct jet_kernel *kernel)
{
    place_variables(kernel, kernel->body);
    JET_EACH_VALUE (function, kernel->kept)
        place_variables(kernel, function);
}
