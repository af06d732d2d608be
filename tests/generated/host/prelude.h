/* OpenCL C's types and keywords, and the builtins that the generator uses, for Clang's C on the host. */
#include "atomics.h"
#include "conversions.h"
#include "groups.h"
#include "images.h"
#include "numbers.h"
#include "vectors.h"

#define kernel
#define global
#define local
#define private
#define constant const
#define intel_reqd_sub_group_size(size)
