/*
 * Make the translator's calls fit the functions that they reach.
 *
 * It names builtins as OpenCL C does, but by the types of the operands, which SPIR-V leaves freer. And its
 * samplers and events point into other address spaces than ours.
 *
 *     work_group_broadcast(int x, uint i)    =>    work_group_broadcast(int x, (ulong)i)
 */
#include "compiler/ir/ir.h"
#include "compiler/library/builtins.h"
#include "compiler/llvm/linking.h"
#include "compiler/spirv/steps.h"
#include "support/arith.h"

#include <stdlib.h>
#include <string.h>

/* How far one parameter's type is from another's. */
enum {
    OTHER_QUALIFIERS = 1,
    OTHER_SIGN = 2,
    OTHER_WIDTH = 8,
    UNFIT = 1 << 16,
};

static void remove_word(char *text, const char *word)
{
    for (char *at; (at = strstr(text, word));)
        memmove(at, at + strlen(word), strlen(at) - strlen(word) + 1);
}

static bool is_integer(const char *type)
{
    return strcmp(type, "char") == 0 || strcmp(type, "short") == 0 || strcmp(type, "int") == 0 ||
           strcmp(type, "long") == 0;
}

/* Spoils both texts. */
static unsigned parameter_distance(char *given, char *wanted, bool is_first)
{
    if (strcmp(given, wanted) == 0)
        return 0;
    static const char *const ignored[] = {" const", " volatile", "unsigned "};
    for (size_t i = 0; i < JET_COUNT(ignored); i++) {
        remove_word(given, ignored[i]);
        remove_word(wanted, ignored[i]);
        if (strcmp(given, wanted) == 0)
            return i < 2 ? OTHER_QUALIFIERS : OTHER_SIGN;
    }
    if (strcmp(wanted, "void AS4*") == 0 && strstr(given, " AS4*"))
        return OTHER_SIGN;
    /* The first is the value that the builtin works on. Later integers are counts and indices. */
    return !is_first && is_integer(given) && is_integer(wanted) ? OTHER_WIDTH : UNFIT;
}

static unsigned distance(const char *given_name, const char *wanted_name)
{
    char *texts[] = {jet_demangle(given_name), jet_demangle(wanted_name)};
    char *given = texts[0] ? strchr(texts[0], '(') : NULL;
    char *wanted = texts[1] ? strchr(texts[1], '(') : NULL;
    unsigned total = given && wanted ? 0 : UNFIT;
    for (bool is_first = true; total < UNFIT && (given || wanted); is_first = false) {
        if (!given || !wanted) {
            total = UNFIT;
            break;
        }
        /* Each starts at the bracket or space before the parameter. */
        total += parameter_distance(strsep(&given, ",)") + 1, strsep(&wanted, ",)") + 1, is_first);
        given = given && *given ? given : NULL;
        wanted = wanted && *wanted ? wanted : NULL;
    }
    free(texts[0]);
    free(texts[1]);
    return total;
}

/* NULL if none fits. */
static const char *nearest_overload(LLVMValueRef function)
{
    const char *name = jet_symbol_name(function);
    size_t length;
    const char *plain_name = jet_plain_name(function, &length);
    const char *best = NULL;
    unsigned least = UNFIT;
    for (const char *each = NULL;
         (each = jet_builtins_next(name, (size_t)(plain_name - name) + length, each));) {
        unsigned how_far = distance(name, each);
        if (how_far < least) {
            least = how_far;
            best = each;
        }
    }
    return best;
}

static bool is_convertible(LLVMTypeRef from, LLVMTypeRef to, bool integers_too)
{
    LLVMTypeKind kind = LLVMGetTypeKind(jet_element_type(from));
    return from == to || (kind == LLVMGetTypeKind(jet_element_type(to)) &&
                          jet_element_count(from) == jet_element_count(to) &&
                          (kind == LLVMPointerTypeKind || (integers_too && kind == LLVMIntegerTypeKind)));
}

static LLVMValueRef convert(LLVMBuilderRef builder, LLVMValueRef value, LLVMTypeRef type)
{
    if (LLVMTypeOf(value) == type)
        return value;
    return LLVMGetTypeKind(type) == LLVMPointerTypeKind ? LLVMBuildAddrSpaceCast(builder, value, type, "")
                                                        : LLVMBuildIntCast2(builder, value, type, false, "");
}

