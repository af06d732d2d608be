#include "devices/cpu/imports.h"

#include "abi/check.h"
#include "abi/deadline.h"
#include "devices/cpu/assertion.h"
#include "devices/cpu/device_enqueue.h"
#include "devices/cpu/printf.h"
#include "support/arith.h"
#include "support/clock.h"
#include "support/library.h"

#include <gnu/lib-names.h>
#include <string.h>

typedef void (*any_function)(void);

/*
 * Code generation calls these, of the C compiler's library, where a target lacks an instruction. In their
 * names, si, di and ti are integers of 32, 64 and 128 bits, and hf, sf, df and tf are floats of 16 to 128.
 * Clang gives `long long` and `long double` 128 bits.
 */
// clang-format off
#define CONVERSIONS(X, integer, real)                                                                        \
    X(fix##real##integer) X(fixuns##real##integer) X(float##integer##real) X(floatun##integer##real)
#define COMPILER_HELPERS(X)                                                                                  \
    X(divti3) X(modti3) X(udivti3) X(umodti3) X(multi3) X(ashlti3) X(ashrti3) X(lshrti3)                     \
    X(addtf3) X(subtf3) X(multf3) X(divtf3) X(powisf2) X(powidf2) X(powitf2)                                 \
    X(eqtf2) X(netf2) X(lttf2) X(letf2) X(gttf2) X(getf2) X(unordtf2)                                        \
    X(extendhftf2) X(extendsftf2) X(extenddftf2) X(trunctfhf2) X(trunctfsf2) X(trunctfdf2)                   \
    CONVERSIONS(X, ti, hf) CONVERSIONS(X, ti, sf) CONVERSIONS(X, ti, df)                                     \
    CONVERSIONS(X, si, tf) CONVERSIONS(X, di, tf) CONVERSIONS(X, ti, tf)                                     \
    HALF_HELPERS(X)
#ifdef __x86_64__
#define HALF_HELPERS(X) X(extendhfsf2) X(extendhfdf2) X(truncsfhf2) X(truncdfhf2)
#else
#define HALF_HELPERS(X)
#endif
// clang-format on

#define DECLARE_HELPER(name) void jet_helper_##name(void) __asm__("__" #name);
COMPILER_HELPERS(DECLARE_HELPER)

#define IMPORT(function) {#function, (any_function)(function)}
#define IMPORT_OWN(name) {"__jet_" #name, (any_function)jet_cpu_##name}
#define IMPORT_HELPER(name) {"__" #name, jet_helper_##name},

static const struct {
    const char *name;
    any_function function;
} imports[] = {{"__jet_assertion_failed", (any_function)jet_cpu_assertion_failed},
               {"__jet_clock_ns", (any_function)jet_clock_ns},
               {"__jet_printf", (any_function)jet_cpu_printf},
               IMPORT_OWN(capture_times),
               IMPORT_OWN(count_references),
               IMPORT_OWN(create_user_event),
               IMPORT_OWN(default_queue),
               IMPORT_OWN(describe_block),
               IMPORT_OWN(enqueue),
               IMPORT_OWN(set_user_event),
               IMPORT(jet_checked_access),
               IMPORT(jet_checked_global),
               IMPORT(jet_checked_misaligned),
               IMPORT(jet_checked_race),
               IMPORT(jet_checked_read),
               IMPORT(jet_checked_sub_group),
               IMPORT(jet_checked_unset),
               IMPORT(jet_checked_region),
               IMPORT(jet_checked_texel),
               {JET_DEADLINE_SYMBOL, (any_function)jet_current_deadline},
               IMPORT(memcpy),
               IMPORT(memmove),
               IMPORT(memset),
               COMPILER_HELPERS(IMPORT_HELPER)};

/* What LLVM's math intrinsics can become. Programs reach most of them only through __builtin_ functions. */
static const char *const math_stems[] = {
    "acos",         "asin", "atan",     "atan2",        "cbrt",  "ceil",   "copysign", "cos",
    "cosh",         "exp",  "exp10",    "exp2",         "floor", "fma",    "fmax",     "fmaximum",
    "fmaximum_num", "fmin", "fminimum", "fminimum_num", "fmod",  "frexp",  "ldexp",    "llrint",
    "llround",      "log",  "log10",    "log2",         "lrint", "lround", "modf",     "nearbyint",
    "pow",          "rint", "round",    "roundeven",    "sin",   "sincos", "sinh",     "sqrt",
    "tan",          "tanh", "trunc"};
static const char *const math_suffixes[] = {"", "f", "l", "f128"};

static bool is_math(const char *symbol)
{
    for (size_t i = 0; i < JET_COUNT(math_stems); i++) {
        size_t length = strlen(math_stems[i]);
        for (size_t k = 0; strncmp(symbol, math_stems[i], length) == 0 && k < JET_COUNT(math_suffixes); k++)
            if (strcmp(symbol + length, math_suffixes[k]) == 0)
                return true;
    }
    return false;
}

void *jet_find_import(const char *symbol)
{
    for (size_t i = 0; i < JET_COUNT(imports); i++)
        if (strcmp(imports[i].name, symbol) == 0)
            return (void *)imports[i].function;
    static struct jet_library math = {.file = LIBM_SO};
    return is_math(symbol) ? jet_library_find(&math, symbol) : NULL;
}
