/* What the widening of loads, stores and atomic updates shares. */
#pragma once

#include "compiler/analysis/access.h"
#include "compiler/widen/widener.h"

struct jet_access {
    struct jet_widener *w;
    LLVMValueRef instruction;
    LLVMValueRef pointer;
    LLVMValueRef stored; /* NULL for a load */
    LLVMTypeRef moved;   /* from jet_moved_type; the element and components are its own */
    struct jet_access_plan plan;
    struct jet_shape shape;
    LLVMTypeRef element;
    unsigned element_size;
    unsigned components;
    bool uses_gathers;
    const LLVMValueRef *mask;
    LLVMValueRef *first_addresses; /* per part; not for a scattered access */
};

/* Emits one part. A load fills in a vector for each component. */
typedef void (*jet_part_emitter)(const struct jet_access *a, unsigned part, LLVMValueRef *results);
typedef void (*jet_access_emitter)(struct jet_access a, LLVMValueRef *results);

/* memory.c */
bool jet_is_part_emitted(const struct jet_access *a, unsigned part);
void jet_emit_each_part(const struct jet_access *a, jet_part_emitter emit, LLVMValueRef *results);
LLVMValueRef jet_stored_vector(const struct jet_access *a, unsigned part, unsigned component);
void jet_fork_access(const struct jet_access *a, LLVMValueRef condition, jet_access_emitter likely,
                     jet_access_emitter otherwise, LLVMValueRef *results);

/* lane_addresses.c */
/* Sends what must not happen to memory of our own, which needs no branch. */
LLVMValueRef jet_divert_unless(const struct jet_access *a, LLVMValueRef condition, LLVMValueRef pointer);
/* Each lane's offset from the small object, computed in 32 bits wherever the address is a sum. */
LLVMValueRef jet_narrow_offsets(const struct jet_access *a, LLVMValueRef pointer, unsigned part);
/* The small object plus one offset, or a vector of them. */
LLVMValueRef jet_address_at(const struct jet_access *a, unsigned part, LLVMValueRef offset, bool is_signed);
void jet_find_first_addresses(struct jet_access *a);
/* Whether the lanes that are on have the likely stride. Sets the first addresses for when they do. */
LLVMValueRef jet_test_stride(struct jet_access *a);
/* Whether lanes that are off may read the start of the object, which takes one instruction for all. */
bool jet_reads_start_when_idle(const struct jet_access *a);
void jet_find_lane_addresses(const struct jet_access *a, unsigned part, LLVMValueRef *addresses);

/* apart.c */
void jet_emit_apart(struct jet_access a, LLVMValueRef *results);
/* Likewise, with a path of its own for all lanes on where that is much quicker. */
void jet_emit_mostly_unmasked_apart(struct jet_access a, LLVMValueRef *results);

/* dense.c */
void jet_emit_dense(struct jet_access a, LLVMValueRef *results);

/* prefetch.c; the first needs the first addresses. */
void jet_prefetch_dense(const struct jet_access *a);
void jet_prefetch_lanes(const struct jet_access *a, const LLVMValueRef *addresses);

/* tables.c */
void jet_emit_table_part(const struct jet_access *a, unsigned part, LLVMValueRef *results);

/* merged_updates.c */
void jet_emit_merged_updates(const struct jet_access *a);
