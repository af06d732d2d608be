/* OpenCL C's printf, which writes to the host's standard output. */
#pragma once

enum {
    JET_PRINTF_LIMIT = 1 << 20, /* bytes from one call */
};

/*
 * What kernels import as JET_PRINTF_IMPORT; abi/printf_arguments.h describes `arguments`. Each call's
 * output is written whole. Returns 0, or -1 if the output is cut, or the format is invalid or does not suit
 * the arguments.
 */
int jet_cpu_printf(const char *format, const void *arguments);

/* To be called when a kernel that prints has ended. */
void jet_cpu_printf_flush(void);