static bool can_call(LLVMValueRef call, LLVMValueRef function, bool integers_too)
{
    LLVMTypeRef result = LLVMGetReturnType(LLVMGlobalGetValueType(function));
    bool fits = LLVMGetNumArgOperands(call) == LLVMCountParams(function) &&
                is_convertible(result, LLVMTypeOf(call), integers_too);
    for (unsigned i = 0; fits && i < LLVMCountParams(function); i++)
        fits = is_convertible(LLVMTypeOf(LLVMGetOperand(call, i)), LLVMTypeOf(LLVMGetParam(function, i)),
                              integers_too);
    return fits;
}

static void replace_call(LLVMValueRef call, LLVMValueRef function)
{
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetValueContext(call));
    LLVMPositionBuilderBefore(builder, call);
    unsigned count = LLVMCountParams(function);
    LLVMValueRef arguments[count + 1];
    for (unsigned i = 0; i < count; i++)
        arguments[i] = convert(builder, LLVMGetOperand(call, i), LLVMTypeOf(LLVMGetParam(function, i)));
    LLVMValueRef result =
        LLVMBuildCall2(builder, LLVMGlobalGetValueType(function), function, arguments, count, "");
    LLVMSetInstructionCallConv(result, LLVMGetFunctionCallConv(function));
    jet_replace(call, convert(builder, result, LLVMTypeOf(call)));
    LLVMDisposeBuilder(builder);
}

/* Leaves the calls that do not fit, and those that are right already. */
static void redirect_calls(LLVMValueRef from, LLVMValueRef to, bool integers_too)
{
    for (LLVMUseRef use = LLVMGetFirstUse(from), next; use; use = next) {
        next = LLVMGetNextUse(use);
        LLVMValueRef call = LLVMGetUser(use);
        if (LLVMIsACallInst(call) && use == LLVMGetOperandUse(call, LLVMGetNumArgOperands(call)) &&
            (from != to || LLVMGetCalledFunctionType(call) != LLVMGlobalGetValueType(to)) &&
            can_call(call, to, integers_too))
            replace_call(call, to);
    }
}

/* The new declaration makes none of the translator's promises, which let a clock or a shuffle be moved. */
static void bind(LLVMValueRef function, const char *name, LLVMTypeRef type)
{
    LLVMModuleRef module = LLVMGetGlobalParent(function);
    LLVMValueRef builtin = LLVMGetNamedFunction(module, name);
    if (builtin == function) {
        LLVMSetValueName2(function, "unfit", strlen("unfit"));
        builtin = NULL;
    }
    if (!builtin) {
        builtin = LLVMAddFunction(module, name, type);
        LLVMSetFunctionCallConv(builtin, LLVMSPIRFUNCCallConv);
    }
    redirect_calls(function, builtin, true);
}

static void bind_declaration(LLVMValueRef function, struct jet_blob spirv)
{
    static const char make_sampler[] = "__translate_sampler_initializer";
    LLVMContextRef context = LLVMGetValueContext(function);
    const char *name = jet_symbol_name(function);
    if (strcmp(name, make_sampler) == 0) {
        LLVMTypeRef bits = LLVMInt32TypeInContext(context);
        bind(function, make_sampler,
             LLVMFunctionType(LLVMPointerTypeInContext(context, JET_PORTABLE_GLOBAL), &bits, 1, false));
        return;
    }
    const char *builtin = jet_builtins_next(name, strlen(name) + 1, NULL);
    /* A name that the module spells out is an import, which another program may define. */
    if (!builtin && !memmem(spirv.data, spirv.size, name, strlen(name) + 1))
        builtin = nearest_overload(function);
    LLVMTypeRef type = builtin ? jet_builtins_type(context, builtin) : NULL;
    if (type)
        bind(function, builtin, type);
}

void jet_spirv_bind_builtins(LLVMModuleRef module, struct jet_blob spirv)
{
    /* Backwards, since new declarations go to the end. */
    for (LLVMValueRef function = LLVMGetLastFunction(module), previous; function; function = previous) {
        previous = LLVMGetPreviousFunction(function);
        if (!LLVMIsDeclaration(function))
            continue;
        if (LLVMGetFirstUse(function))
            bind_declaration(function, spirv);
        if (!LLVMGetFirstUse(function))
            LLVMDeleteFunction(function);
    }
}

void jet_spirv_mend_linked_calls(LLVMModuleRef module)
{
    JET_EACH_FUNCTION (function, module)
        if (!LLVMIsDeclaration(function))
            redirect_calls(function, function, false);
}
