/* The constructors of a program's objects, which are one kernel that the application does not see. */
#pragma once

#include "core/program.h"

/* Runs it for a build that has just been made, and waits. */
cl_int jet_run_constructor(cl_program program, cl_device_id device);
