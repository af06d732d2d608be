#include "compiler/frontend/uses.h"

#include "compiler/ir/portable.h"

#include <stdlib.h>

struct node {
    LLVMValueRef symbol;
    LLVMValueRef listed_for; /* the last kernel that reached it */
    bool on_path;
};

struct jet_uses {
    size_t count;
    struct node nodes[]; /* sorted by address */
};

struct walk {
    struct jet_uses *uses;
    LLVMValueRef kernel;
    struct jet_bytes *symbols;
    LLVMValueRef recursive;
};

static int compare_nodes(const void *a, const void *b)
{
    uintptr_t left = (uintptr_t)((const struct node *)a)->symbol;
    uintptr_t right = (uintptr_t)((const struct node *)b)->symbol;
    return (left > right) - (left < right);
}

struct jet_uses *jet_uses_create(LLVMModuleRef module)
{
    size_t count = 0;
    for (LLVMValueRef symbol = jet_first_symbol(module); symbol; symbol = jet_next_symbol(symbol))
        count++;
    struct jet_uses *uses = calloc(1, sizeof *uses + count * sizeof uses->nodes[0]);
    if (!uses)
        return NULL;
    for (LLVMValueRef symbol = jet_first_symbol(module); symbol; symbol = jet_next_symbol(symbol))
        uses->nodes[uses->count++].symbol = symbol;
    qsort(uses->nodes, count, sizeof uses->nodes[0], compare_nodes);
    return uses;
}

void jet_uses_destroy(struct jet_uses *uses)
{
    free(uses);
}

static void visit_symbol(struct walk *walk, LLVMValueRef symbol);

static void visit_operands(struct walk *walk, LLVMValueRef user)
{
    for (int i = 0, count = LLVMGetNumOperands(user); i < count && !walk->recursive; i++) {
        LLVMValueRef operand = LLVMGetOperand(user, i);
        if (LLVMIsAGlobalValue(operand))
            visit_symbol(walk, operand);
        else if (LLVMIsAConstant(operand))
            visit_operands(walk, operand);
    }
}

static void visit_symbol(struct walk *walk, LLVMValueRef symbol)
{
    struct node *node = bsearch(&(struct node){.symbol = symbol}, walk->uses->nodes, walk->uses->count,
                                sizeof *node, compare_nodes);
    if (node && node->on_path)
        walk->recursive = symbol;
    if (!node || node->listed_for == walk->kernel)
        return;
    node->listed_for = walk->kernel;
    jet_bytes_append(walk->symbols, &symbol, sizeof symbol);
    if (!LLVMIsAFunction(symbol))
        return;

    node->on_path = true;
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(symbol); block;
         block = LLVMGetNextBasicBlock(block)) {
        for (LLVMValueRef each = LLVMGetFirstInstruction(block); each; each = LLVMGetNextInstruction(each))
            visit_operands(walk, each);
    }
    node->on_path = false;
}

LLVMValueRef jet_uses_list(struct jet_uses *uses, LLVMValueRef kernel, struct jet_bytes *symbols)
{
    struct walk walk = {.uses = uses, .kernel = kernel, .symbols = symbols};
    visit_symbol(&walk, kernel);
    return walk.recursive;
}
