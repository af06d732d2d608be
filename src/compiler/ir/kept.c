#include "compiler/ir/kept.h"

#include <string.h>

#define SUMMARY "jet-summary"

bool jet_is_kept(LLVMValueRef function)
{
    return function && jet_has_attribute(function, LLVMAttributeFunctionIndex, JET_ATTRIBUTE_KEPT);
}

void jet_set_call_summary(struct jet_ir *ir, LLVMValueRef function, struct jet_call_summary summary)
{
    LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                            LLVMCreateStringAttribute(ir->context, SUMMARY, strlen(SUMMARY),
                                                      (const char *)&summary, sizeof summary));
}

struct jet_call_summary jet_call_summary(LLVMValueRef function)
{
    struct jet_call_summary summary = {0};
    LLVMAttributeRef attribute =
        LLVMGetStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, SUMMARY, strlen(SUMMARY));
    unsigned size = 0;
    const char *bytes = attribute ? LLVMGetStringAttributeValue(attribute, &size) : NULL;
    if (bytes && size == sizeof summary)
        memcpy(&summary, bytes, sizeof summary);
    return summary;
}
