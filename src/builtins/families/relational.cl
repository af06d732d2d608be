/* Relational functions. */
#define TEMPLATE "../relational.inc"
#include "template/each_type.h"
