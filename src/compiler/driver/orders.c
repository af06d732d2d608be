/* Carries out an emit order: reads the program, sets up the target, and makes the product that is asked for.
 */
#include "compiler/driver/orders.h"
#include "compiler/explain/report.h"

#include "compiler/driver/steps.h"
#include "compiler/prepare/prepare.h"
#include <llvm-c/Analysis.h>
#include <llvm-c/DebugInfo.h>
#include <string.h>

enum {
    SMALL_QUICK_SIZE = 4000,
};

static bool generate_code(struct jet_ir *ir, LLVMCodeGenFileType type, struct jet_bytes *output)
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

bool jet_generate_code(const struct jet_kernel *kernel, LLVMCodeGenFileType type, struct jet_bytes *output)
{
    /* In little code the good register allocator takes no longer than the fast one, which spills everything.
     */
    bool is_small_and_quick = kernel->asked.tier == JET_TIER_QUICK && kernel->traits.size <= SMALL_QUICK_SIZE;
    jet_llvm_set_option("optimize-regalloc", kernel->optimize || is_small_and_quick ? "true" : "false");
    jet_llvm_set_option("enable-misched", kernel->optimize ? "true" : "false");
    return generate_code(kernel->ir, type, output);
}

bool jet_wants_optimization(LLVMModuleRef module, const char *kernel_name)
{
    LLVMValueRef kernel = LLVMGetNamedFunction(module, kernel_name);
    return !kernel || !jet_has_attribute(kernel, LLVMAttributeFunctionIndex, JET_ATTRIBUTE_OPT_DISABLE);
}

/* LLVM takes milliseconds to set up a machine, so the last of each kind is kept. Requests come one at a time.
 */
static const struct jet_target *target_for(const struct jet_emit_order *order, bool optimizes,
                                           struct jet_bytes *log)
{
    static struct kept_target {
        struct jet_target target;
        char cpu[sizeof order->cpu];
    } kept[2];

    struct kept_target *last = &kept[optimizes];
    if (last->target.machine && strcmp(last->cpu, order->cpu) != 0) {
        jet_target_finish(&last->target);
        last->target.machine = NULL;
    }
    jet_target_do_without(order->absent_features);
    if (!last->target.machine && !jet_target_init(&last->target, NULL, order->cpu, optimizes, log))
        return NULL;
    memcpy(last->cpu, order->cpu, sizeof last->cpu);
    return &last->target;
}

static void make_report(struct jet_kernel *kernel, enum jet_product product, struct jet_bytes *output)
{
    kernel->report = JET_NEW(kernel->ir, struct jet_report, 1);
    if (jet_run_kernel_passes(kernel, jet_passes, jet_find_pass("vectorize")))
        (product == JET_PRODUCT_REPORT ? jet_print_report : jet_print_report_json)(kernel, output);
}

static void make_code(struct jet_kernel *kernel, const struct jet_emit_order *order, struct jet_bytes *output)
{
    if (!jet_run_kernel_passes(kernel, jet_passes, jet_find_pass("lower")))
        return;
    if (order->product != JET_PRODUCT_IR) {
        /* A step may have given up optimising. */
        kernel->ir->target = target_for(order, kernel->optimize, &kernel->ir->failure);
        if (kernel->ir->target)
            jet_generate_code(
                kernel, order->product == JET_PRODUCT_OBJECT ? LLVMObjectFile : LLVMAssemblyFile, output);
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
        generate_code(ir, LLVMObjectFile, object);
}

static bool emit_module(LLVMModuleRef module, const struct jet_kernel_info *info,
                        const struct jet_emit_order *order, struct jet_bytes *object, struct jet_bytes *log)
{
    enum jet_tier tier =
        info && jet_wants_optimization(module, info->name) ? order->tier : JET_TIER_OPTIMIZED;
    bool optimizes = info && jet_wants_optimization(module, info->name) && tier == JET_TIER_OPTIMIZED;
    const struct jet_target *target = target_for(order, optimizes, log);
    if (!target)
        return false;

    struct jet_ir ir;
    jet_ir_init(&ir, module, target);
    struct jet_kernel kernel = {
        .ir = &ir,
        .asked = {.info = info,
                  .facts = order->facts,
                  .plan = order->plan,
                  .tier = tier,
                  .forced_width = order->width,
                  .has_time_limit = order->has_time_limit,
                  .checked = order->checked},
        .traits = {.tier = tier},
        .optimize = optimizes,
    };
    if (!info)
        make_variables(&ir, object);
    else if (order->product == JET_PRODUCT_REPORT || order->product == JET_PRODUCT_JSON_REPORT)
        make_report(&kernel, order->product, object);
    else
        make_code(&kernel, order, object);
    bool emitted = ir.failure.size == 0;
    jet_bytes_append(log, ir.failure.data, ir.failure.size);
    jet_ir_finish(&ir);
    return emitted;
}

bool jet_carry_out_order(struct jet_open_program *program, struct jet_blob order_bytes,
                         struct jet_bytes *object, struct jet_bytes *log)
{
    const struct jet_module *module = program->module;
    struct jet_emit_order order = {0};
    if (!jet_read_order(order_bytes, &order) ||
        (order.kernel != JET_ORDER_VARIABLES && (uint32_t)order.kernel >= module->kernel_count)) {
        jet_bytes_printf(log, "the compiler and the library do not belong together\n");
        return false;
    }

    size_t log_size = log->size;
    const struct jet_kernel_info *info =
        order.kernel == JET_ORDER_VARIABLES ? NULL : &module->kernels[order.kernel];
    LLVMModuleRef copy = jet_copy_from_program(program, info ? info->name : NULL, log);
    if (!copy)
        return false;
    LLVMContextRef context = LLVMGetModuleContext(copy);
    LLVMContextSetDiscardValueNames(context, order.product != JET_PRODUCT_IR);
    bool emitted = emit_module(copy, info, &order, object, log);
    LLVMContextSetDiscardValueNames(context, false);
    LLVMDisposeModule(copy);
    return emitted && log->size == log_size;
}
