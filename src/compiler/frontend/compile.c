#include "abi/extensions.h"
#include "abi/source_file.h"
#include "compiler/frontend/frontend.h"
#include "compiler/ir/portable.h"

#include "compiler/llvm/workarounds.h"
#include <string.h>

#define PRELUDE_PATH "/<jetcl>/prelude.h"
#define BASE_HEADER_PATH "/<jetcl>/opencl-c-base.h"
#define EXTENSIONS_HEADER_PATH "/<jetcl>/extensions.h"
#define ENABLE(name, major, minor, patch) ",+" #name

extern const char jet_opencl_c_base[];
extern const char jet_extensions_header[];

static const char prelude[] = "#pragma clang system_header\n"
                              "#include \"" BASE_HEADER_PATH "\"\n"
                              "#include \"" EXTENSIONS_HEADER_PATH "\"\n"
                              "#define CL_VERSION_3_1 310\n"
                              "#ifdef __jet_language_3_1\n"
                              "#undef __jet_language_3_1\n"
                              "#undef __OPENCL_C_VERSION__\n"
                              "#define __OPENCL_C_VERSION__ 310\n"
                              "#endif\n";

static const char enabled_features[] =
    "-cl-ext=-all" JET_LANGUAGE_EXTENSIONS(ENABLE) JET_LANGUAGE_FEATURES(ENABLE);

static const char *const fixed_arguments[] = {
    "-triple=spir64", "-xcl", JET_SOURCE_PATH, "-cl-std=CL1.2", enabled_features,
    /* No pass runs, but -O0 would forbid inlining and drop lifetime markers. Real kernels pun types. */
    "-O2", "-relaxed-aliasing", "-fno-builtin", "-cl-kernel-arg-info",
    /* Or a constant that is out of range would be cast to poison. */
    "-fno-strict-float-cast-overflow", "-cl-fp32-correctly-rounded-divide-sqrt", "-discard-value-names",
    "-Qn",
    /* Clang declares each builtin when it is first named, which spares parsing 18,000 lines. */
    "-fdeclare-opencl-builtins", "-include", PRELUDE_PATH, "-nostdsysteminc", "-nobuiltininc",
    "-D__IMAGE_SUPPORT__=1",
    /* Otherwise products of complex numbers call the C compiler's library. */
    "-complex-range=improved",
    /* SPIR is how we compile, not what the device is. */
    "-U__SPIR__", "-U__SPIR", "-U__SPIR64__", "-U__SPIR64", "-ferror-limit", "100", "-fbracket-depth", "2048",
    "-Wno-stack-exhausted", "-Wno-unknown-warning-option"};

/* Clang makes errors of these, and real kernels have them. */
static const char *const lenient_arguments[] = {"-Wno-error=incompatible-pointer-types",
                                                "-Wno-error=incompatible-function-pointer-types",
                                                "-Wno-error=int-conversion",
                                                "-Wno-error=implicit-int",
                                                "-Wno-error=return-mismatch",
                                                "-Wno-error=parentheses",
                                                "-Wno-error=atomic-access",
                                                "-Wno-error=nullability-declspec"};

/* With the text of each file, which reports quote. */
static const char *const debug_arguments[] = {"-dwarf-version=5", "-gembed-source",
                                              "-fdebug-compilation-dir=."};

static const char *const debugger_arguments[] = {
    /* With them, a step out of a block would first go to its closing brace. */
    "-disable-lifetime-markers",
    /* This makes Clang call the language C. In OpenCL C, gdb 13 gives `a && b` the opposite value. */
    "-gstrict-dwarf", "-dwarf-version=4"};

struct compilation {
    struct jet_blob source;
    jet_include_reader *read_include;
    struct jet_bytes log;
    bool declares_late_builtins;
    bool lacks_late_builtins;
    bool plain_functions_hide_builtins;
    bool has_plain_overload;
};

