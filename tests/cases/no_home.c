/* The runtime works with nowhere to write and no tools on PATH, as in a read-only container. */
#include "case.h"

TEST_BARE(works_with_nowhere_to_write)
{
    /* Nothing can be made below a device file, not even by root. */
    const char *names[] = {"HOME", "XDG_CACHE_HOME", "TMPDIR", "PATH"};
    for (size_t i = 0; i < JET_COUNT(names); i++)
        ck_assert_int_eq(setenv(names[i], "/dev/null/none", true), 0);
    use_opencl(1);
}
