/*
 * Build the entry point: loops over tiles and, for each region in turn, over the work-items of a tile.
 *
 *     for each row (or `rows` at once):
 *         while a whole bundle fits and its assumptions hold: fast(x), x += width
 *         if the rest of the row has nothing to do: next row
 *         general(x), x += lanes, and try the fast way again
 *
 * Leaves: every region inlined, into the entry point or, if there are very many, into a function each.
 */
#include "compiler/check/checks.h"
#include "compiler/debug/debug.h"
#include "compiler/workgroup/barriers.h"
#include "support/arith.h"
#include "support/storage.h"

#include "compiler/lower/turns.h"
#include <stddef.h>

enum {
    /* LLVM's work on one function grows faster than its number of loops. */
    MAX_REGIONS_IN_ENTRY = 48,
};

struct driver {
    struct jet_kernel *kernel;
    struct jet_ir *ir;
    LLVMBuilderRef builder;
    LLVMValueRef launch;
    LLVMValueRef *arguments; /* for a region; call_at() sets those that differ between work-items */
    unsigned argument_count;
    unsigned order[3]; /* the dimensions of lanes, of rows, and the third */
    LLVMValueRef private_memory;
    LLVMValueRef state;
    LLVMValueRef rooms; /* see parting.c */
    struct jet_turns turns;
    LLVMValueRef along_run;
    LLVMValueRef first_id[3];
    LLVMValueRef size[3]; /* of the tile, as i32 */
    struct jet_values calls;
};

/* A work-item's place in its tile, in the driver's order of dimensions. */
struct place {
    LLVMValueRef x, y, z;
};

static LLVMValueRef launch_field(struct driver *d, size_t offset, LLVMTypeRef type)
{
    return jet_build_load(d->ir, type, jet_build_step(d->ir, d->launch, (int64_t)offset), 8);
}

#define LAUNCH_NUMBER(d, field, index)                                                                       \
    launch_field(d, offsetof(struct jet_launch, field) + 8 * (index), (d)->ir->i64)
#define LAUNCH_POINTER(d, field) launch_field(d, offsetof(struct jet_launch, field), (d)->ir->pointer)

static LLVMValueRef as_parameter(struct driver *d, unsigned parameter, LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(LLVMGetParam(d->kernel->body, parameter));
    if (LLVMGetTypeKind(type) == LLVMPointerTypeKind)
        return LLVMBuildPointerCast(d->builder, value, type, "");
    return LLVMBuildIntCast2(d->builder, value, type, false, "");
}

static void set_argument(struct driver *d, unsigned parameter, LLVMValueRef value)
{
    d->arguments[parameter] = as_parameter(d, parameter, value);
}

static LLVMValueRef build_bytes(struct driver *d, uint64_t size, const char *name)
{
    LLVMValueRef bytes = jet_build_variable(d->ir, LLVMArrayType2(d->ir->i8, size), name);
    LLVMSetAlignment(bytes, JET_STORAGE_ALIGNMENT);
    return bytes;
}

static void load_kernel_arguments(struct driver *d)
{
    struct jet_ir *ir = d->ir;
    const struct jet_kernel *kernel = d->kernel;
    LLVMValueRef block = LAUNCH_POINTER(d, args);
    LLVMValueRef local_memory = LAUNCH_POINTER(d, local_memory);
    for (unsigned i = 0; i < kernel->asked.info->arg_count; i++) {
        const struct jet_arg_info *arg = &kernel->asked.info->args[i];
        unsigned parameter = JET_FIRST_ARGUMENT + i;
        LLVMTypeRef type = LLVMTypeOf(LLVMGetParam(kernel->body, parameter));
        LLVMValueRef address = jet_build_step(ir, block, arg->offset);
        if (arg->kind == JET_ARG_LOCAL) {
            LLVMValueRef start = jet_build_step(ir, local_memory, kernel->traits.local_size);
            LLVMValueRef offset =
                LLVMBuildZExt(d->builder, jet_build_load(ir, ir->i32, address, 8), ir->i64, "");
            set_argument(d, parameter, jet_build_offset(ir, start, offset));
        } else if (arg->kind == JET_ARG_VALUE && LLVMGetTypeKind(type) == LLVMPointerTypeKind) {
            LLVMValueRef aligned = build_bytes(d, arg->size, arg->name);
            LLVMBuildMemCpy(d->builder, aligned, 8, address, 8, jet_i64(ir, arg->size));
            set_argument(d, parameter, aligned);
        } else {
            d->arguments[parameter] = jet_build_load(ir, type, address, 8);
        }
    }
    unsigned first = JET_FIRST_ARGUMENT + kernel->asked.info->arg_count;
    for (unsigned i = first; i < d->argument_count; i++)
        set_argument(d, i, jet_build_step(ir, local_memory, kernel->layout.local_offsets[i - first]));
}

