/* A case compiled as C for the host: the oracle. Nothing here or in prelude.h comes from JetCL. */
#pragma once

#include "../buffers.h"

struct host_program;

/* NULL if the source does not compile, and then `log` is what the compiler said. */
struct host_program *build_on_host(const struct test_case *test, const char *source, const char **log);
void run_on_host(struct host_program *program, const struct test_case *test, unsigned launch,
                 const struct buffers *buffers);
void release_host_program(struct host_program *program);
