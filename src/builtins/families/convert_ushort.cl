#define RESULT_ELEMENT ushort
#include "convert.h"
