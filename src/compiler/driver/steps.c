/* From portable IR to an object file: the passes, in order. */
#include "compiler/check/checks.h"
#include "compiler/debug/debug.h"
#include "compiler/ir/sleef_calls.h"
#include "support/arith.h"

#include "compiler/driver/steps.h"
#include "compiler/ir/kept.h"
#include "compiler/lower/lower.h"
#include "compiler/optimize/optimize.h"
#include "compiler/prepare/prepare.h"
#include "compiler/vectorize/vectorize.h"
#include "compiler/workarounds/workarounds.h"
#include "compiler/workgroup/workgroup.h"
#include <llvm-c/DebugInfo.h>
#include <string.h>

#define COMBINE "instcombine<no-verify-fixpoint>"

/* LLVM's vectorizers and runtime unrolling are left out, and so is anything that widens induction variables:
 * what differs between work-items should stay in narrow lanes. */
static const char unrolling_passes[] =
    COMBINE ",simplifycfg,loop-mssa(loop-rotate,licm<allowspeculation>),loop(loop-deletion,loop-unroll-full)";
static const char scalar_passes[] = "early-cse<memssa>," COMBINE ",simplifycfg,dse,adce";
static const char region_passes[] =
    "early-cse," COMBINE ",simplifycfg,loop-mssa(licm<allowspeculation>),adce";
static const char entry_passes[] = "lower-expect,sroa<preserve-cfg>,early-cse,simplifycfg,adce," COMBINE
                                   ",loop-mssa(licm<allowspeculation>),loop(indvars,loop-deletion),early-cse,"
                                   "simplifycfg,sink";

static const char quick_passes[] = "sroa,instsimplify,simplifycfg,adce";

static bool optimizes(const struct jet_kernel *kernel)
{
    return kernel->optimize;
}

static bool is_checked(const struct jet_kernel *kernel)
{
    return kernel->asked.checked;
}

static bool is_unchecked(const struct jet_kernel *kernel)
{
    return !kernel->asked.checked;
}

static bool optimizes_unchecked(const struct jet_kernel *kernel)
{
    return kernel->optimize && !kernel->asked.checked;
}

static bool has_time_limit(const struct jet_kernel *kernel)
{
    return kernel->asked.has_time_limit;
}

static bool is_debugged(const struct jet_kernel *kernel)
{
    return kernel->debug.scope;
}

static bool shows_variables(const struct jet_kernel *kernel)
{
    return kernel->debug.keeps_variables;
}

static bool may_wait(const struct jet_kernel *kernel)
{
    return kernel->found.waits;
}

static bool has_lanes(const struct jet_kernel *kernel)
{
    return kernel->traits.lanes > 1;
}

static bool optimizes_lanes(const struct jet_kernel *kernel)
{
    return has_lanes(kernel) && optimizes_unchecked(kernel);
}

static bool has_wide_masks(const struct jet_kernel *kernel)
{
    return has_lanes(kernel) && !kernel->ir->target->unit.has_mask_registers;
}

static bool has_ternary_logic(const struct jet_kernel *kernel)
{
    return kernel->optimize && kernel->ir->target->unit.has_ternary_logic;
}

static void keep_lines_if_needed(struct jet_kernel *kernel)
{
    if (!kernel->report && !jet_begin_debugging(kernel))
        LLVMStripModuleDebugInfo(kernel->ir->module);
}

/* Before builtins, which are optimised already, and before inlining, which would multiply the work. */
static void simplify_program(struct jet_kernel *kernel)
{
    if (kernel->debug.scope)
        return;
    jet_release_volatile_variables(kernel->ir);
    jet_promote_variables(kernel, NULL);
    jet_run_module_passes(kernel->ir, "function(instsimplify,simplifycfg)");
}

static void flatten(struct jet_kernel *kernel)
{
    jet_flatten_body(kernel);
    jet_remove_attribute(kernel->body, LLVMAttributeFunctionIndex, "optnone");
}

