/*
 * A quoted -I folder may hold spaces, and a build sees a header's present text. A byte order mark,
 * CRLF line ends and Latin-1 bytes in comments are accepted, as editors on other systems write them.
 */
#include "case.h"

#include <fcntl.h>
#include <sys/stat.h>

#define FOLDER "my kernels -g (v2)"

static const char source[] =
    "\xef\xbb\xbf// gr\xf6\xdf"
    "er \xb5m\r\n"
    "#include \"value.h\"\r\n"
    "#define BOTH_OF(a, b) \\\r\n  ((a) + (b))\r\n"
    "kernel void k(global uint *out) { *out = BOTH_OF(VALUE, EXTRA); } // no line end";

/* Size and time stamp never change, so only the text tells versions apart. */
static void write_header(cl_uint value)
{
    char text[64];
    snprintf(text, sizeof text, "\xef\xbb\xbf/* caf\xe9 */\r\n#define VALUE %u\r\n", value);
    write_file(FOLDER "/value.h", text);
    const struct timespec times[] = {{1000000000, 0}, {1000000000, 0}};
    ck_assert_int_eq(utimensat(AT_FDCWD, FOLDER "/value.h", times, 0), 0);
}

TEST(sees_the_present_header_and_options)
{
    const struct {
        cl_uint value, extra;
    } steps[] = {{100, 1}, {200, 1}, {200, 2}, {100, 1}};
    ck_assert_int_eq(mkdir(FOLDER, 0700), 0);
    const char *folder = realpath(FOLDER, NULL);
    ck_assert_ptr_nonnull(folder);

    for (size_t i = 0; i < JET_COUNT(steps); i++) {
        char options[4200];
        snprintf(options, sizeof options, "-I \"%s\" -D EXTRA=%u", folder, steps[i].extra);
        write_header(steps[i].value);
        cl_kernel kernel = build_kernel(source, options);
        cl_mem out = make_buffer(sizeof(cl_uint), NULL);
        SET_ARGS(kernel, ARG(out));
        launch(kernel, 1, 1);
        EXPECT_BUFFER(out, cl_uint, steps[i].value + steps[i].extra);
    }
}
