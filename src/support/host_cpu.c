#include "support/host_cpu.h"

#include <stdint.h>
#include <sys/auxv.h>

static void append_number(struct jet_bytes *identity, uint64_t number)
{
    jet_bytes_append(identity, &number, sizeof number);
}

#if defined __x86_64__ && __GLIBC_PREREQ(2, 34)
/* glibc has asked already, and in a virtual machine each question takes microseconds. */
#include <sys/platform/x86.h>

/* CPU_FEATURE_ACTIVE overflows an int for bit 31. An index counts the bits of four registers for each leaf.
 */
static bool is_active(unsigned index)
{
    return __x86_get_cpuid_feature_leaf(index / 128)->active_array[index % 128 / 32] >> index % 32 & 1;
}

#define HAS(name, llvm_name) is_active(x86_cpu_##name)

static void append_model(struct jet_bytes *identity)
{
    append_number(identity, __x86_get_cpuid_feature_leaf(CPUID_INDEX_1)->cpuid_array[0]);
    for (unsigned leaf = CPUID_INDEX_1; leaf <= CPUID_INDEX_7_ECX_1; leaf++) {
        const struct cpuid_feature *features = __x86_get_cpuid_feature_leaf(leaf);
        jet_bytes_append(identity, features->active_array, sizeof features->active_array);
    }
}

unsigned jet_cpu_register_size(void)
{
    if (CPU_FEATURE_ACTIVE(AVX512F))
        return 64;
    return CPU_FEATURE_ACTIVE(AVX2) ? 32 : 16;
}
#elif defined __x86_64__
#include <cpuid.h>
#include <pthread.h>

#define HAS(name, llvm_name) __builtin_cpu_supports(llvm_name)

/* In XCR0: the registers that the system saves. */
enum {
    AVX_STATE = 0x06,
    AVX512_STATE = 0xe6,
};

static struct {
    struct {
        unsigned a, b, c, d;
    } basic, structured[2], extended;
    unsigned saved_state;
} cpu;

static void ask_cpu(void)
{
    __cpuid(1, cpu.basic.a, cpu.basic.b, cpu.basic.c, cpu.basic.d);
    /* It holds the number of the core that was asked. */
    cpu.basic.b = 0;
    for (unsigned i = 0; i < 2; i++)
        __get_cpuid_count(7, i, &cpu.structured[i].a, &cpu.structured[i].b, &cpu.structured[i].c,
                          &cpu.structured[i].d);
    __cpuid(0x80000001, cpu.extended.a, cpu.extended.b, cpu.extended.c, cpu.extended.d);
    if (cpu.basic.c & bit_OSXSAVE)
        __asm__("xgetbv" : "=a"(cpu.saved_state) : "c"(0) : "edx");
}

static pthread_once_t asked = PTHREAD_ONCE_INIT;

static void append_model(struct jet_bytes *identity)
{
    pthread_once(&asked, ask_cpu);
    jet_bytes_append(identity, &cpu, sizeof cpu);
}

unsigned jet_cpu_register_size(void)
{
    pthread_once(&asked, ask_cpu);
    if ((cpu.structured[0].b & bit_AVX512F) && (cpu.saved_state & AVX512_STATE) == AVX512_STATE)
        return 64;
    return (cpu.structured[0].b & bit_AVX2) && (cpu.saved_state & AVX_STATE) == AVX_STATE ? 32 : 16;
}
#else
#define HAS(name, llvm_name) (getauxval(AT_HWCAP) & HWCAP_##name)

/* LLVM takes features from the model's name. Linux answers for the register if it says so. */
static void append_model(struct jet_bytes *identity)
{
    uint64_t model = 0;
    if (getauxval(AT_HWCAP) & HWCAP_CPUID)
        __asm__ volatile("mrs %0, midr_el1" : "=r"(model));
    append_number(identity, model);
}

unsigned jet_cpu_register_size(void)
{
    return 16;
}
#endif

void jet_append_cpu_identity(struct jet_bytes *identity)
{
    append_model(identity);
    append_number(identity, getauxval(AT_HWCAP));
    append_number(identity, getauxval(AT_HWCAP2));
}

uint32_t jet_absent_cpu_features(void)
{
    uint32_t absent = 0;
    unsigned bit = 0;
#define NOTE_ABSENCE(name, llvm_name) absent |= (uint32_t)!HAS(name, llvm_name) << bit++;
    JET_CPU_FEATURES(NOTE_ABSENCE)
    return absent;
}