static void load_launch(struct driver *d)
{
    for (unsigned k = 0; k < 3; k++) {
        set_argument(d, JET_ENQUEUED_LOCAL_SIZE + k, LAUNCH_NUMBER(d, enqueued_local_size, k));
        set_argument(d, JET_GLOBAL_SIZE + k, LAUNCH_NUMBER(d, global_size, k));
        set_argument(d, JET_GLOBAL_OFFSET + k, LAUNCH_NUMBER(d, global_offset, k));
        set_argument(d, JET_GROUP_COUNT + k, LAUNCH_NUMBER(d, group_count, k));
    }
    set_argument(d, JET_DIMENSIONS, LAUNCH_NUMBER(d, dimensions, 0));
    d->arguments[JET_REGION] = jet_i32(d->ir, 0);
    d->arguments[JET_STATE_IN] = build_bytes(d, d->kernel->layout.state_size, "state.in");
    d->arguments[JET_LAUNCH] = d->launch;
    d->private_memory = LAUNCH_POINTER(d, private_memory);
    load_kernel_arguments(d);
}

static void enter_tile(struct driver *d, LLVMValueRef along_run)
{
    struct jet_ir *ir = d->ir;
    const struct jet_kernel *kernel = d->kernel;
    d->along_run = along_run;
    for (unsigned k = 0; k < 3; k++) {
        unsigned known =
            kernel->found.is_linear ? kernel->asked.facts.local_size[k] : jet_known_tile_size(kernel, k);
        LLVMValueRef tile = kernel->asked.facts.flat[k] ? jet_i64(ir, 0) : LAUNCH_NUMBER(d, first_tile, k);
        if (k == 0)
            tile = LLVMBuildAdd(d->builder, tile, along_run, "");
        LLVMValueRef size = known ? jet_i64(ir, known) : LAUNCH_NUMBER(d, tile_size, k);
        LLVMValueRef origin = LLVMBuildMul(d->builder, tile, size, "");
        if (!known) {
            LLVMValueRef rest = LLVMBuildSub(d->builder, LAUNCH_NUMBER(d, global_size, k), origin, "");
            size = jet_build_binary_intrinsic(ir, "llvm.umin", size, rest);
        }
        if (!kernel->asked.facts.no_offset)
            origin = LLVMBuildAdd(d->builder, origin, LAUNCH_NUMBER(d, global_offset, k), "");
        d->first_id[k] = as_parameter(d, JET_GLOBAL_ID, origin);
        d->size[k] = LLVMBuildTrunc(d->builder, size, ir->i32, "");
        set_argument(d, JET_GROUP_ID + k, tile);
        /* A kernel that ignores groups must still be passed values in range. */
        d->arguments[JET_LOCAL_SIZE + k] = kernel->traits.ignores_groups ? jet_i32(ir, 1) : d->size[k];
    }
    for (unsigned k = 1; k < 3 && kernel->found.is_linear; k++) {
        d->size[0] = LLVMBuildNUWMul(d->builder, d->size[0], d->size[k], "");
        d->size[k] = jet_i32(ir, 1);
    }
}

