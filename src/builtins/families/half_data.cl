/* vload_half, vstore_half and their aligned forms. These need no half arithmetic. */
#include "rounding.h"

typedef _Float16 binary16_;
DECLARE_VECTORS(binary16_);

#define TEMPLATE "../half_data.inc"
#define ELEMENT short
#include "template/each_length.h"
