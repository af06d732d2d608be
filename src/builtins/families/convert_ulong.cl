#define RESULT_ELEMENT ulong
#include "convert.h"
