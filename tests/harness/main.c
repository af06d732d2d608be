/* Runs the registered tests with Check and reports each as a line of TAP. */
#include "harness.h"

#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Only there to end a hang: a busy machine must never reach it. */
enum {
    TIMEOUT_SECONDS = 300
};

static Suite *suite;
static char scratch_root[] = "/tmp/jetcl-test.XXXXXX";

static void enter_empty_folder(void)
{
    char folder[sizeof scratch_root + 16];
    snprintf(folder, sizeof folder, "%s/XXXXXX", scratch_root);
    ck_assert_ptr_nonnull(mkdtemp(folder));
    ck_assert_int_eq(chdir(folder), 0);
    ck_assert_int_eq(setenv("XDG_CACHE_HOME", folder, true), 0);
}

/* scripts/emulate names them, with a space before and after each. */
static bool is_left_out(const char *name)
{
    const char *names = getenv("LEFT_OUT_TESTS");
    char word[256];
    snprintf(word, sizeof word, " %s ", name);
    return names && strstr(names, word);
}

void register_test(const TTest *test, int iterations, bool wants_fixture)
{
    if (is_left_out(test->name))
        return;
    if (!suite)
        suite = suite_create(program_invocation_short_name);

    TCase *test_case = tcase_create(test->name);
    tcase_set_timeout(test_case, TIMEOUT_SECONDS);
    tcase_add_checked_fixture(test_case, enter_empty_folder, expect_no_fallback);
    tcase_add_checked_fixture(test_case, watch_for_leaks, NULL);
    if (wants_fixture)
        tcase_add_checked_fixture(test_case, open_fixture, NULL);
    tcase_add_loop_test(test_case, test, 0, iterations);
    suite_add_tcase(suite, test_case);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *position)
{
    (void)status, (void)kind, (void)position;
    return remove(path);
}

int main(void)
{
    /* Most tests are small, and would never leave quick code. */
    if (setenv("JETCL_TIERS", "0", false) != 0 || setenv("OCL_ICD_VENDORS", VENDORS_FOLDER, false) != 0 ||
        !mkdtemp(scratch_root)) {
        perror("cannot prepare the tests");
        return EXIT_FAILURE;
    }
    check_set_max_msg_size(1 << 16);

    SRunner *runner = srunner_create(suite);
    srunner_set_tap(runner, "-");
    srunner_run_all(runner, CK_SILENT);
    bool passed = srunner_ntests_run(runner) > 0 && srunner_ntests_failed(runner) == 0;
    srunner_free(runner);

    nftw(scratch_root, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
