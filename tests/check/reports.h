/* What the tests of checked mode share. */
#pragma once

#include "harness.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define STDERR_FILE "stderr.txt"

/* For the programs that are built from here on, and for the host if the fixture is opened later. The standard
 * error stream goes to STDERR_FILE. */
static inline void start_checking(void)
{
    setenv("JETCL_CHECK", "1", 1);
    ck_assert_ptr_nonnull(freopen(STDERR_FILE, "w", stderr));
}

static inline cl_int status_of_launch(cl_kernel kernel, cl_uint dimensions, const size_t *offset,
                                      const size_t *global_size, const size_t *local_size)
{
    cl_event event;
    EXPECT_OK(clEnqueueNDRangeKernel(fixture.queue, kernel, dimensions, offset, global_size, local_size, 0,
                                     NULL, &event));
    clWaitForEvents(1, &event);
    return QUERY(cl_int, clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
}

static inline char *read_text(const char *path)
{
    FILE *file = fopen(path, "re");
    char *text = NULL;
    ck_assert_msg(file && getdelim(&text, &(size_t){0}, '\0', file) > 0, "cannot read %s", path);
    (void)fclose(file);
    return text;
}

static inline int count_reports(const char *messages)
{
    int count = 0;
    for (const char *at = messages; (at = strstr(at, ": error: ")); at++)
        count++;
    return count;
}