/* The number of the work-item's vector in its group. */
static LLVMValueRef vector_index(struct driver *d, struct place at)
{
    LLVMBuilderRef b = d->builder;
    unsigned lanes = d->kernel->traits.lanes;
    LLVMValueRef shift = jet_i32(d->ir, __builtin_ctz(lanes));
    LLVMValueRef per_row =
        LLVMBuildLShr(b, jet_build_step(d->ir, d->size[d->order[0]], lanes - 1), shift, "");
    LLVMValueRef row = LLVMBuildNUWAdd(b, LLVMBuildNUWMul(b, at.z, d->size[d->order[1]], ""), at.y, "");
    LLVMValueRef index =
        LLVMBuildNUWAdd(b, LLVMBuildNUWMul(b, row, per_row, ""), LLVMBuildLShr(b, at.x, shift, ""), "");
    return LLVMBuildZExt(b, index, d->ir->i64, "");
}

static LLVMValueRef private_block(struct driver *d, struct place at)
{
    const struct jet_kernel_traits *traits = &d->kernel->traits;
    if (!traits->keeps_group_slots)
        return d->private_memory;
    LLVMValueRef index = vector_index(d, at);
    return LLVMBuildGEP2(d->builder, LLVMArrayType2(d->ir->i8, traits->private_size * traits->lanes),
                         d->private_memory, &index, 1, "");
}

/* `count` is NULL for a scalar region. */
static LLVMValueRef call_at(struct driver *d, LLVMValueRef function, struct place at, LLVMValueRef count)
{
    const struct jet_kernel *kernel = d->kernel;
    LLVMValueRef ids[3] = {at.x, at.y, at.z};
    for (unsigned i = 0; i < 3; i++) {
        unsigned k = d->order[i];
        LLVMValueRef id = as_parameter(d, JET_GLOBAL_ID, ids[i]);
        d->arguments[JET_LOCAL_ID + k] = kernel->traits.ignores_groups ? jet_i32(d->ir, 0) : ids[i];
        d->arguments[JET_GLOBAL_ID + k] = kernel->asked.facts.small_ids
                                              ? LLVMBuildNSWAdd(d->builder, d->first_id[k], id, "")
                                              : LLVMBuildAdd(d->builder, d->first_id[k], id, "");
    }
    LLVMValueRef lane_bits = jet_i32(d->ir, count ? 0 : kernel->traits.lanes - 1);
    d->arguments[JET_LANE] = LLVMBuildAnd(d->builder, at.x, lane_bits, "");
    d->arguments[JET_PRIVATE] = private_block(d, at);
    d->arguments[d->argument_count] = count;
    LLVMValueRef call = jet_build_call(d->ir, function, d->arguments);
    jet_values_add(d->ir, &d->calls, call);
    return call;
}

/* How far into private memory the frame of a vector, or of one lane, starts. They lie backward from its end.
 */
static LLVMValueRef frame_offset(struct driver *d, struct place at, bool is_vector)
{
    LLVMBuilderRef b = d->builder;
    const struct jet_kernel_traits *traits = &d->kernel->traits;
    LLVMValueRef last_lane = jet_i32(d->ir, traits->lanes - 1);
    LLVMValueRef lane =
        LLVMBuildZExt(b, is_vector ? last_lane : LLVMBuildAnd(b, at.x, last_lane, ""), d->ir->i64, "");
    LLVMValueRef slots = LLVMBuildMul(b, vector_index(d, at), jet_i64(d->ir, traits->lanes), "");
    slots = jet_build_step(d->ir, LLVMBuildAdd(b, slots, lane, ""), 1);
    return LLVMBuildSub(b, LAUNCH_NUMBER(d, private_memory_size, 0),
                        LLVMBuildMul(b, slots, jet_i64(d->ir, traits->frame_size), ""), "");
}

