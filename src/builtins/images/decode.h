/*
 * From a texel's bytes to a colour, in two steps with the filter between them. The second step is linear, so
 * it is done once, not for each of the texels that the filter blends.
 */
#pragma once

#include "builtins/images/image.h"

static inline uint4 split_channels(uint format, uint4 words)
{
    switch (JET_CHANNEL_SIZE(format)) {
    case 1:
        return words.xxxx >> (uint4)(0, 8, 16, 24) & 0xff;
    case 2:
        return words.xxyy >> (uint4)(0, 16, 0, 16) & 0xffff;
    default:
        return words;
    }
}

static inline int4 extend_sign(uint format, uint4 channels)
{
    uint spare_bits = 32 - 8 * JET_CHANNEL_SIZE(format);
    return as_int4(channels << spare_bits) >> spare_bits;
}

/* From and to the range 0 to 255. */
static JET_STAGED float3 srgb_to_linear(float3 encoded)
{
    /* x^2.4 is x^2 * sqrt(x)^0.8, and this polynomial is 255 times the last factor, within 3e-5 of it. */
    float3 x = mad(encoded, 1 / (255 * 1.055f), 0.055f / 1.055f);
    float3 root = sqrt(x);
    float3 factor = mad(root, 22.0200735f, -93.5511387f);
    factor = mad(root, factor, 171.062086f);
    factor = mad(root, factor, -190.901499f);
    factor = mad(root, factor, 336.818946f);
    factor = mad(root, factor, 9.55248637f);
    float3 curve = encoded == 255 ? encoded : x * x * factor;
    return encoded <= 0.04045f * 255 ? encoded * (1 / 12.92f) : curve;
}

/* The channels in the order of memory. Those of a normalized type are floats that are not yet scaled. */
static JET_STAGED uint4 decode_texel(uint format, uint4 words)
{
    uint4 channels = split_channels(format, words);
    switch (JET_IMAGE_TYPE(format)) {
    case CLK_UNORM_INT8:
    case CLK_UNORM_INT16: {
        float4 value = convert_float4(as_int4(channels));
        if (is_srgb(format))
            value.xyz = srgb_to_linear(value.xyz);
        return as_uint4(value);
    }
    case CLK_SNORM_INT8:
    case CLK_SNORM_INT16:
        return as_uint4(convert_float4(max(extend_sign(format, channels), -(int)(channel_mask(format) / 2))));
    case CLK_SIGNED_INT8:
    case CLK_SIGNED_INT16:
        return as_uint4(extend_sign(format, channels));
    case CLK_HALF_FLOAT: {
        ushort4 halves = convert_ushort4(channels);
        return as_uint4(vload_half4(0, (const half *)&halves));
    }
    default:
        return channels;
    }
}

/* The rounded quotient by one less than a power of two: the first product is exact, and the second small. */
static inline uint4 divide_channels(uint4 channels, float greatest)
{
    float4 values = as_float4(channels);
    return as_uint4(mad(values, 1 / (greatest + 1), values * (1 / (greatest * (greatest + 1)))));
}

/* Programs multiply by the greatest value and expect their integer back. For bytes, a product does for that.
 */
static inline uint4 normalize_channels(uint format, uint4 channels)
{
    switch (JET_IMAGE_TYPE(format)) {
    case CLK_UNORM_INT8:
        return as_uint4(as_float4(channels) * (1.0f / UCHAR_MAX));
    case CLK_UNORM_INT16:
        return divide_channels(channels, USHRT_MAX);
    case CLK_SNORM_INT8:
        return divide_channels(channels, SCHAR_MAX);
    case CLK_SNORM_INT16:
        return divide_channels(channels, SHRT_MAX);
    default:
        return channels;
    }
}

static JET_STAGED uint4 to_color(uint format, uint4 decoded)
{
    uint4 channels = normalize_channels(format, decoded);
    bool is_integer =
        JET_IMAGE_TYPE(format) >= CLK_SIGNED_INT8 && JET_IMAGE_TYPE(format) <= CLK_UNSIGNED_INT32;
    uint one = is_integer ? 1 : as_uint(1.0f);
    switch (JET_IMAGE_ORDER(format)) {
    case CLK_R:
    case CLK_DEPTH:
        return (uint4)(channels.x, 0, 0, one);
    case CLK_A:
        return (uint4)(0, 0, 0, channels.x);
    case CLK_INTENSITY:
        return channels.xxxx;
    case CLK_LUMINANCE:
        return (uint4)(channels.xxx, one);
    case CLK_RG:
        return (uint4)(channels.xy, 0, one);
    case CLK_BGRA:
    case CLK_sBGRA:
        return channels.zyxw;
    case CLK_ARGB:
        return channels.yzwx;
    case CLK_ABGR:
        return channels.wzyx;
    default:
        return channels;
    }
}
