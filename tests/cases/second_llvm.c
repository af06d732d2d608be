/*
 * The runtime works in a process that already has another LLVM in its global symbol scope, as language
 * runtimes and graphics drivers do, and leaves that LLVM usable.
 */
#include "case.h"

#include <dlfcn.h>

static void *find(void *library, const char *name)
{
    void *symbol = dlsym(library, name);
    ck_assert_msg(symbol, "%s", dlerror());
    return symbol;
}

static void use_llvm(void *llvm)
{
    void *(*create_context)(void) = find(llvm, "LLVMContextCreate");
    void *(*create_module)(const char *, void *) = find(llvm, "LLVMModuleCreateWithNameInContext");
    char *(*print_module)(void *) = find(llvm, "LLVMPrintModuleToString");
    void (*dispose_context)(void *) = find(llvm, "LLVMContextDispose");

    void *context = create_context();
    EXPECT_CONTAINS(print_module(create_module("the_hosts_own", context)), "the_hosts_own");
    dispose_context(context);
}

TEST_BARE(works_beside_another_llvm)
{
    void *llvm = dlopen("libLLVM-15.so.1", RTLD_NOW | RTLD_GLOBAL);
    ck_assert_msg(llvm, "%s", dlerror());
    use_llvm(llvm);
    use_opencl(1);
    use_llvm(llvm);
    run_small_job(2);
}
