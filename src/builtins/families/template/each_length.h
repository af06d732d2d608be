/*
 * Includes TEMPLATE for each length of ELEMENT, then forgets ELEMENT.
 * CAST(type, value) converts each component as a C cast does. COMPONENT(value, i) is an lvalue.
 */
#include "types.h"

#define LENGTH 1
#define SUFFIX
#define CAST(type, value) ((type)(value))
#define COMPONENT(value, i) (value)
#include TEMPLATE
#undef COMPONENT
#undef CAST
#undef SUFFIX
#undef LENGTH

#ifndef SCALARS_ONLY
#define SUFFIX LENGTH
#define CAST(type, value) __builtin_convertvector(value, type)
#define COMPONENT(value, i) (value)[i]

#define LENGTH 2
#include TEMPLATE
#undef LENGTH

#define LENGTH 3
#include TEMPLATE
#undef LENGTH

#define LENGTH 4
#include TEMPLATE
#undef LENGTH

#define LENGTH 8
#include TEMPLATE
#undef LENGTH

#define LENGTH 16
#include TEMPLATE
#undef LENGTH

#undef COMPONENT
#undef CAST
#undef SUFFIX
#endif

#undef ELEMENT
