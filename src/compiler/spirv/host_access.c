#include "compiler/ir/portable.h"
#include "compiler/spirv/steps.h"

#include <stdlib.h>
#include <string.h>

static void note(LLVMValueRef variable, const char *description)
{
    LLVMContextRef context = LLVMGetValueContext(variable);
    char *dot;
    unsigned long access = strtoul(description, &dot, 10);
    const char *name = *dot ? dot + 1 : dot;
    LLVMMetadataRef parts[] = {
        LLVMMDStringInContext2(context, name, strlen(name)),
        LLVMValueAsMetadata(LLVMConstInt(LLVMInt64TypeInContext(context), access, false))};
    LLVMGlobalSetMetadata(
        variable, LLVMGetMDKindIDInContext(context, JET_NOTE_HOST_ACCESS, strlen(JET_NOTE_HOST_ACCESS)),
        LLVMMDNodeInContext2(context, parts, 2));
}

void jet_spirv_note_host_access(LLVMModuleRef module)
{
    for (LLVMValueRef pointer = LLVMGetFirstGlobal(module), next; pointer; pointer = next) {
        next = LLVMGetNextGlobal(pointer);
        const char *name = jet_symbol_name(pointer);
        if (strncmp(name, JET_HOST_ACCESS_PREFIX, strlen(JET_HOST_ACCESS_PREFIX)) != 0 ||
            LLVMGetFirstUse(pointer) || !LLVMIsAGlobalVariable(LLVMGetInitializer(pointer)))
            continue;
        note(LLVMGetInitializer(pointer), name + strlen(JET_HOST_ACCESS_PREFIX));
        LLVMDeleteGlobal(pointer);
    }
}
