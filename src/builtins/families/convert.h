/* The conversions from every type to RESULT_ELEMENT. */
#include "rounding.h"

#define RESULT VECTOR(RESULT_ELEMENT)
#define RESULT_MASK VECTOR(SIGNED_OF(RESULT_ELEMENT))

/* The first value beyond an integer type. Unlike the last one within it, it is exact in floating point. */
#define LIMIT_OF(integer, floating) SPLAT(floating, 2 * (floating)(MOST_OF(integer) / 2 + 1))

/* LLVM's name for the conversion from the current type, which Clang has no builtin for. */
#define SATURATING_CAST(operation, integer)                                                                  \
    "llvm." operation ".sat." LLVM_TYPE("i", integer) "." LLVM_TYPE("f", ELEMENT)
#define LLVM_TYPE(kind, element) PASTE(LLVM_LENGTH_, LENGTH) kind AS_TEXT(BITS_OF(element))
#define LLVM_LENGTH_1 ""
#define LLVM_LENGTH_2 "v2"
#define LLVM_LENGTH_3 "v3"
#define LLVM_LENGTH_4 "v4"
#define LLVM_LENGTH_8 "v8"
#define LLVM_LENGTH_16 "v16"
#define AS_TEXT(number) TOKEN_AS_TEXT(number)
#define TOKEN_AS_TEXT(token) #token

#define CONVERSION(suffix, rounding, saturation, implementation)                                             \
    JET_OVERLOAD RESULT PASTE3(PASTE(convert_, RESULT), saturation, suffix)(TYPE x)                          \
    {                                                                                                        \
        return implementation(x, rounding);                                                                  \
    }

#define TEMPLATE "../frozen.inc"
#include "template/each_integer_type.h"
#undef TEMPLATE

#if IS_HALF(RESULT_ELEMENT)
#define TEMPLATE "../half_rounding.inc"
#define ELEMENT half
#include "template/each_length.h"
#undef TEMPLATE
#endif

#if IS_FLOATING(RESULT_ELEMENT)
#define TEMPLATE "../convert_to_floating.inc"
#else
#define TEMPLATE "../convert_to_integer.inc"
#endif
#include "template/each_type.h"
