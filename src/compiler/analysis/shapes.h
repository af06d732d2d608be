/*
 * How each value differs among the work-items of a bundle.
 *
 * A bundle is `rows` x `columns` parts, and a part is one vector of `lanes` work-items. Lanes and columns run
 * along one dimension of the NDRange, rows along another.
 */
#pragma once

#include "compiler/analysis/flow.h"

/* How far "lane i holds lane 0's value plus i * stride" can be relied on. Each level implies those below. */
enum jet_trust {
    JET_VARYING,
    JET_LIKELY,      /* worth testing at run time */
    JET_LOW_BITS,    /* true of the low 32 bits of a 64-bit value */
    JET_WHEN_ALL_ON, /* true if no lane is poison, as when all of them use it as an address */
    JET_EXACT,       /* true, with wrap-around */
};

struct jet_shape {
    enum jet_trust trust;
    int64_t stride;
    unsigned char trailing_zeros; /* of lane 0 in each part */
    /* Lanes that are not poison are evenly spaced as signed, or unsigned, numbers too. */
    bool no_signed_wrap;
    bool no_unsigned_wrap;
    bool never_wraps; /* not even in idle lanes */
    bool by_column;   /* each column has its own lane 0, rather than going on from the column before */
    bool by_row;
};

/* What a parameter of the function holds across the bundle, relative to the value passed for lane 0. */
struct jet_seed {
    bool varying; /* for analysis, or for a callee */
    bool by_column;
    bool may_wrap;
    unsigned char trailing_zeros;
    int64_t stride;
    int64_t column_step; /* if by_column */
    int64_t row_step;
    int64_t group_step; /* to the next group that the thread runs */
};

struct jet_bundle {
    unsigned lanes;
    unsigned columns;
    unsigned rows;
    bool avoids_gathers;           /* lanes that lie apart load one by one */
    bool prefetches;               /* for later groups and turns */
    bool is_spare;                 /* few work-items run this copy, so it should be short */
    bool partial;                  /* only the first few lanes may be on */
    bool is_callee;                /* it is partial, but any lanes may be on */
    struct jet_map *wide_versions; /* of kept functions; if NULL, they are called lane by lane */
    struct jet_seed *seeds;
    unsigned row_size;         /* of the tiles that it runs in; 0 if unknown */
    bool is_whole_group;       /* for analysis only: its lanes are many sub-groups */
    struct jet_values varying; /* for analysis only: instructions that vary whatever their operands do */
};

struct jet_shapes {
    struct jet_ir *ir;
    LLVMValueRef function;
    struct jet_bundle bundle;
    struct jet_flow flow;
    struct jet_map by_value;
};

/* On a load: the stride that the loaded values are likely to have. */
#define JET_NOTE_STRIDE "jet.stride"

/* normalize_addresses.c. The second also does jet_canonicalize_flow. */
void jet_normalize_addresses(struct jet_ir *ir, LLVMValueRef function);
void jet_prepare_for_analysis(struct jet_ir *ir, LLVMValueRef function);

/* Needs what jet_prepare_for_analysis leaves. */
void jet_analyze_shapes(struct jet_ir *ir, struct jet_shapes *shapes, LLVMValueRef function,
                        const struct jet_bundle *bundle);
struct jet_shape jet_shape_of(const struct jet_shapes *shapes, LLVMValueRef value);
/* Whether some lanes may be off at the instruction. */
bool jet_is_masked(const struct jet_shapes *shapes, LLVMValueRef instruction);

/* The same in all lanes of a part. */
static inline bool jet_is_lane_uniform(struct jet_shape shape)
{
    return shape.trust == JET_EXACT && shape.stride == 0;
}

/* The same in the whole bundle. */
static inline bool jet_is_uniform(struct jet_shape shape)
{
    return jet_is_lane_uniform(shape) && !shape.by_column && !shape.by_row;
}

/* For shapes.c: what an instruction other than a phi makes of its operands' shapes. */
struct jet_shape jet_derive_shape(const struct jet_shapes *shapes, LLVMValueRef instruction);
struct jet_shape jet_meet_shapes(struct jet_shape a, struct jet_shape b);
