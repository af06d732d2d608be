/* shuffle and shuffle2. A constant mask folds them into one vector shuffle. */
#define TEMPLATE "../shuffle.inc"
#include "template/each_type.h"
