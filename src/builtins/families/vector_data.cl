/* vloadN and vstoreN. */
#define TEMPLATE "../vector_data.inc"
#include "template/each_type.h"
