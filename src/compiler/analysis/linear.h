/* An address as a sum of terms and a constant. */
#pragma once

#include "compiler/ir/ir.h"

enum {
    JET_MAX_TERMS = 8,
};

/* How a narrow value is made 64 bits wide. */
enum jet_extension {
    JET_ANY_EXTENSION,
    JET_SIGN_EXTENSION,
    JET_ZERO_EXTENSION,
};

struct jet_term {
    LLVMValueRef value; /* a pointer or an integer */
    uint64_t factor;
    enum jet_extension extension;
};

struct jet_linear {
    struct jet_term terms[JET_MAX_TERMS];
    unsigned term_count;
    int64_t constant;
};

/* Into a small object, the sum is right in its low 32 bits only, which is enough: see objects.h. */
struct jet_linear jet_linear_address(const struct jet_ir *ir, LLVMValueRef pointer);
/* Whether two addresses differ by their constants only. */
bool jet_same_terms(const struct jet_linear *a, const struct jet_linear *b);