static bool read_file(void *user, const char *path, struct jet_clang_file *file)
{
    const struct compilation *compilation = user;
    if (strcmp(path, JET_SOURCE_PATH) == 0)
        *file = (struct jet_clang_file){compilation->source.data, compilation->source.size, 1};
    else if (strcmp(path, PRELUDE_PATH) == 0)
        *file = (struct jet_clang_file){prelude, strlen(prelude), 2};
    else if (strcmp(path, BASE_HEADER_PATH) == 0)
        *file = (struct jet_clang_file){jet_opencl_c_base, strlen(jet_opencl_c_base), 3};
    else if (strcmp(path, EXTENSIONS_HEADER_PATH) == 0)
        *file = (struct jet_clang_file){jet_extensions_header, strlen(jet_extensions_header), 4};
    else
        return strcmp(path, ".") != 0 && !strstr(path, "/<jetcl>") && compilation->read_include(path, file);
    return true;
}

static void write_log(void *user, const char *text, size_t size)
{
    jet_bytes_append(&((struct compilation *)user)->log, text, size);
}

/* See builtins/extensions.h. */
static bool is_declared_late(const char *name)
{
    static const char intel[] = "intel_sub_group_", copy[] = "async_work_group_copy_";
    return strncmp(name, intel, strlen(intel)) == 0 || strncmp(name, copy, strlen(copy)) == 0;
}

static bool admit_name(void *user, const char *name)
{
    struct compilation *compilation = user;
    if (compilation->declares_late_builtins || !is_declared_late(name))
        return true;
    compilation->lacks_late_builtins = true;
    return false;
}

static bool keeps_builtins(void *user, bool all_are_overloadable)
{
    struct compilation *compilation = user;
    compilation->has_plain_overload |= !all_are_overloadable;
    return all_are_overloadable || !compilation->plain_functions_hide_builtins;
}

static void add_argument(struct jet_bytes *arguments, const char *argument)
{
    jet_bytes_append(arguments, &argument, sizeof argument);
}

static void list_arguments(const struct compilation *compilation, const struct jet_options *options,
                           struct jet_bytes *arguments)
{
    jet_bytes_append(arguments, fixed_arguments, sizeof fixed_arguments);
    if (!(options->flags & JET_OPTION_WARNINGS_ARE_ERRORS) || options->flags & JET_OPTION_NO_WARNINGS)
        jet_bytes_append(arguments, lenient_arguments, sizeof lenient_arguments);
    add_argument(arguments,
                 options->device_has_3_1 ? "-D__OPENCL_VERSION__=310" : "-D__OPENCL_VERSION__=300");
    if (options->flags & JET_OPTION_LANGUAGE_3_1)
        add_argument(arguments, "-D__jet_language_3_1");
    /* There is no C++ runtime to hold a lock. */
    if (options->flags & JET_OPTION_LANGUAGE_CXX)
        add_argument(arguments, "-fno-threadsafe-statics");
    if (options->flags & (JET_OPTION_DEBUG | JET_OPTION_LINES)) {
        add_argument(arguments, options->flags & JET_OPTION_DEBUG ? "-debug-info-kind=limited"
                                                                  : "-debug-info-kind=line-tables-only");
        jet_bytes_append(arguments, debug_arguments, sizeof debug_arguments);
    }
    if (options->flags & JET_OPTION_FOR_DEBUGGER)
        jet_bytes_append(arguments, debugger_arguments, sizeof debugger_arguments);
    add_argument(arguments,
                 options->flags & JET_OPTION_UNSAFE_MATH ? "-ffp-contract=fast" : "-ffp-contract=on");

    const struct jet_bytes *given = &options->clang_arguments;
    if (compilation->declares_late_builtins)
        add_argument(arguments, "-D__JET_DECLARE_LATE_BUILTINS");
    for (size_t at = 0; at < given->size; at += strlen(given->data + at) + 1)
        add_argument(arguments, given->data + at);
    add_argument(arguments, "-I.");
}

