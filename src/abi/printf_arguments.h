/*
 * How a kernel hands printf's arguments to the device. Each is a header and then its value, padded to a
 * multiple of 8 bytes. A header of zeros ends the list.
 */
#pragma once

#include <stdint.h>

#define JET_PRINTF_IMPORT "__jet_printf"

enum jet_printf_kind {
    JET_PRINTF_END,
    JET_PRINTF_INTEGER,
    JET_PRINTF_FLOATING,
    JET_PRINTF_POINTER,
};

struct jet_printf_header {
    uint16_t kind;
    uint16_t element_size;
    uint32_t element_count;
};
