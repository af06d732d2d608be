/* The extended bit operations. */
#include "template/types.h"

#define TEMPLATE "../bit_field.inc"
#include "template/each_integer_type.h"
