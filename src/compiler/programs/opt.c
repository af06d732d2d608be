/* jetcl-opt: runs single passes on LLVM IR, or the back end's steps on OpenCL C, and prints the result. */
#include "abi/check_kinds.h"
#include "compiler/frontend/frontend.h"
#include "compiler/widen/widen.h"
#include "formats/plan.h"
#include "support/arith.h"
#include "support/clock.h"

#include "compiler/driver/steps.h"
#include "compiler/prepare/prepare.h"
#include <fnmatch.h>
#include <getopt.h>
#include <llvm-c/Analysis.h>
#include <llvm-c/IRReader.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "usage: jetcl-opt --pass=PASS [OPTION...] FILE.ll\n"
    "       jetcl-opt [--pass=PASS | --stop-after=STEP | --plan | --times] [OPTION...] FILE.cl\n"
    "       jetcl-opt --list | --list-costs [--cpu=NAME]\n"
    "\n"
    "--list names each step and its passes, and marks those that can run on any function of a FILE.ll.\n"
    "So can print-shapes and widen, which take the parameter %x along lanes, %y along rows.\n"
    "For a FILE.cl, --pass prints the IR before and after that pass, and --stop-after that after a step or\n"
    "pass. --plan prints what the vectorizer chose, and --times what each pass takes. With none of them,\n"
    "the result is assembly.\n"
    "\n"
    "  --cpu=NAME --triple=TRIPLE  the target; the host by default\n"
    "  --width=N                   work-items along a row of a bundle, as with JETCL_WIDTH\n"
    "  --costs=NAME=VALUE,...      changes to the target's costs\n"
    "  --without=WORKAROUND        lets a fault of LLVM show\n"
    "For FILE.ll:\n"
    "  --rows=N                    rows of a bundle\n"
    "  --partial                   only the first few lanes may be on\n"
    "For FILE.cl:\n"
    "  --kernel=NAME               one kernel, rather than each in turn\n"
    "  --options=TEXT              build options\n"
    "  --dimensions=N              of the launch; 1 by default\n"
    "  --local-size=X[,Y[,Z]]      of the launch; unknown by default\n"
    "  --with-plan=PLAN            as with JETCL_PLAN\n"
    "  --quick                     the code of the quick tier\n"
    "  --check                     as with JETCL_CHECK\n"
    "  --no-facts                  allow for offsets, large ids, and large or overlapping buffers\n";

static struct {
    const char *pass, *stop_after, *cpu, *triple, *kernel, *options, *costs;
    struct jet_plan given_plan;
    unsigned width, rows, dimensions;
    uint16_t local_size[3];
    int list, list_costs, times, quick, plan, partial, no_facts, check;
} settings = {.cpu = "", .costs = "", .rows = 1, .dimensions = 1};

static void print_and_free(char *text)
{
    fputs(text, stdout);
    LLVMDisposeMessage(text);
}

static void analyze(struct jet_ir *ir, struct jet_shapes *shapes, LLVMValueRef function)
{
    unsigned width = settings.width ? settings.width : ir->target->unit.bits / 32;
    unsigned lanes = (unsigned)jet_min(width, ir->target->unit.bits / 32);
    struct jet_seed *seeds = JET_NEW(ir, struct jet_seed, LLVMCountParams(function));
    for (unsigned i = 0; i < LLVMCountParams(function); i++) {
        const char *name = jet_symbol_name(LLVMGetParam(function, i));
        if (strcmp(name, "x") == 0)
            seeds[i] = (struct jet_seed){.stride = 1, .trailing_zeros = (unsigned char)__builtin_ctz(lanes)};
        seeds[i].row_step = strcmp(name, "y") == 0;
    }
    jet_prepare_for_analysis(ir, function);
    struct jet_bundle bundle = {.lanes = lanes,
                                .columns = width / lanes,
                                .rows = settings.rows,
                                .partial = settings.partial,
                                .seeds = seeds};
    jet_analyze_shapes(ir, shapes, function, &bundle);
}

static void print_shapes(struct jet_ir *ir, LLVMValueRef function)
{
    static const char *const trusts[] = {"varying", "likely", "low-bits", "when-all-on", "exact"};
    struct jet_shapes shapes;
    analyze(ir, &shapes, function);
    printf("function %s\n", jet_symbol_name(function));
    for (int i = 0; i < shapes.flow.count; i++) {
        const struct jet_block *block = &shapes.flow.blocks[i];
        printf("block %s: %s%s\n", LLVMGetBasicBlockName(block->ir), block->masked ? "masked" : "all-on",
               block->divergent ? " divergent" : "");
        JET_EACH_INSTRUCTION (instruction, block->ir) {
            struct jet_shape shape = jet_shape_of(&shapes, instruction);
            if (!*jet_symbol_name(instruction))
                continue;
            printf("  %s: %s", jet_symbol_name(instruction),
                   jet_is_lane_uniform(shape) ? "uniform" : trusts[shape.trust]);
            if (shape.trust != JET_VARYING && !jet_is_lane_uniform(shape))
                printf(" stride %lld", (long long)shape.stride);
            printf("%s%s\n", shape.by_column ? " by-column" : "", shape.by_row ? " by-row" : "");
        }
    }
}