/* Calls the copy that assumes nothing. `count` is for its lanes, if it has any. */
static void call_general(struct driver *d, const struct jet_region *region, struct place at,
                         LLVMValueRef count)
{
    LLVMValueRef frame = NULL;
    if (region->waits) {
        frame = jet_build_offset(d->ir, d->private_memory, frame_offset(d, at, region->general));
        set_argument(d, JET_REGION,
                     LLVMBuildPtrDiff2(d->builder, d->ir->i8, frame, private_block(d, at), ""));
        jet_open_frame(d->ir, &d->turns, frame);
    }
    call_at(d, region->general ?: region->scalar, at, region->general ? count : NULL);
    if (frame)
        jet_close_frame(d->ir, &d->turns, frame);
    d->arguments[JET_REGION] = jet_i32(d->ir, 0);
}

static LLVMValueRef check_rows(struct driver *d, LLVMValueRef check, unsigned rows, struct place at,
                               LLVMValueRef span)
{
    LLVMValueRef all = jet_constant(d->ir->i1, 1);
    for (unsigned row = 0; check && row < rows; row++) {
        struct place in_row = {at.x, jet_build_step(d->ir, at.y, row), at.z};
        all = LLVMBuildAnd(d->builder, all, call_at(d, check, in_row, span), "");
    }
    return all;
}

/* Goes on in a new block if the condition holds, and otherwise at `elsewhere`. */
static void continue_if(struct driver *d, LLVMValueRef condition, LLVMBasicBlockRef elsewhere)
{
    LLVMBasicBlockRef next = jet_new_block(d->ir, "");
    LLVMBuildCondBr(d->builder, condition, next, elsewhere);
    LLVMPositionBuilderAtEnd(d->builder, next);
}

static LLVMBasicBlockRef begin_block(struct driver *d, const char *name)
{
    LLVMBasicBlockRef block = jet_new_block(d->ir, name);
    LLVMBuildBr(d->builder, block);
    LLVMPositionBuilderAtEnd(d->builder, block);
    return block;
}

static LLVMValueRef rest_of(struct driver *d, unsigned axis, LLVMValueRef position)
{
    return LLVMBuildNSWSub(d->builder, d->size[d->order[axis]], position, "");
}

static LLVMValueRef at_least(struct driver *d, LLVMValueRef value, int64_t least)
{
    return LLVMBuildICmp(d->builder, LLVMIntSGE, value, jet_i32(d->ir, least), "");
}

static LLVMValueRef round_down(struct driver *d, LLVMValueRef value, int64_t power_of_two)
{
    return LLVMBuildAnd(d->builder, value, jet_i32(d->ir, -power_of_two), "");
}

/*
 * How many work-items from here on pass the check, in whole bundles; at least one bundle does. The whole rest
 * is tried, then all but the last bundle, as guards mostly bite at the end, and then half as many each time.
 */
static LLVMValueRef find_stretch(struct driver *d, const struct jet_region *region, struct place at,
                                 int64_t width)
{
    struct jet_ir *ir = d->ir;
    LLVMValueRef all = round_down(d, rest_of(d, 0, at.x), width);
    LLVMValueRef length = jet_build_variable(ir, ir->i32, "stretch");
    LLVMBuildStore(d->builder, all, length);
    LLVMBasicBlockRef found = jet_new_block(ir, "");
    LLVMBasicBlockRef probe = begin_block(d, "probe");
    LLVMValueRef tried = jet_build_read(ir, length);
    continue_if(d, at_least(d, tried, width + 1), found);
    LLVMValueRef holds = check_rows(d, region->fast_check, region->rows, at, jet_build_step(ir, tried, -1));
    continue_if(d, LLVMBuildNot(d->builder, holds, ""), found);
    LLVMValueRef half = round_down(d, LLVMBuildLShr(d->builder, tried, jet_i32(ir, 1), ""), width);
    LLVMValueRef was_all = LLVMBuildICmp(d->builder, LLVMIntEQ, tried, all, "");
    LLVMBuildStore(d->builder,
                   LLVMBuildSelect(d->builder, was_all, jet_build_step(ir, all, -width), half, ""), length);
    LLVMBuildBr(d->builder, probe);
    LLVMPositionBuilderAtEnd(d->builder, found);
    return jet_build_read(ir, length);
}

