/* jetcl-opt: runs single passes on LLVM IR, or the back end's steps on OpenCL C, and prints the result. */
#include "compiler/backend/kernel.h"
#include "compiler/frontend/frontend.h"
#include "compiler/passes/lower_sleef.h"
#include "compiler/passes/passes.h"
#include "compiler/vectorize/widen.h"
#include "support/arith.h"

#include <getopt.h>
#include <llvm-c/IRReader.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "usage: jetcl-opt --pass=PASS [OPTION...] FILE.ll\n"
    "       jetcl-opt [--stop-after=STEP] [OPTION...] FILE.cl\n"
    "  PASS  guard-division, lower-sleef, normalize-addresses, unlock-local-atomics, widen-masks,\n"
    "        print-shapes or widen. The last two take the parameter %x along lanes and %y along rows.\n"
    "  STEP  isolate, flatten, optimize, lay-out, split, vectorize, loops, clean-up or lower.\n"
    "        Without one, the result is assembly.\n"
    "  --cpu=NAME --triple=TRIPLE --width=N --rows=N --partial\n"
    "  --kernel=NAME --options=TEXT --dimensions=N --local-size=X[,Y[,Z]] --no-facts\n";

static struct {
    const char *pass, *stop_after, *cpu, *triple, *kernel, *options;
    unsigned width, rows, dimensions;
    uint16_t local_size[3];
    bool partial, no_facts;
} settings = {.cpu = "", .rows = 1, .dimensions = 1};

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
    jet_canonicalize_flow(ir, function);
    jet_normalize_addresses(ir, function);
    struct jet_bundle bundle = {lanes, width / lanes, settings.rows, settings.partial, seeds};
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

static bool run_pass(struct jet_ir *ir)
{
    static const struct {
        const char *name;
        void (*run)(struct jet_ir *ir, LLVMValueRef function);
    } passes[] = {
        {"guard-division", jet_guard_division},
        {"lower-sleef", jet_lower_sleef},
        {"normalize-addresses", jet_normalize_addresses},
        {"unlock-local-atomics", jet_unlock_local_atomics},
        {"widen-masks", jet_widen_masks},
        {"print-shapes", print_shapes},
        {"widen", widen},
    };
    size_t chosen = 0;
    while (chosen < JET_COUNT(passes) && strcmp(passes[chosen].name, settings.pass) != 0)
        chosen++;
    if (chosen == JET_COUNT(passes)) {
        jet_ir_fail(ir, "there is no such pass", NULL);
        return false;
    }

    jet_ir_retarget(ir);
    struct jet_values functions = {0};
    JET_EACH_FUNCTION (function, ir->module)
        if (!LLVMIsDeclaration(function))
            jet_values_add(ir, &functions, function);
    for (size_t i = 0; i < functions.count; i++)
        passes[chosen].run(ir, functions.items[i]);
    if (passes[chosen].run != print_shapes)
        print_and_free(LLVMPrintModuleToString(ir->module));
    return ir->failure.size == 0;
}

static bool stop_if_asked(const struct jet_observer *observer, const struct jet_kernel *kernel,
                          const char *step)
{
    (void)observer;
    if (strcmp(step, "vectorize") == 0) {
        printf("; lanes %u along dimension %u\n", kernel->traits.lanes, kernel->traits.lane_dimension);
        for (unsigned i = 0; i < kernel->region_count; i++) {
            const struct jet_region *region = &kernel->regions[i];
            printf("; region %u: %u x %u%s%s%s%s\n", i, region->columns, region->rows,
                   region->fast ? " fast" : "", region->fast_check ? " checked" : "",
                   region->general ? " general" : "", region->idle_check ? " idle" : "");
        }
    }
    if (!settings.stop_after || strcmp(step, settings.stop_after) != 0)
        return true;
    print_and_free(LLVMPrintModuleToString(kernel->ir->module));
    return false;
}

