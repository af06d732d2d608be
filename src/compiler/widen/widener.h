/* What the parts of the widener share. Parts are numbered row by row. */
#pragma once

#include "compiler/ir/build.h"
#include "compiler/widen/widen.h"

/* A value for the whole bundle. Parts that must be equal hold the same IR. */
struct jet_wide {
    struct jet_shape shape;
    unsigned components;
    /* Per part, lane 0; there from JET_LOW_BITS up. */
    LLVMValueRef *scalars;
    /* Per part, one vector of lanes for each component of a short vector or struct; there below JET_EXACT. */
    LLVMValueRef *vectors;
};

struct jet_widener {
    struct jet_ir *ir;
    LLVMBuilderRef builder;
    const struct jet_shapes *shapes;
    unsigned lanes;
    unsigned columns;
    unsigned parts;
    LLVMTypeRef mask_type;
    struct jet_map values;
    /* Per part, the lanes that are on in the current block; NULL when all are. */
    const LLVMValueRef *mask;
    /* Values whose lane 0 may be poison while other lanes are needed. */
    struct jet_map exposed;
    /* From the first result of a transposition to its four operands and four results. */
    struct jet_map transposed;
    LLVMValueRef dummy;
};

/* values.c */
struct jet_wide *jet_wide_create(struct jet_widener *w, LLVMValueRef value);
/* The first part that holds the same as this one. */
unsigned jet_scalar_source(const struct jet_widener *w, struct jet_shape shape, unsigned part);
unsigned jet_vector_source(const struct jet_widener *w, struct jet_shape shape, unsigned part);
LLVMValueRef jet_scalar(struct jet_widener *w, LLVMValueRef value, unsigned part);
LLVMValueRef jet_vector(struct jet_widener *w, LLVMValueRef value, unsigned part, unsigned component);
/* One lane's value, in the original type. */
LLVMValueRef jet_lane(struct jet_widener *w, LLVMValueRef value, unsigned part, LLVMValueRef lane);
/* Puts a value of the original type into one lane of each component. */
void jet_set_lane(struct jet_widener *w, LLVMValueRef *components, LLVMValueRef lane, LLVMValueRef value);
unsigned jet_component_count(LLVMTypeRef type);
LLVMTypeRef jet_component_type(const struct jet_widener *w, LLVMTypeRef type, unsigned component);
/* <first, first + stride, ...> */
LLVMValueRef jet_lane_steps(const struct jet_widener *w, LLVMTypeRef integer, int64_t first, int64_t stride);
/* The mask as an i32, lane 0 lowest. */
LLVMValueRef jet_mask_bits(struct jet_widener *w, LLVMValueRef mask);
LLVMValueRef jet_any_lane(struct jet_widener *w, const LLVMValueRef *masks, unsigned count);
LLVMValueRef jet_all_lanes(struct jet_widener *w, const LLVMValueRef *masks, unsigned count);

/* operations.c: anything but a phi, a terminator, a load, a store or an atomic update. */
void jet_widen_operation(struct jet_widener *w, LLVMValueRef instruction);
/* Runs the instruction once for each lane that is on, in order. */
void jet_widen_by_lanes(struct jet_widener *w, LLVMValueRef instruction);

/* calls.c. A wide version takes a vector for each component of a varying parameter, and then the mask. It
 * returns a struct of the result's components. */
void jet_widen_kept_call(struct jet_widener *w, LLVMValueRef call);
LLVMValueRef jet_begin_wide_version(const struct jet_shapes *shapes);

/* division.c: a quotient or a remainder of integers. */
LLVMValueRef jet_widen_division(struct jet_widener *w, LLVMValueRef division, unsigned part,
                                unsigned component);

/* lane_calls.c */
void jet_widen_lane_call(struct jet_widener *w, LLVMValueRef call);

/* packing.c. A word holds one or more neighbouring components of a short vector, the first lowest. */
LLVMValueRef jet_pack_components(struct jet_widener *w, LLVMValueRef value, unsigned part, LLVMTypeRef word,
                                 unsigned index);
LLVMValueRef jet_unpack_component(struct jet_widener *w, LLVMValueRef words, LLVMTypeRef element,
                                  unsigned place);

/* memory.c */
void jet_widen_access(struct jet_widener *w, LLVMValueRef instruction);

/* atomics.c */
void jet_widen_combined_update(struct jet_widener *w, LLVMValueRef update);
