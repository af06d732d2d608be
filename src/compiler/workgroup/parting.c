/*
 * Let the work-items of a group part: some return, or go past a barrier, while others wait at it.
 *
 * That is undefined, but GPUs take it and programs rely on that. A region in which it could happen is
 * *parting*. Its work-items each note which region they wait for, and leave the group's state in that
 * region's *room*, whose first word then says that somebody waits there. If just one room is taken, the group
 * goes on as ever. If not, it goes on in *scattered* copies of the regions, which run only for the work-items
 * that wait for them, the earliest region first.
 *
 * Needs: regions that are numbered in the order of the flow, so that nobody gets past one who is earlier.
 */
#include "compiler/workgroup/barriers.h"
#include "compiler/workgroup/workgroup.h"

/* The store by which a region's way out names the next region, or NULL. */
static LLVMValueRef announcement_in(const struct jet_ir *ir, LLVMBasicBlockRef block, int64_t *next)
{
    JET_EACH_INSTRUCTION (instruction, block)
        if (LLVMIsAStoreInst(instruction) && jet_get_note(ir, instruction, JET_NOTE_NEXT_REGION, next))
            return instruction;
    return NULL;
}

static bool may_part(struct jet_ir *ir, const struct jet_region *region)
{
    if (region->successor_count < 2)
        return false;
    LLVMValueRef copy = jet_llvm_specialize(region->scalar, NULL, NULL);
    jet_canonicalize_flow(ir, copy);
    struct jet_shapes group;
    jet_analyze_group(ir, &group, copy);
    bool parts = false;
    for (int i = 0; i < group.flow.count; i++)
        parts |= group.flow.blocks[i].masked && announcement_in(ir, group.flow.blocks[i].ir, &(int64_t){0});
    LLVMDeleteFunction(copy);
    return parts;
}

static LLVMValueRef build_turn_address(const struct jet_kernel *kernel, LLVMValueRef function, uint64_t place)
{
    return jet_build_private_address(kernel, function, place, sizeof(uint32_t));
}

static void leave_through_rooms(const struct jet_kernel *kernel, LLVMValueRef function, uint64_t turn_place)
{
    struct jet_ir *ir = kernel->ir;
    LLVMValueRef rooms = LLVMGetParam(function, JET_STATE_OUT);
    JET_EACH_BLOCK (block, function) {
        LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
        if (!LLVMIsAReturnInst(terminator))
            continue;
        int64_t next = 0;
        bool waits = announcement_in(ir, block, &next);
        LLVMPositionBuilderBefore(ir->builder, terminator);
        jet_set_note(
            ir, jet_build_store(ir, jet_i32(ir, next), build_turn_address(kernel, function, turn_place), 1),
            JET_NOTE_SLOT, -1);
        if (!waits) {
            jet_build_store(ir, jet_i32(ir, 1), rooms, 1);
            continue;
        }
        LLVMValueRef room = NULL;
        JET_EACH_INSTRUCTION (instruction, block) {
            for (unsigned k = 0; k < (unsigned)LLVMGetNumOperands(instruction); k++) {
                if (LLVMGetOperand(instruction, k) != rooms)
                    continue;
                LLVMPositionBuilderBefore(ir->builder, instruction);
                room = room ? room : jet_build_step(ir, rooms, next * (int64_t)kernel->layout.state_size);
                LLVMSetOperand(instruction, k, room);
            }
        }
    }
}

static void run_only_in_turn(const struct jet_kernel *kernel, LLVMValueRef function, unsigned number,
                             uint64_t turn_place)
{
    struct jet_ir *ir = kernel->ir;
    LLVMBasicBlockRef start = jet_open_entry(ir, function);
    LLVMValueRef turn = jet_build_load(ir, ir->i32, build_turn_address(kernel, function, turn_place), 1);
    jet_set_note(ir, turn, JET_NOTE_SLOT, -1);
    LLVMBasicBlockRef idle = jet_new_block(ir, "");
    LLVMBuildCondBr(ir->builder, LLVMBuildICmp(ir->builder, LLVMIntEQ, turn, jet_i32(ir, number), ""), start,
                    idle);
    LLVMPositionBuilderAtEnd(ir->builder, idle);
    LLVMBuildRetVoid(ir->builder);
}

static void mark_successors(const struct jet_kernel *kernel, const struct jet_region *region, bool *reached)
{
    for (unsigned k = 0; k < region->successor_count; k++) {
        unsigned next = region->successors[k];
        if (next > 0 && !reached[next]) {
            reached[next] = true;
            mark_successors(kernel, &kernel->regions[next], reached);
        }
    }
}