static void simplify(struct jet_kernel *kernel, LLVMValueRef function)
{
    jet_run_passes(kernel->ir, function, unrolling_passes);
    jet_promote_variables(kernel, function);
    jet_run_passes(kernel->ir, function, scalar_passes);
}

static void simplify_body(struct jet_kernel *kernel)
{
    if (!kernel->found.has_barriers)
        jet_mark_disjoint_parameters(kernel, kernel->body);
    simplify(kernel, kernel->body);
    JET_EACH_VALUE (function, kernel->kept)
        simplify(kernel, function);
}

static void split_short_vectors(struct jet_ir *ir, LLVMValueRef function)
{
    jet_run_passes(ir, function, "scalarizer,early-cse," COMBINE ",adce");
}

static void split_at_barriers(struct jet_kernel *kernel)
{
    if (kernel->debug.keeps_variables && kernel->found.has_barriers)
        jet_run_as_one_region(kernel);
    else
        jet_split_at_barriers(kernel);
    JET_EACH_REGION (region, kernel)
        region->columns = region->rows = 1;
}

static void simplify_regions(struct jet_kernel *kernel)
{
    if (!kernel->found.has_barriers && kernel->traits.private_size == 0)
        return;
    JET_EACH_REGION (region, kernel) {
        jet_mark_disjoint_parameters(kernel, region->scalar);
        jet_run_passes(kernel->ir, region->scalar, region_passes);
    }
}

static void make_loops(struct jet_kernel *kernel)
{
    kernel->entry = jet_build_entry(kernel);
    JET_EACH_FUNCTION (function, kernel->ir->module)
        if (function != kernel->entry && !LLVMIsDeclaration(function))
            LLVMSetLinkage(function, LLVMInternalLinkage);
    jet_run_module_passes(kernel->ir, kernel->kept.count ? "globaldce,deadargelim" : "globaldce");
    kernel->kept.count = 0;
    JET_EACH_FUNCTION (function, kernel->ir->module)
        if (jet_is_kept(function))
            jet_values_add(kernel->ir, &kernel->kept, function);
}

static void simplify_drivers(struct jet_kernel *kernel)
{
    const char *passes = kernel->optimize                       ? entry_passes
                         : kernel->asked.tier == JET_TIER_QUICK ? quick_passes
                                                                : "sroa";
    JET_EACH_VALUE (function, kernel->drivers)
        jet_run_passes(kernel->ir, function, passes);
    JET_EACH_VALUE (function, kernel->kept)
        jet_run_passes(kernel->ir, function, passes);
}

/* Otherwise wide vectors may be split, and passed differently from how SLEEF takes them. */
static void allow_wide_vectors(struct jet_ir *ir, LLVMValueRef function)
{
    (void)ir;
    jet_remove_attribute(function, LLVMAttributeFunctionIndex, "min-legal-vector-width");
}

#define ON_KERNEL(function) .on_kernel = function
#define ON_BODY(function) .on_function = (function), .scope = JET_SCOPE_BODY
#define ON_DRIVERS(function) .on_function = (function), .scope = JET_SCOPE_DRIVERS
#define ON_ALL(function) .on_function = (function), .scope = JET_SCOPE_ALL

