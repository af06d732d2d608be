/* The machine that code is made for. Passes ask it for widths, instructions and costs. */
#pragma once

#include "compiler/target/costs.h"
#include "support/bytes.h"

#include <llvm-c/TargetMachine.h>

struct jet_vector_unit {
    const char *feature; /* the one that LLVM knows it by */
    const char *sleef_suffix;
    unsigned bits;
    unsigned registers;
    unsigned narrowest_masked_bits; /* of the elements that masked loads and stores take; 0 for none */
    bool has_gather;
    bool has_scatter;
    bool has_mask_registers;
    bool has_fma;
    bool has_ternary_logic;
    const char *permute; /* the intrinsic that permutes the words of a register, or NULL */
};

struct jet_target {
    LLVMTargetMachineRef machine;
    struct jet_vector_unit unit;
    struct jet_costs costs;
    bool converts_half; /* to and from float */
    bool computes_half;
    bool reorders_memory; /* other cores may see its loads, or its stores, out of order */
};

/* With a NULL `triple` the code is for the host to run, and an empty `cpu` is the host's. On failure the log
 * says why. */
bool jet_target_init(struct jet_target *target, const char *triple, const char *cpu, bool optimize,
                     struct jet_bytes *log);
/* For later targets on the host: features of support/host_cpu.h that the application lacks. */
void jet_target_do_without(uint32_t absent);
void jet_target_finish(struct jet_target *target);