static bool compile_kernel(struct jet_ir *ir, const struct jet_module *module)
{
    struct jet_kernel kernel = {.ir = ir, .forced_width = settings.width};
    for (uint32_t i = module->kernel_count; i-- > 0;)
        if (!settings.kernel || strcmp(settings.kernel, module->kernels[i].name) == 0)
            kernel.info = &module->kernels[i];
    if (!kernel.info) {
        jet_ir_fail(ir, "there is no such kernel", NULL);
        return false;
    }
    kernel.optimize = jet_wants_optimization(ir->module, kernel.info->name);
    if (!settings.no_facts)
        kernel.facts =
            (struct jet_launch_facts){.flat = {false, settings.dimensions < 2, settings.dimensions < 3},
                                      .knows_flatness = true,
                                      .no_offset = true,
                                      .small_ids = true,
                                      .small_buffers = true,
                                      .disjoint_buffers = true};
    for (unsigned d = 0; d < 3 && settings.local_size[0]; d++)
        kernel.facts.local_size[d] = settings.local_size[d] ? settings.local_size[d] : 1;

    struct jet_bytes assembly = {0};
    if (jet_compile_kernel(&kernel, &(struct jet_observer){stop_if_asked}) &&
        jet_generate_code(ir, LLVMAssemblyFile, &assembly))
        fputs(assembly.data, stdout);
    jet_bytes_free(&assembly);
    return ir->failure.size == 0;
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
    if (LLVMCreateMemoryBufferWithContentsOfFile(path, &text, &error) ||
        (settings.pass && LLVMParseIRInContext2(context, text, &module, &error))) {
        jet_bytes_printf(log, "%s: %s\n", path, error);
        return false;
    }
    if (!settings.pass)
        module = read_source(context, text, &described, log);
    struct jet_target target;
    if (!module || !jet_target_init(&target, settings.triple, settings.cpu, true, log))
        return false;

    LLVMContextSetDiscardValueNames(context, false);
    struct jet_ir ir;
    jet_ir_init(&ir, module, &target);
    bool done = described ? compile_kernel(&ir, described) : run_pass(&ir);
    jet_bytes_append(log, ir.failure.data, ir.failure.size);
    jet_ir_finish(&ir);
    return done;
}

static bool parse_arguments(int count, char **arguments)
{
    static const struct option options[] = {
        {"pass", 1, NULL, 'p'},
        {"stop-after", 1, NULL, 's'},
        {"cpu", 1, NULL, 'c'},
        {"triple", 1, NULL, 't'},
        {"kernel", 1, NULL, 'k'},
        {"options", 1, NULL, 'o'},
        {"width", 1, NULL, 'w'},
        {"rows", 1, NULL, 'r'},
        {"dimensions", 1, NULL, 'd'},
        {"local-size", 1, NULL, 'l'},
        {"partial", 0, NULL, 'P'},
        {"no-facts", 0, NULL, 'n'},
        {0},
    };
    for (int option; (option = getopt_long(count, arguments, "", options, NULL)) != -1;) {
        unsigned number = optarg ? (unsigned)strtoul(optarg, NULL, 10) : 0;
        settings.pass = option == 'p' ? optarg : settings.pass;
        settings.stop_after = option == 's' ? optarg : settings.stop_after;
        settings.cpu = option == 'c' ? optarg : settings.cpu;
        settings.triple = option == 't' ? optarg : settings.triple;
        settings.kernel = option == 'k' ? optarg : settings.kernel;
        settings.options = option == 'o' ? optarg : settings.options;
        settings.width = option == 'w' ? number : settings.width;
        settings.rows = option == 'r' ? number : settings.rows;
        settings.dimensions = option == 'd' ? number : settings.dimensions;
        settings.partial |= option == 'P';
        settings.no_facts |= option == 'n';
        for (unsigned d = 0; option == 'l' && optarg && d < 3; d++) {
            settings.local_size[d] = (uint16_t)strtoul(strsep(&optarg, ","), NULL, 10);
            settings.dimensions = d + 1;
        }
        if (option == '?')
            return false;
    }
    return optind + 1 == count;
}

int main(int count, char **arguments)
{
    if (!parse_arguments(count, arguments)) {
        fputs(usage, stderr);
        return 2;
    }
    struct jet_bytes log = {0};
    bool done = process(arguments[optind], &log);
    fputs(jet_bytes_text(&log), stderr);
    jet_bytes_free(&log);
    return done ? 0 : 1;
}