static void widen(struct jet_ir *ir, LLVMValueRef function)
{
    struct jet_shapes shapes;
    analyze(ir, &shapes, function);
    jet_run_passes(ir, jet_widen(&shapes, "wide"), "lower-expect,mem2reg,early-cse,simplifycfg,adce,verify");
    LLVMDeleteFunction(function);
}

static void run_pass(struct jet_ir *ir)
{
    const struct jet_pass *pass = jet_find_pass(settings.pass);
    void (*run)(struct jet_ir *, LLVMValueRef) = pass ? pass->on_function : NULL;
    if (strcmp(settings.pass, "print-shapes") == 0)
        run = print_shapes;
    if (strcmp(settings.pass, "widen") == 0)
        run = widen;
    if (!run) {
        jet_ir_fail(ir, pass ? "that pass needs a kernel, in a .cl file" : "there is no such pass", NULL);
        return;
    }

    jet_ir_retarget(ir);
    struct jet_values functions = {0};
    JET_EACH_FUNCTION (function, ir->module)
        if (!LLVMIsDeclaration(function))
            jet_values_add(ir, &functions, function);
    for (size_t i = 0; i < functions.count; i++)
        run(ir, functions.items[i]);
    if (run != print_shapes)
        print_and_free(LLVMPrintModuleToString(ir->module));

    char *error = NULL;
    if (LLVMVerifyModule(ir->module, LLVMReturnStatusAction, &error))
        jet_ir_fail(ir, error, NULL);
    LLVMDisposeMessage(error);
}

static void print_events(const char *owner, jet_events events)
{
    printf("; events of %s:", owner);
    CL_EACH_HARDWARE_EVENT_JETCL (event, events)
        printf(" %s", clHardwareEventNameJETCL(event));
    putchar('\n');
}

static void print_plan(const struct jet_kernel *kernel)
{
    struct jet_bytes plan = {0};
    jet_plan_print(&kernel->traits.plan, &plan);
    printf("; plan %s\n", jet_bytes_text(&plan));
    for (unsigned i = 0; i < JET_MAX_ALTERNATIVES && kernel->traits.alternatives[i].lanes; i++) {
        jet_bytes_free(&plan);
        jet_plan_print(&kernel->traits.alternatives[i], &plan);
        printf("; or %s\n", jet_bytes_text(&plan));
    }
    jet_bytes_free(&plan);
    printf("; lanes %u along dimension %u\n", kernel->traits.lanes, kernel->traits.lane_dimension);
    printf("; %llu private bytes, %llu bytes of group state\n",
           (unsigned long long)kernel->traits.private_size, (unsigned long long)kernel->layout.state_size);
    for (unsigned i = 0; i < kernel->region_count; i++) {
        const struct jet_region *region = &kernel->regions[i];
        printf("; region %u: %u x %u%s%s%s%s\n", i, region->columns, region->rows,
               region->fast ? " fast" : "", region->fast_check ? " checked" : "",
               region->general ? " general" : "", region->idle_check ? " idle" : "");
        print_events("this", region->events);
    }
    for (unsigned i = 0; i < kernel->asked.info->arg_count; i++)
        print_events(kernel->asked.info->args[i].name, kernel->found.argument_events[i]);
    print_events("kernel", kernel->traits.events);
}

static void print_module(const struct jet_kernel *kernel)
{
    print_and_free(LLVMPrintModuleToString(kernel->ir->module));
}

static void print_time(const char *name, uint64_t start)
{
    printf("; %8.2f ms %s\n", (double)(jet_clock_ns() - start) / 1e6, name);
}

static void print_times(struct jet_kernel *kernel)
{
    for (const struct jet_pass *pass = jet_passes; pass->name; pass++) {
        uint64_t start = jet_clock_ns();
        if (!jet_run_kernel_passes(kernel, pass, pass))
            return;
        print_time(pass->name, start);
    }
    struct jet_bytes object = {0};
    uint64_t start = jet_clock_ns();
    jet_generate_code(kernel, LLVMObjectFile, &object);
    print_time("code generation", start);
    jet_bytes_free(&object);
}

