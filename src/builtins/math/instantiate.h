/*
 * Includes the file named by TEMPLATE once for each floating-point type and vector width.
 *
 * A family of builtins is a file that names itself as the template, and then finds these defined:
 *
 *   SCALAR, WIDTH   float or double; 1, 2, 3, 4, 8 or 16      SCALAR_BITS   32 or 64
 *   REAL            the type being instantiated                INT           int, of the same width
 *   BITS, UBITS     integers of the same shape as REAL         MASK          what comparing two REALs gives
 *
 * and the helpers of toolkit.h. The functions of half are made in the float instance: see half.h.
 */
#include "../primitives.h"
#include "coefficients.h"

#define PASTE_EXPANDED(a, b) a##b
#define PASTE(a, b) PASTE_EXPANDED(a, b)

#define WIDE(type) PASTE(type, WIDTH_SUFFIX)
#define REAL WIDE(SCALAR)
#define BITS WIDE(SCALAR_INTEGER)
#define UBITS WIDE(PASTE(u, SCALAR_INTEGER))
#define INT WIDE(int)
#define MASK __typeof__((REAL)0 < (REAL)0)

#define BY_TYPE(for_float, for_double) PASTE(ONLY_, SCALAR)(for_float, for_double)
#define ONLY_float(for_float, for_double) (for_float)
#define ONLY_double(for_float, for_double) (for_double)

#define SCALAR float
#define SCALAR_INTEGER int
#define SCALAR_BITS 32
#include "each_width.h"

#define SCALAR double
#define SCALAR_INTEGER long
#define SCALAR_BITS 64
#include "each_width.h"
