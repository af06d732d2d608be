#include "core/image_format.h"

#include "support/arith.h"

#include <CL/cl_half.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

/* Sets of channel types. */
#define TYPE(name) (1u << (CL_##name - CL_SNORM_INT8))
enum {
    BYTE_TYPES = TYPE(UNORM_INT8) | TYPE(SNORM_INT8) | TYPE(SIGNED_INT8) | TYPE(UNSIGNED_INT8),
    WORD_TYPES = TYPE(SIGNED_INT32) | TYPE(UNSIGNED_INT32) | TYPE(FLOAT),
    SHORT_TYPES =
        TYPE(UNORM_INT16) | TYPE(SNORM_INT16) | TYPE(SIGNED_INT16) | TYPE(UNSIGNED_INT16) | TYPE(HALF_FLOAT),
    PLAIN_TYPES = BYTE_TYPES | SHORT_TYPES | WORD_TYPES,
    GREY_TYPES = TYPE(UNORM_INT8) | TYPE(UNORM_INT16) | TYPE(HALF_FLOAT) | TYPE(FLOAT),
    PACKED_RGB_TYPES = TYPE(UNORM_SHORT_565) | TYPE(UNORM_SHORT_555) | TYPE(UNORM_INT_101010),
};

enum component {
    RED,
    GREEN,
    BLUE,
    ALPHA
};

static const struct order {
    cl_channel_order name;
    unsigned types;
    unsigned channel_count;
    enum component channels[4];
} orders[] = {
    {CL_RGBA, PLAIN_TYPES, 4, {RED, GREEN, BLUE, ALPHA}},
    {CL_BGRA, BYTE_TYPES, 4, {BLUE, GREEN, RED, ALPHA}},
    {CL_ARGB, TYPE(UNORM_INT8), 4, {ALPHA, RED, GREEN, BLUE}},
    {CL_ABGR, TYPE(UNORM_INT8), 4, {ALPHA, BLUE, GREEN, RED}},
    {CL_sRGBA, TYPE(UNORM_INT8), 4, {RED, GREEN, BLUE, ALPHA}},
    {CL_sBGRA, TYPE(UNORM_INT8), 4, {BLUE, GREEN, RED, ALPHA}},
    {CL_RG, PLAIN_TYPES, 2, {RED, GREEN}},
    {CL_R, PLAIN_TYPES, 1, {RED}},
    {CL_A, GREY_TYPES, 1, {ALPHA}},
    {CL_INTENSITY, GREY_TYPES, 1, {RED}},
    {CL_LUMINANCE, GREY_TYPES, 1, {RED}},
    {CL_DEPTH, TYPE(UNORM_INT16) | TYPE(FLOAT), 1, {RED}},
};

static const struct order *find_order(cl_image_format format)
{
    for (size_t i = 0; i < JET_COUNT(orders); i++)
        if (orders[i].name == format.image_channel_order)
            return &orders[i];
    return NULL;
}

static bool has_type(cl_image_format format, unsigned types)
{
    cl_uint bit = format.image_channel_data_type - CL_SNORM_INT8;
    return bit < 32 && (types >> bit & 1);
}

bool jet_format_is_valid(cl_image_format format)
{
    cl_channel_order order = format.image_channel_order;
    if (has_type(format, PACKED_RGB_TYPES))
        return order == CL_RGB || order == CL_RGBx;
    if (has_type(format, TYPE(UNORM_INT_101010_2)))
        return order == CL_RGBA;
    return has_type(format, PLAIN_TYPES) && order >= CL_R && order <= CL_ABGR;
}

bool jet_format_is_supported(cl_image_format format, cl_mem_object_type type)
{
    /* OpenCL C has no other kinds of depth image. */
    if (format.image_channel_order == CL_DEPTH && type != CL_MEM_OBJECT_IMAGE2D &&
        type != CL_MEM_OBJECT_IMAGE2D_ARRAY)
        return false;
    const struct order *order = find_order(format);
    return order && has_type(format, order->types);
}

cl_uint jet_list_formats(cl_mem_object_type type, cl_image_format *formats, cl_uint capacity)
{
    cl_uint count = 0;
    for (size_t i = 0; i < JET_COUNT(orders); i++) {
        for (cl_channel_type channel_type = CL_SNORM_INT8; channel_type <= CL_FLOAT; channel_type++) {
            cl_image_format format = {orders[i].name, channel_type};
            if (!jet_format_is_supported(format, type))
                continue;
            if (count < capacity)
                formats[count] = format;
            count++;
        }
    }
    return count;
}

static cl_channel_order without_srgb(cl_channel_order order)
{
    return order == CL_sRGBA ? CL_RGBA : order == CL_sBGRA ? CL_BGRA : order;
}

bool jet_format_can_view(cl_image_format format, cl_image_format original)
{
    if (format.image_channel_data_type != original.image_channel_data_type)
        return false;
    return without_srgb(format.image_channel_order) == without_srgb(original.image_channel_order) ||
           (format.image_channel_order == CL_DEPTH && original.image_channel_order == CL_R);
}

size_t jet_channel_size(cl_image_format format)
{
    return has_type(format, BYTE_TYPES) ? 1 : has_type(format, SHORT_TYPES) ? 2 : 4;
}

size_t jet_texel_size(cl_image_format format)
{
    return find_order(format)->channel_count * jet_channel_size(format);
}

static int64_t saturate(int64_t value, int64_t least, int64_t greatest)
{
    return value < least ? least : value > greatest ? greatest : value;
}

static int64_t quantize(float value, int64_t least, int64_t greatest)
{
    return isnan(value) ? 0 : (int64_t)roundevenf(fminf(fmaxf(value * greatest, least), greatest));
}

static double linear_to_srgb(double linear)
{
    return linear >= 0.0031308 ? 1.055 * pow(linear, 1 / 2.4) - 0.055 : 12.92 * linear;
}

static uint32_t encode_channel(cl_image_format format, enum component component, const char *color)
{
    union {
        float real;
        int32_t integer;
        uint32_t bits;
    } value;
    memcpy(&value, color + component * sizeof value, sizeof value);

    int64_t greatest = UINT32_MAX >> (32 - 8 * jet_channel_size(format));
    bool is_srgb = without_srgb(format.image_channel_order) != format.image_channel_order;
    switch (format.image_channel_data_type) {
    case CL_UNORM_INT8:
    case CL_UNORM_INT16:
        return quantize(is_srgb && component != ALPHA ? linear_to_srgb(value.real) : value.real, 0, greatest);
    case CL_SNORM_INT8:
    case CL_SNORM_INT16:
        return quantize(value.real, ~(greatest / 2), greatest / 2);
    case CL_SIGNED_INT8:
    case CL_SIGNED_INT16:
        return saturate(value.integer, ~(greatest / 2), greatest / 2);
    case CL_UNSIGNED_INT8:
    case CL_UNSIGNED_INT16:
        return saturate(value.bits, 0, greatest);
    case CL_HALF_FLOAT:
        return cl_half_from_float(value.real, CL_HALF_RTE);
    default:
        return value.bits;
    }
}

void jet_encode_texel(cl_image_format format, const void *color, char texel[JET_MAX_TEXEL_SIZE])
{
    const struct order *order = find_order(format);
    size_t size = jet_channel_size(format);
    for (unsigned i = 0; i < order->channel_count; i++) {
        uint32_t channel = encode_channel(format, order->channels[i], color);
        memcpy(texel + i * size, &channel, size); /* the low bytes come first */
    }
}
