/*
 * Intel's block reads and writes. Neighbouring lanes take neighbouring elements. The components of a vector
 * lie a sub-group's width apart in a buffer, and a row apart in an image, whose x counts bytes.
 */
#include "builtins/images/image.h"
#include "lanes.h"

struct row {
    __global uchar *bytes;
    int size;
    int texel_size;
};

HELPER struct row nearest_row(image_view view, uint format, int y)
{
    int texel_size = JET_TEXEL_SIZE(format);
    y = __builtin_elementwise_min(__builtin_elementwise_max(y, 0), view->height - 1);
    return (struct row){(__global uchar *)view->data + (long)y * view->row_stride * texel_size,
                        view->width * texel_size, texel_size};
}

/* The first and the last texel repeat beyond the row's ends. */
JET_RARE static ulong read_at_edge(const __global uchar *row, int row_size, int texel_size, long x, int size)
{
    ulong value = 0;
    for (long at = x + size - 1; at >= x; at--) {
        long in_texel = at & (texel_size - 1);
        value = value << 8 | row[at < 0 ? in_texel : at < row_size ? at : row_size - texel_size + in_texel];
    }
    return value;
}

JET_RARE static void write_at_edge(__global uchar *row, int row_size, long x, int size, ulong value)
{
    for (long at = x; at < x + size; at++, value >>= 8) {
        if (at >= 0 && at < row_size)
            row[at] = value;
    }
}

/* The same for all lanes, so that the usual case is one access without a mask. */
HELPER bool block_fits(struct row row, int x, size_t element_size)
{
    return x >= 0 && x <= row.size - (int)(WIDTH * element_size);
}

#define IMAGE_ELEMENTS(type)                                                                                 \
    typedef type __attribute__((aligned(1))) unaligned_##type;                                               \
    JET_STAGED static type read_##type(image_view view, uint format, int x, int y)                           \
    {                                                                                                        \
        struct row row = nearest_row(view, format, y);                                                       \
        if (block_fits(row, x, sizeof(type)))                                                                \
            return ((const __global unaligned_##type *)(row.bytes + x))[LANE];                               \
        return read_at_edge(row.bytes, row.size, row.texel_size, x + LANE * sizeof(type), sizeof(type));     \
    }                                                                                                        \
    JET_STAGED static void write_##type(image_view view, uint format, int x, int y, type value)              \
    {                                                                                                        \
        struct row row = nearest_row(view, format, y);                                                       \
        if (!is_below(y, view->height))                                                                      \
            return;                                                                                          \
        if (block_fits(row, x, sizeof(type)))                                                                \
            ((__global unaligned_##type *)(row.bytes + x))[LANE] = value;                                    \
        else                                                                                                 \
            write_at_edge(row.bytes, row.size, x + LANE * sizeof(type), sizeof(type), value);                \
    }

IMAGE_ELEMENTS(uchar)
IMAGE_ELEMENTS(ushort)
IMAGE_ELEMENTS(uint)
IMAGE_ELEMENTS(ulong)

#define BLOCK_FUNCTION(verb) PASTE3(intel_sub_group_block_##verb, TYPE_SUFFIX, SUFFIX)
#define TEMPLATE "builtins/sub_groups/block_access.inc"

#define TYPE_SUFFIX
#define ELEMENT uint
#include "builtins/families/template/each_length.h"
#undef TYPE_SUFFIX

#define TYPE_SUFFIX _uc
#define ELEMENT uchar
#include "builtins/families/template/each_length.h"
#undef TYPE_SUFFIX

#define TYPE_SUFFIX _us
#define ELEMENT ushort
#include "builtins/families/template/each_length.h"
#undef TYPE_SUFFIX

#define TYPE_SUFFIX _ui
#define ELEMENT uint
#include "builtins/families/template/each_length.h"
#undef TYPE_SUFFIX

#define TYPE_SUFFIX _ul
#define ELEMENT ulong
#include "builtins/families/template/each_length.h"
