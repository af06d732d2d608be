/* The ways in which the lanes of a part can reach memory, from cheapest to dearest. */
#pragma once

#include "compiler/analysis/shapes.h"

enum jet_access_kind {
    JET_ACCESS_UNIFORM,   /* one address */
    JET_ACCESS_LAST,      /* a store of different values to one address, where the last lane's stays */
    JET_ACCESS_COMBINED,  /* atomic updates of one address, made as one */
    JET_ACCESS_DENSE,     /* whole vectors, shuffled if need be */
    JET_ACCESS_TABLE,     /* a load from so little memory that it is permuted in registers */
    JET_ACCESS_STRIDED,   /* lane by lane, at known distances */
    JET_ACCESS_SCATTERED, /* lane by lane, or by gather and scatter */
    JET_ACCESS_MERGED,    /* atomic additions, made as one for the lanes that have the same address */
    JET_ACCESS_SERIAL,    /* a loop over the lanes that are on */
};

struct jet_access_plan {
    enum jet_access_kind kind;
    /* The stride is only likely: it is tested, and the access is scattered if the test fails. */
    bool tested;
    /* Lane 0's address is right as a 32-bit offset from the object only. */
    bool wraps;
    int64_t stride;
    LLVMValueRef small_object; /* may be NULL */
    /* Of a table: where it starts in the object, and the whole registers that it takes. */
    unsigned table_start;
    unsigned table_registers;
};

/* For a load, a store or an atomic update. */
struct jet_access_plan jet_plan_access(const struct jet_shapes *shapes, LLVMValueRef instruction);
/* The type that each lane moves: the accessed one, with narrow components packed into words. */
LLVMTypeRef jet_moved_type(const struct jet_ir *ir, LLVMValueRef access);
/* Whether an access that moves this type goes through 4 x 4 transposition, a vector per lane. */
bool jet_is_transposed(const struct jet_shapes *shapes, LLVMTypeRef type);
/* The intrinsic that combines the operands of an atomic min, max, and, or; otherwise NULL. */
const char *jet_reduction_for(LLVMValueRef update);
/* Whether it is an atomic add, sub, min or max of floating-point numbers. */
bool jet_is_floating_update(LLVMValueRef update);
/* Whether it is an atomic subtraction that happens only if enough is there, as for the places of a pipe. */
bool jet_is_claim(LLVMValueRef instruction);
/* Whether a load or store is a separate one for each lane. */
bool jet_is_lane_by_lane(const struct jet_shapes *shapes, LLVMValueRef access);

/*
 * For an access to a private variable that has no place yet: 0 if all lanes take the same element. Otherwise
 * its elements, if they are so few that each lane had better choose among all of them, and UINT_MAX if not.
 */
unsigned jet_count_private_choices(const struct jet_shapes *shapes, LLVMValueRef access);