static void run_fast_bundles(struct driver *d, const struct jet_region *region, struct place at,
                             LLVMValueRef x)
{
    int64_t width = (int64_t)region->columns * d->kernel->traits.lanes;
    LLVMBasicBlockRef done = jet_new_block(d->ir, "");
    continue_if(d, at_least(d, rest_of(d, 1, at.y), region->rows), done);
    LLVMBasicBlockRef header = begin_block(d, "fast");
    LLVMValueRef start = at.x = jet_build_read(d->ir, x);
    continue_if(d, at_least(d, rest_of(d, 0, at.x), width), done);
    continue_if(d, check_rows(d, region->fast_check, region->rows, at, jet_i32(d->ir, width - 1)), done);

    LLVMValueRef length =
        region->checks_stretches ? find_stretch(d, region, at, width) : jet_i32(d->ir, width);
    struct jet_loop stretch = jet_begin_loop(d->ir, length, width, "bundle");
    /* If a bundle is a whole row, its masks are constants. */
    bool fills_row = jet_known_tile_size(d->kernel, d->order[0]) == width;
    at.x = fills_row ? jet_i32(d->ir, 0) : LLVMBuildNSWAdd(d->builder, start, stretch.index, "");
    call_at(d, region->fast, at, jet_i32(d->ir, 0));
    jet_end_loop(d->ir, &stretch);
    LLVMBuildStore(d->builder, LLVMBuildNSWAdd(d->builder, start, length, ""), x);
    LLVMBuildBr(d->builder, fills_row ? done : header);
    LLVMPositionBuilderAtEnd(d->builder, done);
}

static void run_row(struct driver *d, const struct jet_region *region, struct place at)
{
    struct jet_ir *ir = d->ir;
    unsigned lanes = d->kernel->traits.lanes;
    if (region->fast_covers_all || (!region->fast && !region->general && !region->idle_check)) {
        struct jet_loop loop =
            jet_begin_loop(ir, d->size[d->order[0]], region->fast ? region->columns * lanes : 1, "x");
        at.x = loop.index;
        if (region->fast)
            call_at(d, region->fast, at, jet_i32(ir, 0));
        else
            call_general(d, region, at, NULL);
        jet_end_loop(ir, &loop);
        return;
    }

    LLVMValueRef x = jet_build_variable(ir, ir->i32, "x");
    LLVMBuildStore(d->builder, jet_i32(ir, 0), x);
    LLVMBasicBlockRef done = jet_new_block(ir, "");
    LLVMBasicBlockRef again = begin_block(d, "row");
    if (region->fast)
        run_fast_bundles(d, region, at, x);
    at.x = jet_build_read(ir, x);
    LLVMValueRef rest = rest_of(d, 0, at.x);
    continue_if(d, at_least(d, rest, 1), done);
    if (region->idle_check) {
        /* Some work-item has to run, for what the group keeps across the barrier. */
        LLVMValueRef is_idle =
            check_rows(d, region->idle_check, region->rows, at, jet_build_step(ir, rest, -1));
        if (d->kernel->found.has_barriers) {
            LLVMValueRef before = LLVMBuildOr(d->builder, at.x, LLVMBuildOr(d->builder, at.y, at.z, ""), "");
            is_idle = LLVMBuildAnd(d->builder, is_idle, at_least(d, before, 1), "");
        }
        continue_if(d, LLVMBuildNot(d->builder, is_idle, ""), done);
    }

    LLVMValueRef rows = jet_i32(ir, region->rows);
    if (region->rows > 1)
        rows = jet_build_binary_intrinsic(ir, "llvm.smin", rows, rest_of(d, 1, at.y));
    struct jet_loop row = jet_begin_loop(ir, rows, 1, "general");
    at.y = LLVMBuildNSWAdd(d->builder, at.y, row.index, "");
    call_general(d, region, at, rest);
    jet_end_loop(ir, &row);
    LLVMBuildStore(d->builder,
                   LLVMBuildNSWAdd(d->builder, at.x, jet_i32(ir, region->general ? lanes : 1), ""), x);
    unsigned row_size = jet_known_tile_size(d->kernel, d->order[0]);
    LLVMBuildBr(d->builder, region->general && row_size && row_size <= lanes ? done : again);
    LLVMPositionBuilderAtEnd(d->builder, done);
}