const struct jet_pass jet_passes[] = {
    {"isolate", "mark-places", ON_KERNEL(jet_mark_places), .runs_if = is_checked},
    {"isolate", "keep-lines", ON_KERNEL(keep_lines_if_needed)},
    {"isolate", "keep-one-kernel", ON_KERNEL(jet_isolate_kernel)},
    {"isolate", "plain-answers", ON_ALL(jet_give_plain_answers)},
    {"isolate", "guard-division", ON_ALL(jet_guard_division)},
    {"isolate", "simplify-program", ON_KERNEL(simplify_program)},
    {"isolate", "relaxed-math", ON_ALL(jet_settle_relaxed_math)},
    {"isolate", "pair-trig", ON_ALL(jet_pair_trig)},
    {"isolate", "constant-powers", ON_ALL(jet_expand_constant_powers)},
    {"isolate", "link-builtins", ON_KERNEL(jet_link_builtins)},
    {"isolate", "fix-contraction", ON_ALL(jet_fix_contraction)},
    {"isolate", "sub-groups", ON_KERNEL(jet_prepare_sub_groups)},
    {"isolate", "create-body", ON_KERNEL(jet_create_body)},

    {"flatten", "known-values", ON_KERNEL(jet_put_in_known_values)},
    {"flatten", "keep-variables", ON_KERNEL(jet_keep_variables), .runs_if = is_debugged},
    {"flatten", "choose-calls", ON_KERNEL(jet_choose_calls)},
    {"flatten", "inline", ON_KERNEL(flatten)},
    {"flatten", "pass-context", ON_KERNEL(jet_pass_context)},
    {"flatten", "place-constants", ON_KERNEL(jet_place_constants)},
    {"flatten", "order-locks", ON_BODY(jet_order_locks)},
    {"flatten", "far-pointers", ON_BODY(jet_detach_far_pointers), .runs_if = is_unchecked},
    {"flatten", "global-pointers", ON_KERNEL(jet_find_global_pointers), .runs_if = optimizes_unchecked},
    {"flatten", "idle-barriers", ON_KERNEL(jet_drop_idle_barriers), .runs_if = optimizes_unchecked},
    {"flatten", "work-item-primitives", ON_KERNEL(jet_lower_work_item_primitives)},
    {"flatten", "insert-checks", ON_KERNEL(jet_insert_checks), .runs_if = is_checked},
    {"flatten", "sum-events", ON_KERNEL(jet_sum_body_events)},

    {"optimize", "find-escapes", ON_KERNEL(jet_find_escapes), .runs_if = optimizes},
    {"optimize", "separate-local", ON_KERNEL(jet_separate_local_memory), .runs_if = optimizes_unchecked},
    {"optimize", "simplify-body", ON_KERNEL(simplify_body), .runs_if = optimizes},
    {"optimize", "join-ids", ON_KERNEL(jet_join_ids), .runs_if = optimizes_unchecked},
    {"optimize", "retry-loops", ON_BODY(jet_replace_retry_loops), .runs_if = optimizes_unchecked},
    {"optimize", "expand-copies", ON_BODY(jet_expand_copies), .runs_if = optimizes_unchecked},
    {"optimize", "mask-remainders", ON_BODY(jet_mask_remainders), .runs_if = optimizes},
    {"optimize", "loop-arguments", ON_KERNEL(jet_find_loop_arguments), .runs_if = optimizes},
    {"optimize", "sum-remaining-events", ON_KERNEL(jet_sum_body_events), .runs_if = optimizes},

    {"lay-out", "find-waiting", ON_KERNEL(jet_find_waiting)},
    {"lay-out", "choose-lanes", ON_KERNEL(jet_choose_lanes)},
    {"lay-out", "local-planes", ON_KERNEL(jet_make_local_planes), .runs_if = optimizes_lanes},
    {"lay-out", "small-arrays", ON_KERNEL(jet_promote_small_arrays), .runs_if = optimizes_lanes},
    {"lay-out", "split-short-vectors", ON_BODY(split_short_vectors), .runs_if = has_lanes},
    {"lay-out", "normalize-addresses", ON_BODY(jet_normalize_addresses), .runs_if = has_lanes},
    {"lay-out", "make-resumable", ON_KERNEL(jet_make_resumable), .runs_if = shows_variables},
    {"lay-out", "private-memory", ON_KERNEL(jet_place_private_memory)},
    {"lay-out", "locate-variables", ON_KERNEL(jet_locate_variables), .runs_if = shows_variables},
    {"lay-out", "bound-cost", ON_KERNEL(jet_bound_cost)},

    {"split", "split-at-barriers", ON_KERNEL(split_at_barriers)},
    {"split", "simplify-regions", ON_KERNEL(simplify_regions), .runs_if = optimizes},
    {"split", "find-waiting-regions", ON_KERNEL(jet_find_waiting_regions), .runs_if = may_wait},

    {"vectorize", "choose-parts", ON_KERNEL(jet_choose_parts)},
    {"vectorize", "list-alternatives", ON_KERNEL(jet_list_alternatives)},
    {"vectorize", "widen-regions", ON_KERNEL(jet_widen_regions)},

    {"loops", "take-turns", ON_KERNEL(jet_let_waiters_take_turns), .runs_if = may_wait},
    {"loops", "work-item-loops", ON_KERNEL(make_loops)},
    {"loops", "unlock-local-atomics", ON_DRIVERS(jet_unlock_local_atomics)},

    {"clean-up", "simplify-drivers", ON_KERNEL(simplify_drivers)},
    {"clean-up", "shorten-chains", ON_DRIVERS(jet_shorten_chains), .runs_if = optimizes},

    {"lower", "lower-casts", ON_ALL(jet_lower_casts)},
    {"lower", "promote-half", ON_ALL(jet_promote_half)},
    {"lower", "widen-masks", ON_DRIVERS(jet_widen_masks), .runs_if = has_wide_masks},
    {"lower", "lower-sleef", ON_ALL(jet_lower_sleef)},
    {"lower", "relax-alignment", ON_ALL(jet_relax_alignment)},
    {"lower", "widen-subscripted", ON_ALL(jet_widen_subscripted)},
    {"lower", "fence-masked-stores", ON_ALL(jet_fence_masked_stores)},
    {"lower", "fuse-logic", ON_ALL(jet_fuse_logic), .runs_if = has_ternary_logic},
    {"lower", "align-spills", ON_ALL(jet_align_spills)},
    {"lower", "poll-deadline", ON_ALL(jet_poll_deadline), .runs_if = has_time_limit},
    {"lower", "cut-long-blocks", ON_ALL(jet_cut_long_blocks)},
    {"lower", "allow-wide-vectors", ON_ALL(allow_wide_vectors)},
    {"lower", "export-traits", ON_KERNEL(jet_export_traits)},
    {0},
};

