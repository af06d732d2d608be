/* Linked into a native jetcl-compile, these make it take the emulated CPU for its host. */
#include <llvm-c/Core.h>

char *emulated_triple(void) __asm__("__wrap_LLVMGetDefaultTargetTriple");
char *emulated_cpu(void) __asm__("__wrap_LLVMGetHostCPUName");
char *emulated_features(void) __asm__("__wrap_LLVMGetHostCPUFeatures");

char *emulated_triple(void)
{
    return LLVMCreateMessage("aarch64-unknown-linux-gnu");
}

/* As scripts/emulate tells QEMU. */
char *emulated_cpu(void)
{
    return LLVMCreateMessage("neoverse-n1");
}

char *emulated_features(void)
{
    return LLVMCreateMessage("+neon");
}
