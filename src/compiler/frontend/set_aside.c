/*
 * Let a program from SPIR-V build though some of its kernels cannot run.
 *
 * Its author did not choose what shares a module, and may never launch them. Such a kernel keeps its name and
 * arguments, and its launch fails with the reason.
 */
#include "abi/sub_group_size.h"
#include "compiler/frontend/frontend.h"
#include "compiler/frontend/uses.h"
#include "compiler/ir/ir.h"

#include <stdlib.h>
#include <string.h>

struct verdict {
    LLVMValueRef kernel;
    struct jet_bytes errors;
};

static unsigned sub_group_size_kind(LLVMValueRef kernel)
{
    return LLVMGetMDKindIDInContext(LLVMGetValueContext(kernel), JET_REQUIRED_SUB_GROUP_SIZE,
                                    strlen(JET_REQUIRED_SUB_GROUP_SIZE));
}

static void find_obstacles(LLVMValueRef kernel, struct jet_uses *uses, struct jet_bytes *errors)
{
    LLVMValueRef required = jet_global_metadata(kernel, sub_group_size_kind(kernel));
    int64_t size;
    if (required && jet_constant_value(LLVMGetOperand(required, 0), &size) && !jet_is_sub_group_size(size))
        jet_bytes_printf(errors, "error: it requires sub-groups of %d\n", (int)size);

    struct jet_bytes symbols = {0};
    LLVMValueRef recursive = jet_uses_list(uses, kernel, &symbols);
    if (recursive) {
        jet_bytes_printf(errors, "error: function '");
        jet_append_source_name(recursive, errors);
        jet_bytes_printf(errors, "' is recursive\n");
    } else if (errors->size == 0) {
        jet_frontend_report_lacks(kernel, (const LLVMValueRef *)symbols.data,
                                  symbols.size / sizeof(LLVMValueRef), errors);
    }
    jet_bytes_free(&symbols);
}

static void set_aside(const struct verdict *verdict, struct jet_bytes *log)
{
    LLVMValueRef kernel = verdict->kernel;
    LLVMContextRef context = LLVMGetValueContext(kernel);
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(context);
    LLVMPositionBuilderAtEnd(builder,
                             LLVMInsertBasicBlockInContext(context, LLVMGetEntryBasicBlock(kernel), ""));
    LLVMBuildRetVoid(builder);
    LLVMDisposeBuilder(builder);
    jet_llvm_remove_unreachable_blocks(kernel);
    LLVMGlobalEraseMetadata(kernel, sub_group_size_kind(kernel));

    /* The first is enough. */
    const char *reason = verdict->errors.data + strlen("error: ");
    unsigned length = (unsigned)strcspn(reason, "\n");
    LLVMAddAttributeAtIndex(kernel, LLVMAttributeFunctionIndex,
                            LLVMCreateStringAttribute(context, JET_ATTRIBUTE_SET_ASIDE,
                                                      strlen(JET_ATTRIBUTE_SET_ASIDE), reason, length));
    jet_bytes_printf(log, "warning: kernel '");
    jet_append_source_name(kernel, log);
    jet_bytes_printf(log, "' cannot be launched: %.*s\n", (int)length, reason);
}

/* Appends a struct verdict for each kernel that cannot run, and returns whether another is left. */
static bool judge_kernels(LLVMModuleRef module, struct jet_bytes *verdicts)
{
    struct jet_uses *uses = NULL;
    bool has_other = false;
    JET_EACH_FUNCTION (function, module) {
        if (!jet_symbol_is_kernel(function) || strcmp(jet_symbol_name(function), JET_CONSTRUCTOR) == 0)
            continue;
        struct verdict verdict = {.kernel = function};
        if (jet_attribute_text(function, JET_ATTRIBUTE_FROM_SPIRV)) {
            uses = uses ? uses : jet_uses_create(module);
            if (!uses)
                abort();
            find_obstacles(function, uses, &verdict.errors);
        }
        if (verdict.errors.size > 0)
            jet_bytes_append(verdicts, &verdict, sizeof verdict);
        else
            has_other = true;
    }
    jet_uses_destroy(uses);
    return has_other;
}

void jet_frontend_set_aside(LLVMModuleRef module, struct jet_bytes *log)
{
    struct jet_bytes list = {0};
    bool has_other = judge_kernels(module, &list);
    struct verdict *verdicts = (struct verdict *)list.data;
    for (size_t i = 0; i < list.size / sizeof *verdicts; i++) {
        if (has_other)
            set_aside(&verdicts[i], log);
        jet_bytes_free(&verdicts[i].errors);
    }
    jet_bytes_free(&list);
}
