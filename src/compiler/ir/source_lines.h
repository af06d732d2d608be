/* Where an instruction comes from, while the IR has line tables. */
#pragma once

#include "compiler/ir/ir.h"

/* The strings are not terminated. All is 0 if the instruction has no line. */
struct jet_source_line {
    const char *file;
    unsigned file_length;
    unsigned line;
    unsigned column;
    const char *text; /* without its line break; NULL if the program lacks it */
    size_t length;
};

/* `files` starts as {0}, and saves splitting a file into lines again. */
struct jet_source_line jet_source_line_of(struct jet_ir *ir, struct jet_map *files, LLVMValueRef instruction);