static void run_region(struct driver *d, const struct jet_region *region)
{
    d->arguments[JET_STATE_OUT] = region->is_parting ? d->rooms : d->state;
    if (region != d->kernel->regions)
        LLVMBuildMemCpy(d->builder, d->arguments[JET_STATE_IN], 8, d->state, 8,
                        jet_i64(d->ir, (int64_t)d->kernel->layout.state_size));
    if (d->kernel->found.has_barriers)
        jet_build_store(d->ir, jet_i32(d->ir, 0), d->state, 4);
    if (region->waits)
        d->turns = jet_begin_turns(d->ir);
    struct jet_loop planes = jet_begin_loop(d->ir, d->size[d->order[2]], 1, "z");
    struct jet_loop rows = jet_begin_loop(d->ir, d->size[d->order[1]], region->rows, "y");
    run_row(d, region, (struct place){.y = rows.index, .z = planes.index});
    jet_end_loop(d->ir, &rows);
    jet_end_loop(d->ir, &planes);
    if (region->waits)
        jet_end_turns(d->ir, &d->turns);
}

/* Starts a function whose first parameter is the launch. The caller sets the state and the rooms. */
static struct driver begin_driver(struct jet_kernel *kernel, const char *name, LLVMTypeRef *parameters,
                                  unsigned count)
{
    struct jet_ir *ir = kernel->ir;
    LLVMValueRef function =
        LLVMAddFunction(ir->module, name, LLVMFunctionType(ir->nothing, parameters, count, false));
    jet_add_attribute(ir, function, LLVMAttributeFunctionIndex, "nounwind");
    jet_add_attribute(ir, function, LLVMAttributeFunctionIndex, "no-builtins");
    jet_add_attribute(ir, function, 1, "noalias");
    jet_add_attribute(ir, function, 1, "readonly");
    jet_values_add(ir, &kernel->drivers, function);

    unsigned lane_dimension = kernel->traits.lane_dimension;
    struct driver d = {
        .kernel = kernel,
        .ir = ir,
        .builder = ir->builder,
        .launch = LLVMGetParam(function, 0),
        .argument_count = LLVMCountParams(kernel->body),
        .order = {lane_dimension, jet_row_dimension(kernel), 3 - lane_dimension - jet_row_dimension(kernel)},
    };
    d.arguments = JET_NEW(ir, LLVMValueRef, d.argument_count + 1);
    LLVMPositionBuilderAtEnd(d.builder, LLVMAppendBasicBlockInContext(ir->context, function, "entry"));
    if (kernel->debug.scope)
        jet_describe_driver(kernel, function);
    load_launch(&d);
    return d;
}

static LLVMValueRef end_driver(struct driver *d)
{
    LLVMBuildRetVoid(d->builder);
    JET_EACH_VALUE (call, d->calls)
        if (!jet_llvm_inline(call))
            jet_ir_fail(d->ir, "cannot inline", call);
    return LLVMGetParamParent(d->launch);
}

static void run_region_apart(struct driver *caller, const struct jet_region *region)
{
    struct jet_ir *ir = caller->ir;
    LLVMBasicBlockRef place = LLVMGetInsertBlock(ir->builder);
    struct driver d = begin_driver(caller->kernel, "loops",
                                   (LLVMTypeRef[]){ir->pointer, ir->i64, ir->pointer, ir->pointer}, 4);
    LLVMValueRef function = LLVMGetParamParent(d.launch);
    jet_add_attribute(ir, function, 3, "noalias");
    jet_add_attribute(ir, function, 4, "noalias");
    d.state = LLVMGetParam(function, 2);
    d.rooms = LLVMGetParam(function, 3);
    enter_tile(&d, LLVMGetParam(function, 1));
    run_region(&d, region);
    end_driver(&d);
    LLVMPositionBuilderAtEnd(ir->builder, place);
    jet_build_call(ir, function,
                   (LLVMValueRef[]){caller->launch, caller->along_run, caller->state, caller->rooms});
    caller->arguments[JET_STATE_OUT] = caller->state;
}

