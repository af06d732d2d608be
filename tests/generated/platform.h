/* Builds and runs a case on an OpenCL platform. */
#pragma once

#include "buffers.h"
#include "compare.h"

#include <CL/cl.h>

/* On JetCL if `peer_name` is NULL. Returns NULL after a failure. Failures go to `verdict`, later ones too. */
cl_program build_on_platform(const char *peer_name, const char *source, const char *options,
                             struct verdict *verdict);
/* The program is the one that was built last. */
void run_on_platform(cl_program program, const struct test_case *test, unsigned index,
                     const struct buffers *buffers);
