#define RESULT_ELEMENT int
#include "convert.h"
