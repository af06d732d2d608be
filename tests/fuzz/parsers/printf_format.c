/* printf formats. The first bytes choose well-formed arguments, as the compiler would pass them. */
#include "abi/printf_arguments.h"
#include "devices/cpu/printf.h"
#include "support/arith.h"
#include "support/bytes.h"
#include "target.h"

#include <string.h>

enum {
    ARGUMENT_COUNT = 4,
    CHOICE_SIZE = 2,
};

static void append_argument(struct jet_bytes *arguments, uint8_t type, uint8_t filling)
{
    static const uint32_t counts[] = {1, 2, 3, 4, 8, 16};
    static const char *const strings[] = {"", "text %n", NULL};
    struct jet_printf_header header = {type % 4, 1 << (type / 4 % 4), counts[type / 16 % JET_COUNT(counts)]};
    if (header.kind == JET_PRINTF_POINTER)
        header = (struct jet_printf_header){JET_PRINTF_POINTER, sizeof(char *), 1};
    jet_bytes_append(arguments, &header, sizeof header);

    size_t size = jet_round_up((size_t)header.element_size * header.element_count, sizeof header);
    if (header.kind == JET_PRINTF_POINTER)
        jet_bytes_append(arguments, &strings[filling % JET_COUNT(strings)], size);
    else
        memset(jet_bytes_extend(arguments, size), filling, size);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct jet_bytes arguments = {0};
    for (int i = 0; i < ARGUMENT_COUNT && size >= CHOICE_SIZE; i++, data += CHOICE_SIZE, size -= CHOICE_SIZE)
        append_argument(&arguments, data[0], data[1]);
    jet_bytes_append(&arguments, &(struct jet_printf_header){0}, sizeof(struct jet_printf_header));

    char *format = strndup((const char *)data, size);
    int result = jet_cpu_printf(format, arguments.data);
    require(result == 0 || (result == -1 && strchr(format, '%')));
    free(format);
    jet_bytes_free(&arguments);
    return 0;
}
