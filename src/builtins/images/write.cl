/* write_imagef and its like for other types. A write outside the image does nothing. */
#include "builtins/images/image.h"

static inline uint4 to_memory_order(uint format, uint4 color)
{
    switch (JET_IMAGE_ORDER(format)) {
    case CLK_A:
    case CLK_ARGB:
        return color.wxyz;
    case CLK_BGRA:
    case CLK_sBGRA:
        return color.zyxw;
    case CLK_ABGR:
        return color.wzyx;
    default:
        return color;
    }
}

static JET_STAGED float3 linear_to_srgb(float3 linear)
{
    return linear >= 0.0031308f ? mad(powr(linear, 1 / 2.4f), 1.055f, -0.055f) : linear * 12.92f;
}

/* Rounds to the nearest value in a range. A NaN gives the least. */
static inline uint4 quantize(float4 value, float least, float greatest)
{
    value = value > least ? value : least;
    return as_uint4(convert_int4(rint(value < greatest ? value : greatest)));
}

static JET_STAGED uint4 encode_channels(uint format, uint4 color)
{
    uint4 channels = to_memory_order(format, color);
    float4 value = as_float4(channels);
    uint mask = channel_mask(format);
    int greatest_signed = mask / 2;
    switch (JET_IMAGE_TYPE(format)) {
    case CLK_UNORM_INT8:
    case CLK_UNORM_INT16:
        if (is_srgb(format))
            value.xyz = linear_to_srgb(value.xyz);
        return quantize(value * mask, 0, mask);
    case CLK_SNORM_INT8:
    case CLK_SNORM_INT16:
        value = isnan(value) ? 0 : value;
        return quantize(value * greatest_signed, -greatest_signed - 1, greatest_signed) & mask;
    case CLK_SIGNED_INT8:
    case CLK_SIGNED_INT16:
        return as_uint4(clamp(as_int4(channels), -greatest_signed - 1, greatest_signed)) & mask;
    case CLK_UNSIGNED_INT8:
    case CLK_UNSIGNED_INT16:
        return min(channels, mask);
    case CLK_HALF_FLOAT: {
        ushort4 halves;
        vstore_half4_rte(value, 0, (half *)&halves);
        return convert_uint4(halves);
    }
    default:
        return channels;
    }
}

static inline uint4 join_channels(uint format, uint4 channels)
{
    switch (JET_CHANNEL_SIZE(format)) {
    case 1:
        return (uint4)(channels.x | channels.y << 8 | channels.z << 16 | channels.w << 24, 0, 0, 0);
    case 2:
        return (uint4)(channels.even | channels.odd << 16, 0, 0);
    default:
        return channels;
    }
}

static inline void store_words(uint format, __global char *slice, int index, uint4 words)
{
    switch (JET_TEXEL_SIZE(format)) {
    case 1:
        ((__global uchar *)slice)[index] = words.x;
        break;
    case 2:
        ((__global texel16 *)slice)[index] = words.x;
        break;
    case 4:
        ((__global texel32 *)slice)[index] = words.x;
        break;
    case 8:
        ((__global texel64 *)slice)[index] = words.xy;
        break;
    default:
        ((__global texel128 *)slice)[index] = words;
    }
}

static JET_STAGED void write_texel(image_view view, uint format, uint shape, int x, int y, int z, uint4 color)
{
    __global char *slice = view->data;
    int index = x;
    bool inside = is_below(x, view->width);
    if (shape & HAS_ROWS) {
        index += y * view->row_stride;
        inside &= is_below(y, view->height);
    }
    if (shape & (HAS_DEPTH | HAS_LAYERS)) {
        slice += z * view->slice_pitch;
        inside &= is_below(z, view->slices);
    }
    uint4 words = join_channels(format, encode_channels(format, color));
    if (inside)
        store_words(format, slice, index, words);
}

#define WRITE(name, VALUE, bits, IMAGE, SHAPE)                                                               \
    JET_OVERLOAD void name(IMAGE image, COORDINATE_##SHAPE(int) at, VALUE value)                             \
    {                                                                                                        \
        write_texel(FACTS(image, SHAPE), AXES_##SHAPE(at), bits(value));                                     \
    }

#define FROM_HALVES(color) as_uint4(convert_float4(color))

#define WRITE_COLOR(IMAGE, SHAPE)                                                                            \
    WRITE(write_imagef, float4, as_uint4, IMAGE, SHAPE)                                                      \
    WRITE(write_imageh, half4, FROM_HALVES, IMAGE, SHAPE)                                                    \
    WRITE(write_imagei, int4, as_uint4, IMAGE, SHAPE)                                                        \
    WRITE(write_imageui, uint4, as_uint4, IMAGE, SHAPE)
#define WRITE_DEPTH(IMAGE, SHAPE) WRITE(write_imagef, float, as_uint, IMAGE, SHAPE)

COLOR_IMAGES(WRITE_COLOR, __write_only)
COLOR_IMAGES(WRITE_COLOR, __read_write)
DEPTH_IMAGES(WRITE_DEPTH, __write_only)
DEPTH_IMAGES(WRITE_DEPTH, __read_write)