static void print_after(struct jet_kernel *kernel, const struct jet_pass *last)
{
    if (settings.pass && (last == jet_passes || jet_run_kernel_passes(kernel, jet_passes, last - 1))) {
        printf("; before %s\n", last->name);
        print_module(kernel);
        printf("; after %s\n", last->name);
    }
    if (jet_run_kernel_passes(kernel, settings.pass ? last : jet_passes, last))
        print_module(kernel);
}

static void print_assembly(struct jet_kernel *kernel)
{
    struct jet_bytes assembly = {0};
    if (jet_run_kernel_passes(kernel, jet_passes, jet_find_pass("lower")) &&
        jet_generate_code(kernel, LLVMAssemblyFile, &assembly))
        fputs(jet_bytes_text(&assembly), stdout);
    jet_bytes_free(&assembly);
}

static void compile_kernel(struct jet_ir *ir, const struct jet_kernel_info *info)
{
    struct jet_kernel kernel = {
        .ir = ir,
        .asked = {.info = info,
                  .facts = jet_usual_facts(settings.dimensions, settings.local_size),
                  .plan = settings.given_plan,
                  .tier = settings.quick ? JET_TIER_QUICK : JET_TIER_OPTIMIZED,
                  .forced_width = settings.width,
                  .checked = settings.check ? JET_KERNEL_CHECKS : 0},
        .optimize = !settings.quick && jet_wants_optimization(ir->module, info->name),
    };
    if (settings.no_facts) {
        struct jet_launch_facts none = {0};
        memcpy(none.local_size, kernel.asked.facts.local_size, sizeof none.local_size);
        kernel.asked.facts = none;
    }
    printf("; kernel %s\n", info->name);
    const char *last = settings.pass ? settings.pass : settings.stop_after;
    if (last && !jet_find_pass(last))
        jet_ir_fail(ir, settings.pass ? "there is no such pass" : "there is no such step", NULL);
    else if (last)
        print_after(&kernel, jet_find_pass(last));
    else if (settings.times)
        print_times(&kernel);
    else if (!settings.plan)
        print_assembly(&kernel);
    else if (jet_run_kernel_passes(&kernel, jet_passes, jet_find_pass("vectorize")))
        print_plan(&kernel);
}

/* Works on a copy of the module. Without a kernel, runs the pass. */
static bool transform(LLVMModuleRef module, const struct jet_target *target,
                      const struct jet_kernel_info *kernel, struct jet_bytes *log)
{
    struct jet_ir ir;
    jet_ir_init(&ir, LLVMCloneModule(module), target);
    if (kernel)
        compile_kernel(&ir, kernel);
    else
        run_pass(&ir);
    bool done = ir.failure.size == 0;
    if (!done)
        jet_bytes_printf(log, "%s\n", jet_bytes_text(&ir.failure));
    jet_ir_finish(&ir);
    return done;
}

static bool read_no_include(const char *path, struct jet_clang_file *file)
{
    (void)path;
    (void)file;
    return false;
}

static LLVMModuleRef read_source(LLVMContextRef context, LLVMMemoryBufferRef text,
                                 struct jet_module **described, struct jet_bytes *log)
{
    struct jet_options options;
    struct jet_bytes binary = {0};
    struct jet_blob source = {LLVMGetBufferStart(text), LLVMGetBufferSize(text)};
    LLVMModuleRef module = NULL;
    if (jet_options_parse(settings.options, JET_STAGE_COMPILE, &options, log))
        module = jet_frontend_compile(context, source, &options, read_no_include, log);
    if (module)
        jet_frontend_number_blocks(module);
    bool is_whole = module &&
                    jet_frontend_write_binary(module, CL_PROGRAM_BINARY_TYPE_EXECUTABLE, &binary, log) &&
                    jet_module_open(binary.data, binary.size, described, log) == CL_SUCCESS;
    jet_bytes_free(&binary);
    jet_bytes_free(&options.clang_arguments);
    return is_whole ? module : NULL;
}

static bool process(const char *path, struct jet_bytes *log)
{
    LLVMContextRef context = LLVMContextCreate();
    LLVMMemoryBufferRef text;
    LLVMModuleRef module = NULL;
    struct jet_module *described = NULL;
    char *error = NULL;
    bool is_ir = settings.pass && fnmatch("*.cl", path, 0) != 0;
    if (LLVMCreateMemoryBufferWithContentsOfFile(path, &text, &error) ||
        (is_ir && LLVMParseIRInContext2(context, text, &module, &error))) {
        jet_bytes_printf(log, "%s: %s\n", path, error);
        return false;
    }
    if (!is_ir)
        module = read_source(context, text, &described, log);
    struct jet_target target;
    if (!module || !jet_target_init(&target, settings.triple, settings.cpu, !settings.quick, log))
        return false;
    if (!jet_change_costs(&target.costs, settings.costs)) {
        jet_bytes_printf(log, "'%s' are no costs\n", settings.costs);
        return false;
    }

    LLVMContextSetDiscardValueNames(context, false);
    jet_number_variables(module);
    if (!described)
        return transform(module, &target, NULL, log);

    bool found = false;
    for (uint32_t i = 0; i < described->kernel_count; i++) {
        if (settings.kernel && strcmp(settings.kernel, described->kernels[i].name) != 0)
            continue;
        if (!transform(module, &target, &described->kernels[i], log))
            return false;
        found = true;
    }
    if (!found)
        jet_bytes_printf(log, "%s has no such kernel\n", path);
    return found;
}

