/*
 * The builtin pack: the builtin library's bitcode, cut into pieces so small that loading one costs next to
 * nothing. It is a count of symbols, the symbols sorted by name, and then the names and pieces they point to.
 */
#pragma once

#include <stdint.h>

/* Offsets count from the end of the symbols. */
struct jet_pack_symbol {
    uint32_t name_offset;
    uint32_t piece_offset;
    uint32_t piece_size;
};

struct jet_pack {
    uint32_t symbol_count;
    struct jet_pack_symbol symbols[];
};
