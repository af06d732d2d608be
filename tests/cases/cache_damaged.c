/* The kernel cache bears several processes filling it at once, and files left short by a full disk. */
#include "case.h"

#include <ftw.h>

static int files_cut;
static off_t halves_to_keep;

static int cut(const char *path, const struct stat *status, int kind, struct FTW *position)
{
    (void)position;
    if (kind != FTW_F)
        return 0;
    files_cut++;
    return truncate(path, status->st_size * halves_to_keep / 2);
}

static int run_jobs(int count)
{
    open_fixture();
    for (int salt = 0; salt < count; salt++)
        run_small_job(salt);
    return 0;
}

TEST_BARE(survives_concurrent_writers_and_short_files)
{
    enum {
        JOBS = 3
    };
    pid_t writers[16];
    for (size_t i = 0; i < JET_COUNT(writers); i++)
        writers[i] = start_child(run_jobs, JOBS);
    for (size_t i = 0; i < JET_COUNT(writers); i++)
        expect_exit(writers[i], 0);

    for (halves_to_keep = 1; halves_to_keep >= 0; halves_to_keep--) {
        files_cut = 0;
        ck_assert_int_eq(nftw(getenv("XDG_CACHE_HOME"), cut, 16, FTW_PHYS), 0);
        ck_assert_int_ge(files_cut, JOBS);
        expect_exit(start_child(run_jobs, JOBS), 0);
    }
}