void jet_frontend_add_attribute(LLVMValueRef function, const char *name)
{
    LLVMContextRef context = LLVMGetValueContext(function);
    LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                            LLVMCreateStringAttribute(context, name, strlen(name), "", 0));
}

void jet_frontend_record_options(LLVMValueRef function, unsigned flags)
{
    if (flags & (JET_OPTION_OPT_DISABLE | JET_OPTION_FOR_DEBUGGER))
        jet_frontend_add_attribute(function, JET_ATTRIBUTE_OPT_DISABLE);
    if (flags & JET_OPTION_FOR_DEBUGGER)
        jet_frontend_add_attribute(function, JET_ATTRIBUTE_DEBUG);
    if (flags & JET_OPTION_FLUSH_DENORMALS)
        jet_frontend_add_attribute(function, JET_ATTRIBUTE_FLUSH_DENORMALS);
    if (!(flags & JET_OPTION_ARG_INFO) && jet_symbol_is_kernel(function))
        jet_frontend_add_attribute(function, JET_ATTRIBUTE_HIDES_ARG_INFO);
}

static LLVMModuleRef run_clang(LLVMContextRef context, struct compilation *compilation,
                               const struct jet_options *options)
{
    struct jet_bytes arguments = {0};
    list_arguments(compilation, options, &arguments);
    struct jet_clang_job job = {
        .parenthesizes_swizzles = jet_works_around(JET_WORKAROUND_PARENTHESIZE_SWIZZLES),
        .arguments = (const char *const *)arguments.data,
        .argument_count = arguments.size / sizeof(const char *),
        .read_file = read_file,
        .write_log = write_log,
        .admit_name = admit_name,
        .keeps_builtins = keeps_builtins,
        .user = compilation,
        .emits_unused_inlines = options->is_linked_later,
    };
    jet_bytes_free(&compilation->log);
    LLVMModuleRef module = arguments.out_of_memory ? NULL : jet_clang_compile(&job, context);
    jet_bytes_free(&arguments);
    return module;
}

static LLVMModuleRef compile(LLVMContextRef context, struct compilation *compilation,
                             const struct jet_options *options)
{
    LLVMModuleRef module = run_clang(context, compilation, options);
    /* Their declarations take milliseconds to parse, so Clang starts over with them at the first use. */
    if (compilation->lacks_late_builtins) {
        compilation->declares_late_builtins = true;
        module = run_clang(context, compilation, options);
    }
    if (module || !compilation->has_plain_overload)
        return module;

    /* Code from C passes mixed types to its own max(int, int), which the builtins make ambiguous. */
    struct compilation as_c = *compilation;
    as_c.log = (struct jet_bytes){0};
    as_c.plain_functions_hide_builtins = true;
    module = run_clang(context, &as_c, options);
    jet_bytes_free(module ? &compilation->log : &as_c.log);
    if (module)
        compilation->log = as_c.log;
    return module;
}

LLVMModuleRef jet_frontend_compile(LLVMContextRef context, struct jet_blob source,
                                   const struct jet_options *options, jet_include_reader *read_include,
                                   struct jet_bytes *log)
{
    if (options->flags & JET_OPTION_LANGUAGE_3_1 && !options->device_has_3_1) {
        jet_bytes_printf(log, "error: OpenCL C 3.1 needs OpenCL 3.1, which needs llvm-spirv-19 or later\n");
        return NULL;
    }
    struct compilation compilation = {.source = source, .read_include = read_include};
    LLVMModuleRef module = compile(context, &compilation, options);
    jet_bytes_append(log, compilation.log.data, compilation.log.size);
    jet_bytes_free(&compilation.log);
    if (!module)
        return NULL;

    jet_frontend_outline_blocks(module, options->flags, true);
    jet_erase_opaque_types(module);
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function;
         function = LLVMGetNextFunction(function)) {
        if (!LLVMIsDeclaration(function))
            jet_frontend_record_options(function, options->flags);
    }
    return module;
}
