/* The faults of LLVM and Clang that JetCL steps around. Each has a test in tests/passes/workarounds/, which
 * switches it off and fails once the fault has gone. */
#pragma once

#include <stdbool.h>

/* As X(id, name). */
#define JET_WORKAROUNDS(X)                                                                                   \
    /* Without a frame pointer, the stack is not aligned for spills of wide vectors. */                      \
    X(ALIGN_SPILLS, "align-spills")                                                                          \
    /* With AVX-512, turning subscripts that are wider than the elements into a permutation crashes. */      \
    X(WIDEN_SUBSCRIPTED, "widen-subscripted")                                                                \
    /* A masked load is folded into a later select on the same mask, and so moves past stores. */            \
    X(FREEZE_MASKED_LOADS, "freeze-masked-loads")                                                            \
    /* With AVX-512, a masked store of one truncated lane writes over its neighbours. */                     \
    X(FENCE_MASKED_STORES, "fence-masked-stores")                                                            \
    /* A load, a select and a store become a masked store, even where that is far slower. */                 \
    X(KEEP_BLENDS, "keep-blends")                                                                            \
    /* fix-irreducible loses phi operands where one branch leads to two entries of a cycle. */               \
    X(BREAK_CYCLE_EDGES, "break-cycle-edges")                                                                \
    /* Clang crashes on a swizzle in a vector literal, after a shuffle that was folded to a constant. */     \
    X(PARENTHESIZE_SWIZZLES, "parenthesize-swizzles")

#define JET_WORKAROUND_ID(id, name) JET_WORKAROUND_##id,
enum jet_workaround {
    JET_WORKAROUNDS(JET_WORKAROUND_ID)
};

bool jet_works_around(enum jet_workaround workaround);
/* For the rest of the process. False if there is none of that name. */
bool jet_drop_workaround(const char *name);
