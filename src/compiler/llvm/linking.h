/* Joining, splitting and retyping modules, where LLVM-C has no way. */
#pragma once

#include <llvm-c/Types.h>
#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Creating a linker reads the whole destination, so one serves many sources. */
struct jet_linker;
struct jet_linker *jet_linker_create(LLVMModuleRef destination);
/* Consumes `source`. With `only_needed`, takes what the destination declares, and what that uses. */
bool jet_linker_add(struct jet_linker *linker, LLVMModuleRef source, bool only_needed);
void jet_linker_destroy(struct jet_linker *linker);

/* A new module with copies of these functions and variables, and declarations of what they use. */
LLVMModuleRef jet_extract_definitions(const LLVMValueRef *definitions, size_t count);

/* A new module with copies of the function and all that it uses, which are read if need be. NULL on failure.
 */
LLVMModuleRef jet_copy_reachable(LLVMValueRef function);

/* Replaces every target("...") type in the module's functions. */
void jet_replace_target_types(LLVMModuleRef module, LLVMTypeRef replacement);

/* Whether the function is an intrinsic of one architecture. */
bool jet_is_target_intrinsic(LLVMValueRef function);

/* Makes the users of each alias use what it stands for, and erases it. */
void jet_resolve_aliases(LLVMModuleRef module);

/* To be freed with free(). NULL if the name is not mangled. */
char *jet_demangle(const char *name);

#ifdef __cplusplus
}
#endif