static void run_for_group(struct driver *d, const struct jet_region *region)
{
    if (d->kernel->region_count + d->kernel->scattered_count > MAX_REGIONS_IN_ENTRY)
        run_region_apart(d, region);
    else
        run_region(d, region);
}

static void run_scattered_regions(struct driver *d, LLVMBasicBlockRef start, LLVMBasicBlockRef end)
{
    const struct jet_kernel *kernel = d->kernel;
    LLVMPositionBuilderAtEnd(d->builder, start);
    LLVMValueRef next = LLVMBuildSwitch(d->builder, jet_enter_first_room(kernel, d->rooms, d->state), end,
                                        kernel->scattered_count);
    for (unsigned i = 0; i < kernel->scattered_count; i++) {
        const struct jet_region *copy = &kernel->regions[kernel->region_count + i];
        LLVMBasicBlockRef block = jet_new_block(d->ir, "scattered");
        LLVMAddCase(next, jet_i32(d->ir, copy->scattered_copy_of), block);
        LLVMPositionBuilderAtEnd(d->builder, block);
        run_for_group(d, copy);
        LLVMBuildBr(d->builder, start);
    }
}

static void run_regions(struct driver *d)
{
    struct jet_ir *ir = d->ir;
    const struct jet_kernel *kernel = d->kernel;
    LLVMBasicBlockRef *starts = JET_NEW(ir, LLVMBasicBlockRef, kernel->region_count);
    for (unsigned i = 0; i < kernel->region_count; i++)
        starts[i] = jet_new_block(ir, i ? "region" : "end");
    LLVMBasicBlockRef parted = kernel->scattered_count ? jet_new_block(ir, "parted") : NULL;

    for (unsigned i = 0; i < kernel->region_count; i++) {
        const struct jet_region *region = &kernel->regions[i];
        if (i > 0)
            LLVMPositionBuilderAtEnd(d->builder, starts[i]);
        run_for_group(d, region);
        if (kernel->asked.checked)
            jet_build_region_check(kernel, d->arguments, starts[0]);
        if (region->is_parting)
            jet_enter_only_room(kernel, region, d->rooms, d->state, parted);
        if (region->successor_count <= 1) {
            LLVMBuildBr(d->builder, starts[region->successor_count ? region->successors[0] : 0]);
            continue;
        }
        LLVMValueRef next = LLVMBuildSwitch(d->builder, jet_build_load(ir, ir->i32, d->state, 4),
                                            starts[region->successors[0]], region->successor_count - 1);
        for (unsigned k = 1; k < region->successor_count; k++)
            LLVMAddCase(next, jet_i32(ir, region->successors[k]), starts[region->successors[k]]);
    }
    if (parted)
        run_scattered_regions(d, parted, starts[0]);
    LLVMPositionBuilderAtEnd(d->builder, starts[0]);
}

LLVMValueRef jet_build_entry(struct jet_kernel *kernel)
{
    struct jet_ir *ir = kernel->ir;
    struct jet_bytes name = {0};
    jet_bytes_printf(&name, JET_ENTRY_PREFIX "%s", kernel->asked.info->name);
    struct driver d = begin_driver(kernel, name.data, &ir->pointer, 1);
    jet_bytes_free(&name);
    d.state = build_bytes(&d, kernel->layout.state_size, "state.out");
    d.rooms = kernel->scattered_count ? jet_build_empty_rooms(kernel) : LLVMConstNull(ir->pointer);
    struct jet_loop tiles = jet_begin_loop(ir, LAUNCH_NUMBER(&d, tile_run, 0), 1, "tile");
    enter_tile(&d, tiles.index);
    run_regions(&d);
    jet_end_loop(ir, &tiles);
    return end_driver(&d);
}
