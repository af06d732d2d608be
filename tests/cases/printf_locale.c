/*
 * Each printf call that is reached prints once, as a whole line, by the time its kernel is complete.
 * A host locale with a decimal comma changes neither literals nor output.
 */
#include "case.h"

#include <locale.h>

static const char source[] = SOURCE(kernel void k(void) {
    int g = get_global_id(0);
    if (g % 3 == 1)
        return;
    printf("[%02d] %.2f %.1v2hlf %v3hhd %#lx %-4s| %e\n", g, g * SCALE, (float2)(g + 0.5f, -1.5f),
           (char3)(g, -2, 3), (ulong)(g + 1) << 36, "ab", 1250.0f);
});

enum {
    ITEMS = 64
};

static int compile_locale(int unused)
{
    (void)unused;
    return execlp("localedef", "localedef", "-i", "de_DE", "-f", "ISO-8859-1", "./de_DE", (char *)NULL);
}

static const char *output_of(cl_kernel kernel)
{
    FILE *capture = fopen("output", "w+");
    ck_assert_ptr_nonnull(capture);
    ck_assert_int_eq(dup2(fileno(capture), STDOUT_FILENO), STDOUT_FILENO);
    launch(kernel, ITEMS, 16);
    fflush(stdout);

    static char output[1 << 14];
    ck_assert_int_gt(pread(STDOUT_FILENO, output, sizeof output - 1, 0), 0);
    return output;
}

TEST_BARE(prints_alike_in_any_locale)
{
    char lines[ITEMS][96] = {0};
    size_t length = 0;
    for (int g = 0; g < ITEMS; g++)
        if (g % 3 != 1)
            length += snprintf(lines[g], sizeof lines[g],
                               "[%02d] %.2f %.1f,-1.5 %d,-2,3 %#llx ab  | 1.250000e+03\n", g, g * 0.25,
                               g + 0.5, g, (g + 1ull) << 36);

    expect_exit(start_child(compile_locale, 0), 0);
    ck_assert_int_eq(setenv("LOCPATH", get_current_dir_name(), true), 0);
    ck_assert_ptr_nonnull(setlocale(LC_ALL, "de_DE"));
    open_fixture();
    const char *output = output_of(build_kernel(source, "-DSCALE=0.25f"));

    for (int g = 0; g < ITEMS; g++)
        EXPECT_CONTAINS(output, lines[g]);
    ck_assert_uint_eq(strlen(output), length);
    ck_assert_str_eq(localeconv()->decimal_point, ",");
}
