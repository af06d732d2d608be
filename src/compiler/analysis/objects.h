/* Which buffer or variable a pointer points into. */
#pragma once

#include "compiler/ir/ir.h"

/* On a parameter: the memory behind it, or for an image its pixels too, spans less than JET_SMALL_LIMIT. */
#define JET_ATTRIBUTE_SMALL "jet-small"
#define JET_ATTRIBUTE_IMAGE "jet-image"
/* So does the memory behind each pointer that is loaded from it. */
#define JET_ATTRIBUTE_HOLDS_SMALL "jet-holds-small"
/* The memory behind it can always be read, and does not change while the function runs. */
#define JET_ATTRIBUTE_FIXED "jet-fixed"
/* Only this thread uses the memory, and JET_SCRATCH_PADDING unused bytes lie on each side of it. */
#define JET_ATTRIBUTE_PADDED "jet-padded"
/* Every work-item of a group stores the same there. */
#define JET_ATTRIBUTE_SHARED "jet-shared"

/* Of the metadata on a constant that is a struct of a margin, its contents and a margin. */
static inline unsigned jet_margins_kind(const struct jet_ir *ir)
{
    return LLVMGetMDKindIDInContext(ir->context, "jet.margins", sizeof "jet.margins" - 1);
}

/* The one value that the pointer is always derived from, or NULL. */
LLVMValueRef jet_find_object(LLVMValueRef pointer);

/*
 * The same, if the object is small. A valid access is then at the object plus a signed 32-bit offset, which
 * can be computed with wrap-around: it does not matter where an index overflowed or how it was extended.
 */
LLVMValueRef jet_find_small_object(const struct jet_ir *ir, LLVMValueRef pointer);

bool jet_parameter_has(LLVMValueRef value, const char *attribute);
/* 0 if it is not known. */
uint64_t jet_dereferenceable_size(LLVMValueRef parameter);

/* Whether a few operations lead from the integer to an address. */
bool jet_feeds_address(LLVMValueRef value);
