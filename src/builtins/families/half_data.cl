/* vload_half, vstore_half and their aligned forms. */
#include "rounding.h"

#define TEMPLATE "../half_data.inc"
#define ELEMENT half
#include "template/each_length.h"