static bool print_costs(struct jet_bytes *log)
{
    struct jet_target target;
    if (!jet_target_init(&target, settings.triple, settings.cpu, true, log))
        return false;
#define PRINT(name, usual) printf(#name "=%g\n", target.costs.name);
    JET_COSTS(PRINT)
    return true;
}

static bool parse_number(const char *text, unsigned limit, unsigned *number)
{
    char *end;
    unsigned long value = strtoul(text, &end, 10);
    *number = (unsigned)value;
    return *end == '\0' && value >= 1 && value <= limit;
}

static bool parse_local_size(char *text)
{
    for (settings.dimensions = 0; text; settings.dimensions++) {
        unsigned size;
        if (settings.dimensions == 3 || !parse_number(strsep(&text, ","), JET_MAX_GROUP_SIZE, &size))
            return false;
        settings.local_size[settings.dimensions] = (uint16_t)size;
    }
    return true;
}

static bool parse_arguments(int count, char **arguments)
{
    enum {
        MAX_WIDTH = 128,
        MAX_ROWS = 8,
    };
    static const struct option options[] = {
        {"pass", required_argument, NULL, 'p'},
        {"stop-after", required_argument, NULL, 's'},
        {"cpu", required_argument, NULL, 'c'},
        {"triple", required_argument, NULL, 't'},
        {"kernel", required_argument, NULL, 'k'},
        {"options", required_argument, NULL, 'o'},
        {"width", required_argument, NULL, 'w'},
        {"rows", required_argument, NULL, 'r'},
        {"dimensions", required_argument, NULL, 'd'},
        {"local-size", required_argument, NULL, 'l'},
        {"with-plan", required_argument, NULL, 'P'},
        {"costs", required_argument, NULL, 'C'},
        {"without", required_argument, NULL, 'W'},
        {"list", no_argument, &settings.list, true},
        {"list-costs", no_argument, &settings.list_costs, true},
        {"quick", no_argument, &settings.quick, true},
        {"times", no_argument, &settings.times, true},
        {"plan", no_argument, &settings.plan, true},
        {"partial", no_argument, &settings.partial, true},
        {"check", no_argument, &settings.check, 1},
        {"no-facts", no_argument, &settings.no_facts, true},
        {0},
    };
    bool valid = true;
    for (int option; valid && (option = getopt_long(count, arguments, "", options, NULL)) != -1;) {
        switch (option) {
        case 'p':
            settings.pass = optarg;
            break;
        case 's':
            settings.stop_after = optarg;
            break;
        case 'c':
            settings.cpu = optarg;
            break;
        case 't':
            settings.triple = optarg;
            break;
        case 'k':
            settings.kernel = optarg;
            break;
        case 'o':
            settings.options = optarg;
            break;
        case 'w':
            valid = parse_number(optarg, MAX_WIDTH, &settings.width) && jet_is_power_of_two(settings.width);
            break;
        case 'r':
            valid = parse_number(optarg, MAX_ROWS, &settings.rows);
            break;
        case 'd':
            valid = parse_number(optarg, 3, &settings.dimensions);
            break;
        case 'l':
            valid = parse_local_size(optarg);
            break;
        case 'P':
            valid = jet_plan_parse(optarg, &settings.given_plan);
            break;
        case 'C':
            settings.costs = optarg;
            break;
        case 'W':
            valid = jet_drop_workaround(optarg);
            break;
        default:
            valid = option == 0;
        }
    }
    return valid && optind + !(settings.list || settings.list_costs) == count;
}

int main(int count, char **arguments)
{
    if (!parse_arguments(count, arguments)) {
        fputs(usage, stderr);
        return 2;
    }
    if (settings.list) {
        for (const struct jet_pass *pass = jet_passes; pass->name; pass++)
            printf("%-10s %s%s\n", pass->step, pass->name, pass->on_function ? " (any function)" : "");
        return 0;
    }
    struct jet_bytes log = {0};
    bool done = settings.list_costs ? print_costs(&log) : process(arguments[optind], &log);
    fputs(jet_bytes_text(&log), stderr);
    jet_bytes_free(&log);
    return done ? 0 : 1;
}
