/* Includes TEMPLATE for each integer type. */
#define ELEMENT char
#include "each_length.h"
#define ELEMENT uchar
#include "each_length.h"
#define ELEMENT short
#include "each_length.h"
#define ELEMENT ushort
#include "each_length.h"
#define ELEMENT int
#include "each_length.h"
#define ELEMENT uint
#include "each_length.h"
#define ELEMENT long
#include "each_length.h"
#define ELEMENT ulong
#include "each_length.h"
