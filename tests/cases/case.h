/* Shared by the cases: each is one way in which a CPU runtime can fail the program that hosts it. */
#pragma once

#include "harness.h"
#include "support/arith.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Repeatable, well-spread input. */
cl_uint scramble(cl_uint x);

/* Builds, runs, checks and releases a small program whose source depends on `salt`. */
void run_small_job(cl_uint salt);

/* Enqueues a single work-item on its own, and does not wait for it. */
cl_event enqueue_one(cl_command_queue queue, cl_kernel kernel, cl_event after);

long address_space_kib(void);
long resident_kib(void);

/* Forks a child that calls exit(body(argument)). */
pid_t start_child(int (*body)(int), int argument);
void expect_exit(pid_t child, int expected_status);
/* A body for start_child: opens a fixture of its own and runs a small job. */
int use_opencl(int salt);