void jet_allow_parting(struct jet_kernel *kernel)
{
    struct jet_ir *ir = kernel->ir;
    bool *reached = JET_NEW(ir, bool, kernel->region_count);
    bool parts = false;
    for (unsigned i = 0; i < kernel->region_count; i++) {
        struct jet_region *region = &kernel->regions[i];
        region->is_parting = may_part(ir, region);
        if (region->is_parting)
            mark_successors(kernel, region, reached);
        parts |= region->is_parting;
    }
    if (!parts)
        return;

    uint64_t turn_place = jet_reserve_private(kernel, sizeof(uint32_t), sizeof(uint32_t));
    for (unsigned i = 0; i < kernel->region_count; i++) {
        struct jet_region *region = &kernel->regions[i];
        if (reached[i]) {
            LLVMValueRef copy = jet_llvm_specialize(region->scalar, NULL, NULL);
            leave_through_rooms(kernel, copy, turn_place);
            run_only_in_turn(kernel, copy, i, turn_place);
            kernel->regions[kernel->region_count + kernel->scattered_count++] =
                (struct jet_region){.scalar = copy, .is_parting = true, .scattered_copy_of = i};
        }
        if (region->is_parting)
            leave_through_rooms(kernel, region->scalar, turn_place);
    }
}

LLVMValueRef jet_build_empty_rooms(const struct jet_kernel *kernel)
{
    struct jet_ir *ir = kernel->ir;
    uint64_t size = kernel->region_count * kernel->layout.state_size;
    LLVMValueRef rooms = jet_build_variable(ir, LLVMArrayType2(ir->i8, size), "rooms");
    LLVMBuildMemSet(ir->builder, rooms, jet_constant(ir->i8, 0), jet_i64(ir, (int64_t)size), 1);
    return rooms;
}

static LLVMValueRef build_room(const struct jet_kernel *kernel, LLVMValueRef rooms, LLVMValueRef number)
{
    struct jet_ir *ir = kernel->ir;
    return LLVMBuildGEP2(ir->builder, LLVMArrayType2(ir->i8, kernel->layout.state_size), rooms, &number, 1,
                         "");
}

static LLVMValueRef build_is_taken(const struct jet_kernel *kernel, LLVMValueRef rooms, LLVMValueRef number)
{
    struct jet_ir *ir = kernel->ir;
    return LLVMBuildIsNotNull(ir->builder, jet_build_load(ir, ir->i32, build_room(kernel, rooms, number), 1),
                              "");
}

static void enter_room(const struct jet_kernel *kernel, LLVMValueRef rooms, LLVMValueRef number,
                       LLVMValueRef state)
{
    struct jet_ir *ir = kernel->ir;
    LLVMValueRef room = build_room(kernel, rooms, number);
    LLVMBuildMemCpy(ir->builder, state, 1, room, 1, jet_i64(ir, (int64_t)kernel->layout.state_size));
    jet_build_store(ir, number, state, 1);
    jet_build_store(ir, jet_i32(ir, 0), room, 1);
}

void jet_enter_only_room(const struct jet_kernel *kernel, const struct jet_region *region, LLVMValueRef rooms,
                         LLVMValueRef state, LLVMBasicBlockRef parted)
{
    struct jet_ir *ir = kernel->ir;
    LLVMValueRef count = jet_i32(ir, 0);
    LLVMValueRef taken = jet_i32(ir, 0);
    for (unsigned k = 0; k < region->successor_count; k++) {
        LLVMValueRef number = jet_i32(ir, region->successors[k]);
        LLVMValueRef is_taken = build_is_taken(kernel, rooms, number);
        count = LLVMBuildAdd(ir->builder, count, LLVMBuildZExt(ir->builder, is_taken, ir->i32, ""), "");
        taken = LLVMBuildSelect(ir->builder, is_taken, number, taken, "");
    }
    LLVMBasicBlockRef together = jet_new_block(ir, "together");
    LLVMValueRef is_together = LLVMBuildICmp(ir->builder, LLVMIntEQ, count, jet_i32(ir, 1), "");
    LLVMBuildCondBr(ir->builder, jet_build_expectation(ir, is_together, true), together, parted);
    LLVMPositionBuilderAtEnd(ir->builder, together);
    enter_room(kernel, rooms, taken, state);
}

LLVMValueRef jet_enter_first_room(const struct jet_kernel *kernel, LLVMValueRef rooms, LLVMValueRef state)
{
    struct jet_ir *ir = kernel->ir;
    LLVMValueRef first = jet_build_variable(ir, ir->i32, "first");
    LLVMBuildStore(ir->builder, jet_i32(ir, 0), first);
    struct jet_loop loop = jet_begin_loop(ir, jet_i32(ir, kernel->region_count - 1), 1, "room");
    LLVMValueRef from_last = LLVMBuildSub(ir->builder, loop.limit, loop.index, "");
    LLVMBuildStore(ir->builder,
                   LLVMBuildSelect(ir->builder, build_is_taken(kernel, rooms, from_last), from_last,
                                   jet_build_read(ir, first), ""),
                   first);
    jet_end_loop(ir, &loop);
    LLVMValueRef number = jet_build_read(ir, first);
    enter_room(kernel, rooms, number, state);
    return number;
}
