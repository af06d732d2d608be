#include "report.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static const char *subject = "yardstick";

void report_subject(const char *name)
{
    subject = name;
}

void report_value(const char *key, double value)
{
    printf("ok %s %s %.6g\n", subject, key, value);
    fflush(stdout);
}

void fail(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    printf("FAIL %s ", subject);
    vprintf(format, args);
    putchar('\n');
    va_end(args);
    fflush(stdout);
    // Commands may still be in flight, so exit handlers are not safe to run.
    _Exit(EXIT_FAILURE);
}

void require_cl(cl_int status, const char *call)
{
    if (status != CL_SUCCESS)
        fail("error %d from %s", status, call);
}

void *allocate(size_t bytes)
{
    void *memory = calloc(1, bytes);
    if (!memory)
        fail("cannot allocate %zu bytes", bytes);
    return memory;
}
