#if IS_FLOATING(ELEMENT)
#define ARITHMETIC(operation) f##operation
#define ORDERED(operation) f##operation
#elif IS_UNSIGNED(ELEMENT)
#define ARITHMETIC(operation) operation
#define ORDERED(operation) u##operation
#else
#define ARITHMETIC(operation) operation
#define ORDERED(operation) s##operation
#endif

#define UNIFORM(prefix)                                                                                      \
    REDUCE_AND_SCANS(TYPE, prefix, add, ARITHMETIC(add), AS_IT_IS)                                           \
    REDUCE_AND_SCANS(TYPE, prefix, min, ORDERED(min), AS_IT_IS)                                              \
    REDUCE_AND_SCANS(TYPE, prefix, max, ORDERED(max), AS_IT_IS)

OPERATION(add, ARITHMETIC(add))
OPERATION(mul, ARITHMETIC(mul))
OPERATION(min, ORDERED(min))
OPERATION(max, ORDERED(max))
UNIFORM(sub_group)

#if !IS_FLOATING(ELEMENT)
OPERATION(and, and)
OPERATION(or, or)
OPERATION(xor, xor)
#if BITS_OF(ELEMENT) <= 16
UNIFORM(intel_sub_group)
#endif
#endif

#undef ORDERED
#undef ARITHMETIC
