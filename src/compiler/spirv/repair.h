/* The first thing that the compiler process does to a module, before it validates or translates it. */
#pragma once

#include "formats/wire.h"

/* Appends the module with the usual faults of producers mended. False without memory. */
bool jet_spirv_repair(struct jet_blob spirv, struct jet_bytes *repaired);
/* Appends an instruction, and returns the copy. Without memory, it ends the process. */
uint32_t *jet_spirv_copy(struct jet_bytes *words, const uint32_t *instruction);
