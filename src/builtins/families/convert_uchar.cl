#define RESULT_ELEMENT uchar
#include "convert.h"
