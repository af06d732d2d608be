/* Integer functions. */
#include "template/types.h"

typedef _BitInt(128) longer;
typedef unsigned _BitInt(128) ulonger;
DECLARE_VECTORS(longer);
DECLARE_VECTORS(ulonger);

#define WIDE VECTOR(WIDE_OF(ELEMENT))
#define TEMPLATE "../integer.inc"
#include "template/each_integer_type.h"
