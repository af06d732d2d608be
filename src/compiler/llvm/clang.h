/* Clang as a C function. It touches no file: everything it reads comes through a callback. */
#pragma once

#include <llvm-c/Types.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

struct jet_clang_file {
    const char *text; /* stays valid until the callback's next call */
    size_t size;
    uint64_t identity; /* equal for two paths to one file */
};

struct jet_clang_job {
    const char *const *arguments; /* as for `clang -cc1` */
    size_t argument_count;
    bool (*read_file)(void *user, const char *path, struct jet_clang_file *file);
    void (*write_log)(void *user, const char *text, size_t size);
    /* Is told each identifier that the parser gets, once. If it answers false, compiling stops. */
    bool (*admit_name)(void *user, const char *name);
    /* Whether a builtin's overloads stay visible beside the program's functions of the same name. */
    bool (*keeps_builtins)(void *user, bool all_are_overloadable);
    void *user;
    bool parenthesizes_swizzles; /* in vector literals */
    bool emits_unused_inlines;   /* those that are not static */
};

/*
 * The module as Clang's code generator leaves it, with no pass run; NULL after an error. An inline function
 * that is not static has weak_odr linkage.
 */
LLVMModuleRef jet_clang_compile(const struct jet_clang_job *job, LLVMContextRef context);

#ifdef __cplusplus
}
#endif
