/* From portable IR to an object file: the steps, in order. */
#include "compiler/backend/kernel.h"
#include "compiler/check/checks.h"
#include "compiler/passes/debug.h"
#include "compiler/passes/lower_sleef.h"
#include "compiler/passes/passes.h"
#include "compiler/source_file.h"
#include "support/arith.h"

#include <llvm-c/DebugInfo.h>

#define COMBINE "instcombine<no-verify-fixpoint>"

/* LLVM's vectorizers and runtime unrolling are left out, and so is anything that widens induction variables:
 * what differs between work-items should stay in narrow lanes. */
static const char unrolling_passes[] =
    COMBINE ",simplifycfg,loop-mssa(loop-rotate,licm<allowspeculation>),loop(loop-deletion,loop-unroll-full)";
static const char scalar_passes[] = "early-cse<memssa>," COMBINE ",simplifycfg,dse,adce";
static const char region_passes[] =
    "early-cse," COMBINE ",simplifycfg,loop-mssa(licm<allowspeculation>),adce";
static const char entry_passes[] = "lower-expect,sroa,early-cse,simplifycfg,adce," COMBINE
                                   ",loop-mssa(licm<allowspeculation>),loop(indvars,loop-deletion),early-cse,"
                                   "simplifycfg,sink";

static void isolate(struct jet_kernel *kernel)
{
    if (kernel->checked)
        jet_mark_places(kernel);
    if (!kernel->report && !jet_begin_debugging(kernel))
        LLVMStripModuleDebugInfo(kernel->ir->module);
    LLVMValueRef original = jet_isolate_kernel(kernel);
    if (kernel->ir->failure.size == 0)
        jet_prepare_sub_groups(kernel, original);
    if (kernel->ir->failure.size == 0)
        jet_create_body(kernel, original);
}

static void flatten(struct jet_kernel *kernel)
{
    jet_put_in_known_values(kernel);
    if (kernel->debug.scope)
        jet_keep_variables(kernel);
    jet_flatten_body(kernel);
    jet_remove_attribute(kernel->body, LLVMAttributeFunctionIndex, "optnone");
    jet_place_constants(kernel);
    jet_order_locks(kernel->ir, kernel->body);
    if (!kernel->checked)
        jet_detach_far_pointers(kernel->ir, kernel->body);
    if (kernel->optimize && !kernel->checked)
        jet_drop_idle_barriers(kernel);
    jet_lower_work_item_primitives(kernel);
    if (kernel->checked)
        jet_insert_checks(kernel);
    jet_sum_body_events(kernel);
}

static void optimize(struct jet_kernel *kernel)
{
    if (!kernel->optimize)
        return;
    jet_find_escapes(kernel);
    if (!kernel->has_barriers)
        jet_mark_disjoint_parameters(kernel, kernel->body);
    jet_run_passes(kernel->ir, kernel->body, unrolling_passes);
    jet_promote_variables(kernel);
    jet_run_passes(kernel->ir, kernel->body, scalar_passes);
    jet_find_loop_arguments(kernel);
    jet_sum_body_events(kernel);
}

/* For telling launches that are sure to be short. */
static void bound_cost(struct jet_kernel *kernel)
{
    struct jet_flow flow;
    jet_flow_init(kernel->ir, &flow, kernel->body);
    uint32_t cost = 0;
    for (int i = 0; i < flow.count; i++) {
        LLVMValueRef terminator = LLVMGetBasicBlockTerminator(flow.blocks[i].ir);
        for (unsigned s = 0; s < LLVMGetNumSuccessors(terminator); s++)
            if (jet_flow_index(&flow, LLVMGetSuccessor(terminator, s)) <= i)
                return;
        JET_EACH_INSTRUCTION (instruction, flow.blocks[i].ir) {
            LLVMValueRef callee = jet_callee(instruction);
            if (LLVMIsAMemIntrinsic(instruction) || (callee && !LLVMGetIntrinsicID(callee)))
                return;
            cost++;
        }
    }
    kernel->traits.bounded_cost = cost;
}

static void lay_out(struct jet_kernel *kernel)
{
    jet_choose_lanes(kernel);
    if (kernel->traits.lanes > 1) {
        jet_run_passes(kernel->ir, kernel->body, "scalarizer,early-cse," COMBINE ",adce");
        jet_normalize_addresses(kernel->ir, kernel->body);
    }
    if (kernel->debug.keeps_variables)
        jet_make_resumable(kernel);
    jet_place_private_memory(kernel);
    if (kernel->debug.keeps_variables)
        jet_locate_variables(kernel);
    bound_cost(kernel);
}

