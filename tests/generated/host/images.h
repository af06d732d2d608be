/* 2D images of integers and floats, with nearest filtering. */
#pragma once

#include "numbers.h"

typedef const struct host_image *image2d_t;
typedef uint sampler_t;

#define read_only
#define write_only
#define get_image_width(image) ((image)->width)
#define get_image_height(image) ((image)->height)

enum {
    CLK_FILTER_NEAREST = 0,
    CLK_NORMALIZED_COORDS_FALSE = 0,
    CLK_NORMALIZED_COORDS_TRUE = 1,
    CLK_ADDRESS_NONE = 0,
    CLK_ADDRESS_CLAMP_TO_EDGE = 2,
    CLK_ADDRESS_CLAMP = 4,
    CLK_ADDRESS_REPEAT = 8,
    CLK_ADDRESS_MIRRORED_REPEAT = 16,
};

/* Outside the image only for the border colour. */
static inline int texel_index(sampler_t sampler, double coordinate, int size)
{
    if (sampler & CLK_ADDRESS_REPEAT)
        coordinate -= floor(coordinate);
    if (sampler & CLK_ADDRESS_MIRRORED_REPEAT)
        coordinate = fabs(coordinate - 2 * rint(coordinate / 2));
    int index = convert_int_sat(floor(sampler & CLK_NORMALIZED_COORDS_TRUE ? coordinate * size : coordinate));
    return sampler & CLK_ADDRESS_CLAMP ? index : clamp(index, 0, size - 1);
}

static inline void *channel_at(image2d_t image, int x, int y, uint channel)
{
    return image->texels + ((y * image->width + x) * image->channel_count + channel) * image->channel_size;
}

/* `Byte` and `Short` are the types of narrow channels. */
#define IMAGE_FUNCTIONS(suffix, T, Byte, Short)                                                              \
    static inline T##4 sample_##T(image2d_t image, sampler_t sampler, double2 at)                            \
    {                                                                                                        \
        int x = texel_index(sampler, at.x, image->width), y = texel_index(sampler, at.y, image->height);     \
        bool is_inside = x >= 0 && x < image->width && y >= 0 && y < image->height;                          \
        T##4 color = {0, 0, 0, image->channel_count < 4};                                                    \
        for (uint i = 0; is_inside && i < image->channel_count; i++) {                                       \
            void *from = channel_at(image, x, y, i);                                                         \
            color[i] = image->channel_size == 1   ? *(Byte *)from                                            \
                       : image->channel_size == 2 ? *(Short *)from                                           \
                                                  : *(T *)from;                                              \
        }                                                                                                    \
        return color;                                                                                        \
    }                                                                                                        \
    BUILTIN T##4 read_image##suffix(image2d_t image, sampler_t sampler, float2 at)                           \
    {                                                                                                        \
        return sample_##T(image, sampler, convert_double2(at));                                              \
    }                                                                                                        \
    BUILTIN T##4 read_image##suffix(image2d_t image, sampler_t sampler, int2 at)                             \
    {                                                                                                        \
        return sample_##T(image, sampler, convert_double2(at));                                              \
    }                                                                                                        \
    BUILTIN T##4 read_image##suffix(image2d_t image, int2 at)                                                \
    {                                                                                                        \
        return read_image##suffix(image, CLK_ADDRESS_NONE, at);                                              \
    }                                                                                                        \
    BUILTIN void write_image##suffix(image2d_t image, int2 at, T##4 color)                                   \
    {                                                                                                        \
        for (uint i = 0; i < image->channel_count; i++) {                                                    \
            void *to = channel_at(image, at.x, at.y, i);                                                     \
            if (image->channel_size == 1)                                                                    \
                *(Byte *)to = saturated_##Byte(color[i]);                                                    \
            else if (image->channel_size == 2)                                                               \
                *(Short *)to = saturated_##Short(color[i]);                                                  \
            else                                                                                             \
                *(T *)to = color[i];                                                                         \
        }                                                                                                    \
    }

IMAGE_FUNCTIONS(i, int, char, short)
IMAGE_FUNCTIONS(ui, uint, uchar, ushort)
IMAGE_FUNCTIONS(f, float, char, short)