const struct jet_pass *jet_find_pass(const char *name)
{
    const struct jet_pass *found = NULL;
    for (const struct jet_pass *pass = jet_passes; pass->name; pass++)
        if (strcmp(pass->name, name) == 0 || strcmp(pass->step, name) == 0)
            found = pass;
    return found;
}

static void run_pass(struct jet_kernel *kernel, const struct jet_pass *pass)
{
    if (pass->on_kernel) {
        pass->on_kernel(kernel);
    } else if (pass->scope != JET_SCOPE_ALL) {
        struct jet_values own =
            pass->scope == JET_SCOPE_BODY ? (struct jet_values){&kernel->body, 1, 1} : kernel->drivers;
        JET_EACH_VALUE (function, own)
            pass->on_function(kernel->ir, function);
        JET_EACH_VALUE (function, kernel->kept)
            pass->on_function(kernel->ir, function);
    } else {
        JET_EACH_FUNCTION (function, kernel->ir->module)
            if (!LLVMIsDeclaration(function))
                pass->on_function(kernel->ir, function);
    }
}

bool jet_run_kernel_passes(struct jet_kernel *kernel, const struct jet_pass *first,
                           const struct jet_pass *last)
{
    for (const struct jet_pass *pass = first; pass <= last && kernel->ir->failure.size == 0; pass++)
        if (!pass->runs_if || pass->runs_if(kernel))
            run_pass(kernel, pass);
    return kernel->ir->failure.size == 0;
}
