/*
 * Let the sine and the cosine of one angle share their work. That may change their last bits, so it is
 * decided here, the same for every tier.
 *
 *     sin(x), cos(x)    =>    __jet_paired_sin(x), __jet_paired_cos(x)
 *
 * Needs: variables in registers, and no builtins yet.
 */
#include "compiler/library/builtins.h"
#include "compiler/prepare/prepare.h"

#include <string.h>

#define MANGLED_LENGTH strlen("_Z3sin")

static bool calls_builtin(LLVMValueRef call, const char *mangled)
{
    LLVMValueRef callee = jet_callee(call);
    return callee && LLVMIsDeclaration(callee) && LLVMGetNumArgOperands(call) == 1 &&
           strncmp(jet_symbol_name(callee), mangled, MANGLED_LENGTH) == 0;
}

static void pair(struct jet_ir *ir, LLVMValueRef call)
{
    struct jet_bytes name = {0};
    jet_bytes_printf(&name, "_Z16__jet_paired_%s", jet_symbol_name(jet_callee(call)) + strlen("_Z3"));
    if (jet_builtins_define(jet_bytes_text(&name)))
        LLVMSetOperand(call, 1,
                       LLVMGetNamedFunction(ir->module, name.data)
                           ?: LLVMAddFunction(ir->module, name.data, LLVMGetCalledFunctionType(call)));
    jet_bytes_free(&name);
}

void jet_pair_trig(struct jet_ir *ir, LLVMValueRef function)
{
    JET_EACH_BLOCK (block, function) {
        JET_EACH_INSTRUCTION (sine, block) {
            if (!calls_builtin(sine, "_Z3sin") || LLVMIsAConstant(LLVMGetOperand(sine, 0)))
                continue;
            struct jet_values users = jet_users(ir, LLVMGetOperand(sine, 0));
            bool has_cosine = false;
            JET_EACH_VALUE (user, users) {
                if (calls_builtin(user, "_Z3cos") && LLVMGetInstructionParent(user) == block) {
                    pair(ir, user);
                    has_cosine = true;
                }
            }
            if (has_cosine)
                pair(ir, sine);
        }
    }
}
