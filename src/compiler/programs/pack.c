/* A build tool: `jetcl-pack OUTPUT UNIT.bc...` writes the builtin pack that pack.h describes. */
#include "compiler/library/pack.h"
#include "compiler/ir/portable.h"
#include "compiler/llvm/linking.h"
#include "support/arith.h"

#include <err.h>
#include <llvm-c/BitReader.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Loading a piece takes a fixed time and a little for each definition; storing it takes about 1 KB. */
enum {
    DEFINITIONS_PER_PIECE = 24
};

struct packer {
    struct jet_bytes symbols; /* of struct jet_pack_symbol */
    struct jet_bytes contents;
};

/* A unit's private helpers and tables become visible to its other pieces, under names no other unit has. */
static void share_private_symbols(LLVMModuleRef unit, int unit_number)
{
    for (LLVMValueRef symbol = jet_first_symbol(unit); symbol; symbol = jet_next_symbol(symbol)) {
        if (LLVMGetLinkage(symbol) == LLVMExternalLinkage)
            continue;
        struct jet_bytes name = {0};
        jet_bytes_printf(&name, "%s.unit%d", jet_symbol_name(symbol), unit_number);
        LLVMSetValueName2(symbol, name.data, name.size);
        LLVMSetLinkage(symbol, LLVMExternalLinkage);
        jet_bytes_free(&name);
    }
}

static void add_piece(struct packer *packer, const LLVMValueRef *definitions, size_t count)
{
    LLVMModuleRef piece = jet_extract_definitions(definitions, count);
    LLVMSetDataLayout(piece, LLVMGetDataLayoutStr(LLVMGetGlobalParent(definitions[0])));
    struct jet_pack_symbol symbol = {.piece_offset = packer->contents.size};
    jet_append_bitcode(piece, &packer->contents);
    symbol.piece_size = packer->contents.size - symbol.piece_offset;
    LLVMDisposeModule(piece);

    for (size_t i = 0; i < count; i++) {
        const char *name = jet_symbol_name(definitions[i]);
        symbol.name_offset = packer->contents.size;
        jet_bytes_append(&packer->contents, name, strlen(name) + 1);
        jet_bytes_append(&packer->symbols, &symbol, sizeof symbol);
    }
}

static void add_unit(struct packer *packer, const char *path, int unit_number)
{
    LLVMContextRef context = LLVMContextCreate();
    LLVMMemoryBufferRef bitcode;
    LLVMModuleRef unit;
    char *message;
    if (LLVMCreateMemoryBufferWithContentsOfFile(path, &bitcode, &message) ||
        LLVMParseBitcodeInContext2(context, bitcode, &unit))
        errx(EXIT_FAILURE, "cannot read %s", path);
    jet_erase_opaque_types(unit);
    share_private_symbols(unit, unit_number);

    LLVMValueRef definitions[DEFINITIONS_PER_PIECE];
    size_t count = 0;
    for (LLVMValueRef symbol = jet_first_symbol(unit); symbol; symbol = jet_next_symbol(symbol)) {
        if (!LLVMIsDeclaration(symbol))
            definitions[count++] = symbol;
        if (count == JET_COUNT(definitions) || (count > 0 && !jet_next_symbol(symbol))) {
            add_piece(packer, definitions, count);
            count = 0;
        }
    }
    LLVMContextDispose(context);
    LLVMDisposeMemoryBuffer(bitcode);
}

static int compare_names(const void *a, const void *b, void *contents)
{
    return strcmp((char *)contents + ((const struct jet_pack_symbol *)a)->name_offset,
                  (char *)contents + ((const struct jet_pack_symbol *)b)->name_offset);
}

static uint32_t sort_symbols(struct packer *packer)
{
    struct jet_pack_symbol *symbols = (struct jet_pack_symbol *)packer->symbols.data;
    uint32_t count = packer->symbols.size / sizeof *symbols;
    qsort_r(symbols, count, sizeof *symbols, compare_names, packer->contents.data);
    for (uint32_t i = 1; i < count; i++) {
        if (compare_names(&symbols[i - 1], &symbols[i], packer->contents.data) == 0)
            errx(EXIT_FAILURE, "two units define %s", packer->contents.data + symbols[i].name_offset);
    }
    return count;
}

int main(int argc, char **argv)
{
    if (argc < 2)
        errx(EXIT_FAILURE, "usage: jetcl-pack OUTPUT UNIT.bc...");
    struct packer packer = {0};
    for (int i = 2; i < argc; i++)
        add_unit(&packer, argv[i], i);
    if (packer.symbols.out_of_memory || packer.contents.out_of_memory)
        errx(EXIT_FAILURE, "out of memory");

    struct jet_pack pack = {.symbol_count = sort_symbols(&packer)};
    FILE *output = fopen(argv[1], "wb");
    if (!output || fwrite(&pack, sizeof pack, 1, output) != 1 ||
        fwrite(packer.symbols.data, 1, packer.symbols.size, output) != packer.symbols.size ||
        fwrite(packer.contents.data, 1, packer.contents.size, output) != packer.contents.size ||
        fclose(output))
        err(EXIT_FAILURE, "cannot write %s", argv[1]);
    jet_bytes_free(&packer.symbols);
    jet_bytes_free(&packer.contents);
    return EXIT_SUCCESS;
}