static void split(struct jet_kernel *kernel)
{
    if (kernel->debug.keeps_variables && kernel->has_barriers)
        jet_run_as_one_region(kernel);
    else
        jet_split_at_barriers(kernel);
    JET_EACH_REGION (region, kernel) {
        region->columns = region->rows = 1;
        if (kernel->optimize && (kernel->has_barriers || kernel->traits.private_size > 0)) {
            jet_mark_disjoint_parameters(kernel, region->scalar);
            jet_run_passes(kernel->ir, region->scalar, region_passes);
        }
    }
}

static void vectorize(struct jet_kernel *kernel)
{
    for (unsigned d = 0; d < 3; d++)
        kernel->traits.bundle_size[d] = d == kernel->traits.lane_dimension ? kernel->traits.lanes : 1;
    JET_EACH_REGION (region, kernel)
        jet_vectorize_region(kernel, region);
}

static void make_loops(struct jet_kernel *kernel)
{
    struct jet_ir *ir = kernel->ir;
    kernel->entry = jet_build_entry(kernel);
    JET_EACH_FUNCTION (function, ir->module)
        if (function != kernel->entry && !LLVMIsDeclaration(function))
            LLVMSetLinkage(function, LLVMInternalLinkage);
    jet_run_module_passes(ir, "globaldce");
    JET_EACH_VALUE (function, kernel->drivers)
        jet_unlock_local_atomics(ir, function);
}

static void clean_up(struct jet_kernel *kernel)
{
    JET_EACH_VALUE (function, kernel->drivers) {
        jet_run_passes(kernel->ir, function, kernel->optimize ? entry_passes : "sroa");
        if (kernel->optimize)
            jet_shorten_chains(kernel->ir, function);
    }
}

static void export_bytes(struct jet_ir *ir, const char *name, const void *data, size_t size)
{
    LLVMValueRef bytes = LLVMConstStringInContext2(ir->context, data, size, true);
    LLVMValueRef global = LLVMAddGlobal(ir->module, LLVMTypeOf(bytes), name);
    LLVMSetInitializer(global, bytes);
    LLVMSetGlobalConstant(global, true);
    LLVMSetAlignment(global, _Alignof(max_align_t));
}

static void lower(struct jet_kernel *kernel)
{
    struct jet_ir *ir = kernel->ir;
    JET_EACH_FUNCTION (function, ir->module) {
        if (LLVMIsDeclaration(function))
            continue;
        jet_lower_casts(ir, function);
        jet_promote_half(ir, function);
    }
    if (!ir->target->unit.has_mask_registers && kernel->traits.lanes > 1)
        JET_EACH_VALUE (function, kernel->drivers)
            jet_widen_masks(ir, function);
    JET_EACH_FUNCTION (function, ir->module) {
        if (LLVMIsDeclaration(function))
            continue;
        jet_lower_sleef(ir, function);
        jet_relax_alignment(ir, function);
        if (ir->target->unit.bits > 256)
            jet_widen_subscripted(ir, function);
        if (ir->target->unit.has_ternary_logic && kernel->optimize)
            jet_fuse_logic(ir, function);
        jet_align_spills(ir, function);
        jet_cut_long_blocks(ir, function);
        /* Otherwise wide vectors may be split, and passed differently from how SLEEF takes them. */
        jet_remove_attribute(function, LLVMAttributeFunctionIndex, "min-legal-vector-width");
    }
    export_bytes(ir, JET_TRAITS_SYMBOL, &kernel->traits, sizeof kernel->traits);
    export_bytes(ir, JET_ARGUMENT_EVENTS_SYMBOL, kernel->argument_events,
                 (kernel->info->arg_count + 1) * sizeof(jet_events));
    if (kernel->debug.scope) {
        jet_finish_debugging(kernel);
        export_bytes(ir, JET_SOURCES_SYMBOL, kernel->debug.sources, kernel->debug.sources_size);
    }
}

static const struct {
    const char *name;
    void (*run)(struct jet_kernel *kernel);
} steps[] = {
    {"isolate", isolate},  {"flatten", flatten},   {"optimize", optimize},
    {"lay-out", lay_out},  {"split", split},       {"vectorize", vectorize},
    {"loops", make_loops}, {"clean-up", clean_up}, {"lower", lower},
};

bool jet_compile_kernel(struct jet_kernel *kernel, const struct jet_observer *observer)
{
    for (size_t i = 0; i < JET_COUNT(steps); i++) {
        steps[i].run(kernel);
        if (kernel->ir->failure.size > 0 || (observer && !observer->observe(observer, kernel, steps[i].name)))
            return false;
    }
    return true;
}
