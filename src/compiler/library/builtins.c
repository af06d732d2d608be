#include "compiler/library/builtins.h"

#include "compiler/ir/portable.h"
#include "compiler/library/pack.h"
#include "compiler/llvm/linking.h"

#include <llvm-c/BitReader.h>
#include <stdlib.h>
#include <string.h>

extern const struct jet_pack jet_builtin_pack;

static const char *pack_contents(uint32_t offset)
{
    return (const char *)&jet_builtin_pack.symbols[jet_builtin_pack.symbol_count] + offset;
}

static int compare_name(const void *name, const void *symbol)
{
    return strcmp(name, pack_contents(((const struct jet_pack_symbol *)symbol)->name_offset));
}

static const struct jet_pack_symbol *find_symbol(const char *name)
{
    return bsearch(name, jet_builtin_pack.symbols, jet_builtin_pack.symbol_count,
                   sizeof jet_builtin_pack.symbols[0], compare_name);
}

bool jet_builtins_define(const char *symbol)
{
    return find_symbol(symbol);
}

const char *jet_builtins_next(const char *prefix, size_t length, const char *previous)
{
    size_t low = 0;
    for (size_t high = jet_builtin_pack.symbol_count; low < high;) {
        size_t middle = (low + high) / 2;
        const char *name = pack_contents(jet_builtin_pack.symbols[middle].name_offset);
        if (previous ? strcmp(name, previous) <= 0 : strncmp(name, prefix, length) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    if (low == jet_builtin_pack.symbol_count)
        return NULL;
    const char *next = pack_contents(jet_builtin_pack.symbols[low].name_offset);
    return strncmp(next, prefix, length) == 0 ? next : NULL;
}

/* Its functions' bodies are read when they are needed. NULL on failure. */
static LLVMModuleRef open_piece(LLVMContextRef context, const struct jet_pack_symbol *symbol)
{
    LLVMMemoryBufferRef bitcode = LLVMCreateMemoryBufferWithMemoryRange(pack_contents(symbol->piece_offset),
                                                                        symbol->piece_size, "", false);
    LLVMModuleRef piece;
    return LLVMGetBitcodeModuleInContext2(context, bitcode, &piece) ? NULL : piece;
}

LLVMTypeRef jet_builtins_type(LLVMContextRef context, const char *symbol)
{
    const struct jet_pack_symbol *found = find_symbol(symbol);
    LLVMModuleRef piece = found ? open_piece(context, found) : NULL;
    if (!piece)
        return NULL;
    LLVMValueRef function = LLVMGetNamedFunction(piece, symbol);
    LLVMTypeRef type = function ? LLVMGlobalGetValueType(function) : NULL;
    LLVMDisposeModule(piece);
    return type;
}

static void internalize_builtin_names(LLVMModuleRef module)
{
    for (LLVMValueRef symbol = jet_first_symbol(module); symbol; symbol = jet_next_symbol(symbol)) {
        if (!LLVMIsDeclaration(symbol) && !jet_symbol_is_kernel(symbol) &&
            find_symbol(jet_symbol_name(symbol)))
            LLVMSetLinkage(symbol, LLVMInternalLinkage);
    }
}

/* Lists the symbols that the module declares and the library defines. */
static size_t list_needed(LLVMModuleRef module, struct jet_bytes *needed)
{
    jet_bytes_free(needed);
    for (LLVMValueRef symbol = jet_first_symbol(module); symbol; symbol = jet_next_symbol(symbol)) {
        const struct jet_pack_symbol *found =
            LLVMIsDeclaration(symbol) ? find_symbol(jet_symbol_name(symbol)) : NULL;
        if (found)
            jet_bytes_append(needed, found, sizeof *found);
    }
    return needed->size / sizeof(struct jet_pack_symbol);
}

static bool is_defined(LLVMModuleRef module, const char *name)
{
    LLVMValueRef function = LLVMGetNamedFunction(module, name);
    return !LLVMIsDeclaration(function ? function : LLVMGetNamedGlobal(module, name));
}

static bool link_symbol(struct jet_linker *linker, LLVMModuleRef module, const struct jet_pack_symbol *symbol,
                        struct jet_bytes *log)
{
    const char *name = pack_contents(symbol->name_offset);
    if (is_defined(module, name))
        return true; /* it came with another of its piece */

    LLVMModuleRef piece = open_piece(LLVMGetModuleContext(module), symbol);
    if (piece) {
        LLVMSetDataLayout(piece, LLVMGetDataLayoutStr(module));
        if (jet_linker_add(linker, piece, true) && is_defined(module, name))
            return true;
    }
    jet_bytes_printf(log, "error: cannot link the builtin %s\n", name);
    return false;
}

bool jet_builtins_link(LLVMModuleRef module, struct jet_bytes *log)
{
    /* The library must not call the program's function in place of its own of that name. */
    internalize_builtin_names(module);

    struct jet_linker *linker = jet_linker_create(module);
    struct jet_bytes needed = {0};
    bool linked = true;
    for (size_t count; linked && (count = list_needed(module, &needed)) > 0;) {
        for (size_t i = 0; linked && i < count; i++)
            linked = link_symbol(linker, module, (const struct jet_pack_symbol *)needed.data + i, log);
    }
    linked = linked && !needed.out_of_memory;
    jet_bytes_free(&needed);
    jet_linker_destroy(linker);

    internalize_builtin_names(module);
    return linked;
}
