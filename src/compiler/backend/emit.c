/* From portable IR to an object file: the steps, in order. */
#include "compiler/backend.h"
#include "compiler/backend/kernel.h"
#include "compiler/check/checks.h"
#include "compiler/explain/report.h"
#include "compiler/passes/debug.h"
#include "compiler/passes/lower_sleef.h"
#include "compiler/passes/passes.h"
#include "compiler/source_file.h"
#include "support/arith.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/BitReader.h>
#include <llvm-c/DebugInfo.h>
#include <string.h>

#define COMBINE "instcombine<no-verify-fixpoint>"

/* LLVM's vectorizers and runtime unrolling are left out, and so is anything that widens induction variables:
 * what differs between work-items should stay in narrow lanes. */
static const char scalar_passes[] =
    COMBINE ",simplifycfg,loop-mssa(loop-rotate,licm<allowspeculation>),loop(loop-deletion,loop-unroll-full),"
            "sroa,early-cse<memssa>," COMBINE ",simplifycfg,dse,adce";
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
    LLVMValueRef original = jet_isolate_kernel(kernel->ir, kernel->info->name, !kernel->debug.scope);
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
    for (unsigned i = 0; i < kernel->region_count; i++) {
        struct jet_region *region = &kernel->regions[i];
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
    for (unsigned i = 0; i < kernel->region_count; i++)
        jet_vectorize_region(kernel, &kernel->regions[i]);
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
    JET_EACH_VALUE (function, kernel->drivers)
        jet_run_passes(kernel->ir, function, kernel->optimize ? entry_passes : "sroa");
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
    JET_EACH_FUNCTION (function, ir->module)
        if (!LLVMIsDeclaration(function))
            jet_promote_half(ir, function);
    if (!ir->target->unit.has_mask_registers && kernel->traits.lanes > 1)
        JET_EACH_VALUE (function, kernel->drivers)
            jet_widen_masks(ir, function);
    JET_EACH_FUNCTION (function, ir->module) {
        if (LLVMIsDeclaration(function))
            continue;
        jet_lower_sleef(ir, function);
        jet_relax_alignment(ir, function);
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

bool jet_generate_code(struct jet_ir *ir, LLVMCodeGenFileType type, struct jet_bytes *output)
{
    char *error = NULL;
    LLVMMemoryBufferRef buffer = NULL;
    /* Code generation would turn a fault of ours into a wrong result without a sound. */
    if (LLVMVerifyModule(ir->module, LLVMReturnStatusAction, &error)) {
        jet_ir_fail(ir, error, NULL);
    } else {
        LLVMDisposeMessage(error);
        error = NULL;
        if (LLVMTargetMachineEmitToMemoryBuffer(ir->target->machine, ir->module, type, &error, &buffer))
            jet_ir_fail(ir, error, NULL);
    }
    LLVMDisposeMessage(error);
    if (!buffer)
        return false;
    jet_bytes_append(output, LLVMGetBufferStart(buffer), LLVMGetBufferSize(buffer));
    LLVMDisposeMemoryBuffer(buffer);
    return true;
}

bool jet_wants_optimization(LLVMModuleRef module, const char *kernel_name)
{
    LLVMValueRef kernel = LLVMGetNamedFunction(module, kernel_name);
    return !kernel || !jet_has_attribute(kernel, LLVMAttributeFunctionIndex, JET_ATTRIBUTE_OPT_DISABLE);
}

/* LLVM takes milliseconds to set up a machine, so the last one is kept. Requests come one at a time. */
static const struct jet_target *target_for(const struct jet_emit_order *order, bool optimizes,
                                           struct jet_bytes *log)
{
    static struct {
        struct jet_target target;
        char cpu[sizeof order->cpu];
        bool optimizes;
    } last;

    if (last.target.machine && (last.optimizes != optimizes || strcmp(last.cpu, order->cpu) != 0)) {
        jet_target_finish(&last.target);
        last.target.machine = NULL;
    }
    if (!last.target.machine && !jet_target_init(&last.target, NULL, order->cpu, optimizes, log))
        return NULL;
    memcpy(last.cpu, order->cpu, sizeof last.cpu);
    last.optimizes = optimizes;
    return &last.target;
}

static bool until_planned(const struct jet_observer *observer, const struct jet_kernel *kernel,
                          const char *step)
{
    (void)observer, (void)kernel;
    return strcmp(step, "vectorize") != 0;
}

static void make_report(struct jet_kernel *kernel, enum jet_product product, struct jet_bytes *output)
{
    kernel->report = JET_NEW(kernel->ir, struct jet_report, 1);
    jet_compile_kernel(kernel, &(struct jet_observer){until_planned});
    if (kernel->ir->failure.size == 0)
        (product == JET_PRODUCT_REPORT ? jet_print_report : jet_print_report_json)(kernel, output);
}

static void make_code(struct jet_kernel *kernel, enum jet_product product, struct jet_bytes *output)
{
    if (!jet_compile_kernel(kernel, NULL))
        return;
    if (product != JET_PRODUCT_IR) {
        jet_generate_code(kernel->ir, product == JET_PRODUCT_OBJECT ? LLVMObjectFile : LLVMAssemblyFile,
                          output);
        return;
    }
    char *text = LLVMPrintModuleToString(kernel->ir->module);
    jet_bytes_append(output, text, strlen(text));
    LLVMDisposeMessage(text);
}

static void make_variables(struct jet_ir *ir, struct jet_bytes *object)
{
    LLVMStripModuleDebugInfo(ir->module);
    jet_isolate_variables(ir);
    if (ir->failure.size == 0)
        jet_generate_code(ir, LLVMObjectFile, object);
}

static bool emit_module(LLVMModuleRef module, const struct jet_kernel_info *info,
                        const struct jet_emit_order *order, struct jet_bytes *object, struct jet_bytes *log)
{
    bool optimizes = info && jet_wants_optimization(module, info->name);
    const struct jet_target *target = target_for(order, optimizes, log);
    if (!target)
        return false;

    struct jet_ir ir;
    jet_ir_init(&ir, module, target);
    struct jet_kernel kernel = {.ir = &ir,
                                .info = info,
                                .facts = order->facts,
                                .forced_width = order->width,
                                .optimize = optimizes,
                                .checked = order->checked};
    if (!info)
        make_variables(&ir, object);
    else if (order->product == JET_PRODUCT_REPORT || order->product == JET_PRODUCT_JSON_REPORT)
        make_report(&kernel, order->product, object);
    else
        make_code(&kernel, order->product, object);
    bool emitted = ir.failure.size == 0;
    jet_bytes_append(log, ir.failure.data, ir.failure.size);
    jet_ir_finish(&ir);
    return emitted;
}

bool jet_backend_emit(const struct jet_module *module, const void *order_bytes, size_t order_size,
                      struct jet_bytes *object, struct jet_bytes *log)
{
    struct jet_emit_order order = {.kernel = INT32_MAX};
    if (order_size == sizeof order)
        memcpy(&order, order_bytes, sizeof order);
    order.cpu[sizeof order.cpu - 1] = '\0';
    if (order.kernel != JET_ORDER_VARIABLES && (uint32_t)order.kernel >= module->kernel_count) {
        jet_bytes_printf(log, "the compiler and the library do not belong together\n");
        return false;
    }

    LLVMContextRef context = LLVMContextCreate();
    LLVMContextSetDiscardValueNames(context, order.product != JET_PRODUCT_IR);
    size_t log_size = log->size;
    jet_log_llvm_errors(context, log);
    LLVMMemoryBufferRef bitcode =
        LLVMCreateMemoryBufferWithMemoryRange(module->ir, module->ir_size, "", false);
    LLVMModuleRef parsed = NULL;
    const struct jet_kernel_info *info =
        order.kernel == JET_ORDER_VARIABLES ? NULL : &module->kernels[order.kernel];
    bool emitted = !LLVMParseBitcodeInContext2(context, bitcode, &parsed) &&
                   emit_module(parsed, info, &order, object, log);
    LLVMDisposeMemoryBuffer(bitcode);
    LLVMContextDispose(context);
    return emitted && log->size == log_size;
}
