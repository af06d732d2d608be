#include "compiler/target/target.h"

#include "compiler/llvm/llvm.h"
#include "support/arith.h"
#include "support/host_cpu.h"

#include <llvm-c/Core.h>
#include <llvm-c/Support.h>
#include <pthread.h>
#include <string.h>

/* The first that the CPU has is used. */
static const struct jet_vector_unit x86_units[] = {
    {"+avx512bw,+avx512dq,+avx512vl", "avx512f", 512, 32, 8, true, true, true, true, true,
     "llvm.x86.avx512.permvar.si.512"},
    {"+avx2,+fma", "avx2", 256, 16, 32, true, false, false, true, false, "llvm.x86.avx2.permd"},
    {"+sse4.1", "sse4", 128, 16, 0, false, false, false, false, false, NULL},
    {"+sse2", "sse2", 128, 16, 0, false, false, false, false, false, NULL},
};
static const struct jet_vector_unit neon = {"+neon", "advsimd", 128,  32,    0,   false,
                                            false,   false,     true, false, NULL};

/* Our vectorizer has made these choices already. */
static const char x86_tuning[] = "+fast-gather,-prefer-256-bit";

static void start_llvm(void)
{
    LLVMInitializeX86TargetInfo();
    LLVMInitializeX86Target();
    LLVMInitializeX86TargetMC();
    LLVMInitializeX86AsmPrinter();
    LLVMInitializeAArch64TargetInfo();
    LLVMInitializeAArch64Target();
    LLVMInitializeAArch64TargetMC();
    LLVMInitializeAArch64AsmPrinter();

    /* The last two save compile time that an out-of-order core does not repay. */
    const char *options[] = {"jetcl", "-unroll-threshold=400", "-disable-post-ra",
                             "-lsr-complexity-limit=2048"};
    LLVMParseCommandLineOptions(JET_COUNT(options), options, NULL);
}

static uint32_t absent_in_application;

void jet_target_do_without(uint32_t absent)
{
    absent_in_application = absent;
}

/* A CPU's name implies more features than can be listed, so an application that lacks some gets a plain CPU.
 */
static void list_common_features(bool is_named, struct jet_bytes *features)
{
#define LLVM_NAME(name, llvm_name) llvm_name,
    static const char *const names[] = {JET_CPU_FEATURES(LLVM_NAME)};
    uint32_t absent = absent_in_application | jet_absent_cpu_features();
    for (size_t i = 0; i < JET_COUNT(names) && !is_named; i++)
        if (!(absent >> i & 1))
            jet_bytes_printf(features, "+%s,", names[i]);
    /* These come last, as a feature turns on those that it builds on. */
    for (size_t i = 0; i < JET_COUNT(names); i++)
        if (absent >> i & 1)
            jet_bytes_printf(features, "-%s,", names[i]);
}

/* With `on_host`, a named CPU loses the features that the host lacks, so that its code can always run. */
static void create_machine(struct jet_target *target, LLVMTargetRef architecture, const char *triple,
                           const char *cpu, bool on_host, bool optimize)
{
    bool is_x86 = strncmp(triple, "x86", 3) == 0;
    char *host_cpu = LLVMGetHostCPUName();
    char *host_features = LLVMGetHostCPUFeatures();
    struct jet_bytes features = {0};
    bool is_named = *cpu;
    bool sees_less = on_host && (absent_in_application & ~jet_absent_cpu_features());
    if (sees_less && !*cpu)
        cpu = is_x86 ? "x86-64" : "generic";
    for (char *rest = on_host ? host_features : NULL; rest;) {
        const char *feature = strsep(&rest, ",");
        if (!*cpu || *feature == '-')
            jet_bytes_printf(&features, "%s,", feature);
    }
    if (sees_less)
        list_common_features(is_named, &features);
    jet_bytes_printf(&features, "%s", is_x86 ? x86_tuning : "");
    target->machine = LLVMCreateTargetMachine(
        architecture, triple, *cpu || !on_host ? cpu : host_cpu, jet_bytes_text(&features),
        optimize ? LLVMCodeGenLevelDefault : LLVMCodeGenLevelNone, LLVMRelocPIC, LLVMCodeModelSmall);
    target->costs = jet_costs_of(*cpu || !on_host ? cpu : host_cpu);
    jet_bytes_free(&features);
    LLVMDisposeMessage(host_features);
    LLVMDisposeMessage(host_cpu);

    target->unit = neon;
    for (size_t i = JET_COUNT(x86_units); is_x86 && i-- > 0;)
        if (jet_llvm_has_features(target->machine, x86_units[i].feature))
            target->unit = x86_units[i];
    target->reorders_memory = !is_x86;
    target->converts_half = !is_x86 || jet_llvm_has_features(target->machine, "+f16c");
    target->computes_half = jet_llvm_has_features(target->machine, is_x86 ? "+avx512fp16" : "+fullfp16");
}

/* The vector unit is what a CPU is named for, so it is not given up in silence. */
static bool keeps_vector_unit(const struct jet_target *target, LLVMTargetRef architecture, const char *triple,
                              const char *cpu, struct jet_bytes *log)
{
    struct jet_target named;
    create_machine(&named, architecture, triple, cpu, false, false);
    jet_target_finish(&named);
    if (named.unit.feature != target->unit.feature)
        jet_bytes_printf(log, "the CPU '%s' needs instructions that this one lacks (%s); see JETCL_CPU\n",
                         cpu, named.unit.feature);
    return named.unit.feature == target->unit.feature;
}

bool jet_target_init(struct jet_target *target, const char *triple, const char *cpu, bool optimize,
                     struct jet_bytes *log)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_llvm);

    char *chosen = triple ? LLVMNormalizeTargetTriple(triple) : LLVMGetDefaultTargetTriple();
    LLVMTargetRef architecture;
    char *error = NULL;
    *target = (struct jet_target){0};
    if (LLVMGetTargetFromTriple(chosen, &architecture, &error)) {
        jet_bytes_printf(log, "%s\n", error);
        LLVMDisposeMessage(error);
    } else if (*cpu && !jet_llvm_knows_cpu(architecture, chosen, cpu)) {
        jet_bytes_printf(log, "'%s' is not the name of a CPU for %s; see JETCL_CPU\n", cpu, chosen);
    } else {
        create_machine(target, architecture, chosen, cpu, !triple, optimize);
        if (*cpu && !triple && !keeps_vector_unit(target, architecture, chosen, cpu, log)) {
            jet_target_finish(target);
            target->machine = NULL;
        }
    }
    LLVMDisposeMessage(chosen);
    return target->machine != NULL;
}

void jet_target_finish(struct jet_target *target)
{
    LLVMDisposeTargetMachine(target->machine);
}
