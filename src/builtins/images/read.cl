/* read_imagef and its like for other types. No coordinate, not even a NaN, reads outside the image. */
#include "builtins/images/decode.h"

static inline uint4 load_words(uint format, const __global char *slice, int index)
{
    switch (JET_TEXEL_SIZE(format)) {
    case 1:
        return (uint4)(((const __global uchar *)slice)[index], 0, 0, 0);
    case 2:
        return (uint4)(((const __global texel16 *)slice)[index], 0, 0, 0);
    case 4:
        return (uint4)(((const __global texel32 *)slice)[index], 0, 0, 0);
    case 8:
        return (uint4)(((const __global texel64 *)slice)[index], 0, 0);
    default:
        return ((const __global texel128 *)slice)[index];
    }
}

static inline int clamp_index(int index, int size)
{
    return max(min(index, size - 1), 0);
}

/* The decoded texel at or nearest to a place. In every format, a texel of zeros is the border colour. */
static JET_STAGED uint4 fetch(image_view view, uint format, uint shape, uint sampler, int x, int y, int z)
{
    const __global char *slice = view->data;
    int index = clamp_index(x, view->width);
    bool inside = index == x;
    if (shape & HAS_ROWS) {
        int row = clamp_index(y, view->height);
        index += row * view->row_stride;
        inside &= row == y;
    }
    if (shape & (HAS_DEPTH | HAS_LAYERS))
        slice += clamp_index(z, view->slices) * view->slice_pitch;
    if (shape & HAS_DEPTH)
        inside &= is_below(z, view->slices);

    uint4 words = load_words(format, slice, index);
    bool has_border = (sampler & JET_ADDRESS_MASK) == JET_ADDRESS_CLAMP;
    return decode_texel(format, has_border && !inside ? 0 : words);
}

static JET_STAGED uint4 read_texel(image_view view, uint format, uint shape, uint sampler, int x, int y,
                                   int z)
{
    return to_color(format, fetch(view, format, shape, sampler, x, y, z));
}

/* Converts a whole number. One that is far outside every image stays outside, and so does its successor. */
static inline int to_index(float whole)
{
    float bounded = whole > -2 ? whole : -2;
    return (int)(bounded < 0x1p30f ? bounded : 0x1p30f);
}

static JET_STAGED float to_texel_units(uint sampler, float coordinate, int size)
{
    if (!(sampler & JET_SAMPLER_NORMALIZED))
        return coordinate;
    switch (sampler & JET_ADDRESS_MASK) {
    case JET_ADDRESS_REPEAT:
        return (coordinate - floor(coordinate)) * size;
    case JET_ADDRESS_MIRRORED_REPEAT:
        return fabs(coordinate - 2 * rint(0.5f * coordinate)) * size;
    default:
        return coordinate * size;
    }
}

static inline bool repeats(uint sampler)
{
    return (sampler & JET_ADDRESS_MASK) == JET_ADDRESS_REPEAT;
}

static JET_STAGED int nearest_index(uint sampler, float coordinate, int size)
{
    int index = to_index(floor(to_texel_units(sampler, coordinate, size)));
    return repeats(sampler) && index == size ? 0 : index;
}

/* The two indices that the linear filter blends along one axis, and the bits of the second's weight. */
static JET_STAGED int3 linear_taps(uint sampler, float coordinate, int size)
{
    float position = to_texel_units(sampler, coordinate, size) - 0.5f;
    float whole = floor(position);
    int first = to_index(whole);
    int second = first + 1;
    if (repeats(sampler)) {
        first = first < 0 ? size - 1 : first;
        second = second == size ? 0 : second;
    }
    return (int3)(first, second, as_int(position - whole));
}

static JET_STAGED float4 blend(uint format, float4 first, float4 second, int3 taps)
{
    float weight = as_float(taps.z);
    /* The difference keeps an area of one colour exact, but that of two floats may be infinite. */
    if (JET_IMAGE_TYPE(format) == CLK_FLOAT || JET_IMAGE_TYPE(format) == CLK_HALF_FLOAT)
        return mad(second, weight, first * (1 - weight));
    return mad(second - first, weight, first);
}

static JET_STAGED float4 filter_row(image_view view, uint format, uint shape, uint sampler, int3 x, int y,
                                    int z)
{
    return blend(format, as_float4(fetch(view, format, shape, sampler, x.s0, y, z)),
                 as_float4(fetch(view, format, shape, sampler, x.s1, y, z)), x);
}

static JET_STAGED float4 filter_slice(image_view view, uint format, uint shape, uint sampler, int3 x, float y,
                                      int z)
{
    if (!(shape & HAS_ROWS))
        return filter_row(view, format, shape, sampler, x, 0, z);
    int3 rows = linear_taps(sampler, y, view->height);
    return blend(format, filter_row(view, format, shape, sampler, x, rows.s0, z),
                 filter_row(view, format, shape, sampler, x, rows.s1, z), rows);
}

static JET_STAGED uint4 sample(image_view view, uint format, uint shape, uint sampler, float x, float y,
                               float z)
{
    int layer = shape & HAS_LAYERS ? to_index(rint(z)) : 0;
    if (!(sampler & JET_FILTER_LINEAR))
        return read_texel(view, format, shape, sampler, nearest_index(sampler, x, view->width),
                          shape & HAS_ROWS ? nearest_index(sampler, y, view->height) : 0,
                          shape & HAS_DEPTH ? nearest_index(sampler, z, view->slices) : layer);

    int3 columns = linear_taps(sampler, x, view->width);
    if (!(shape & HAS_DEPTH))
        return to_color(format, as_uint4(filter_slice(view, format, shape, sampler, columns, y, layer)));
    int3 slices = linear_taps(sampler, z, view->slices);
    float4 front = filter_slice(view, format, shape, sampler, columns, y, slices.s0);
    float4 back = filter_slice(view, format, shape, sampler, columns, y, slices.s1);
    return to_color(format, as_uint4(blend(format, front, back, slices)));
}

#define AS_DEPTH(color) as_float((color).x)
#define AS_HALVES(color) convert_half4(as_float4(color))

#define READ(RESULT, name, AS_RESULT, IMAGE, SHAPE)                                                          \
    JET_OVERLOAD RESULT name(IMAGE image, COORDINATE_##SHAPE(int) at)                                        \
    {                                                                                                        \
        return AS_RESULT(read_texel(FACTS(image, SHAPE), JET_ADDRESS_NONE, AXES_##SHAPE(at)));               \
    }

/* `ignored` are sampler bits whose effect on this builtin the specification leaves undefined. */
#define SAMPLE(RESULT, name, AS_RESULT, ignored, IMAGE, SHAPE)                                               \
    JET_OVERLOAD RESULT name(IMAGE image, sampler_t sampler, COORDINATE_##SHAPE(int) at)                     \
    {                                                                                                        \
        return AS_RESULT(read_texel(FACTS(image, SHAPE), __jet_sampler_bits(sampler), AXES_##SHAPE(at)));    \
    }                                                                                                        \
    JET_OVERLOAD RESULT name(IMAGE image, sampler_t sampler, COORDINATE_##SHAPE(float) at)                   \
    {                                                                                                        \
        return AS_RESULT(                                                                                    \
            sample(FACTS(image, SHAPE), __jet_sampler_bits(sampler) & ~(ignored), AXES_##SHAPE(at)));        \
    }

#define READ_COLOR(IMAGE, SHAPE)                                                                             \
    READ(float4, read_imagef, as_float4, IMAGE, SHAPE)                                                       \
    READ(half4, read_imageh, AS_HALVES, IMAGE, SHAPE)                                                        \
    READ(int4, read_imagei, as_int4, IMAGE, SHAPE)                                                           \
    READ(uint4, read_imageui, as_uint4, IMAGE, SHAPE)
#define SAMPLE_COLOR(IMAGE, SHAPE)                                                                           \
    SAMPLE(float4, read_imagef, as_float4, 0, IMAGE, SHAPE)                                                  \
    SAMPLE(half4, read_imageh, AS_HALVES, 0, IMAGE, SHAPE)                                                   \
    SAMPLE(int4, read_imagei, as_int4, JET_FILTER_LINEAR, IMAGE, SHAPE)                                      \
    SAMPLE(uint4, read_imageui, as_uint4, JET_FILTER_LINEAR, IMAGE, SHAPE)
#define READ_DEPTH(IMAGE, SHAPE) READ(float, read_imagef, AS_DEPTH, IMAGE, SHAPE)
#define SAMPLE_DEPTH(IMAGE, SHAPE) SAMPLE(float, read_imagef, AS_DEPTH, 0, IMAGE, SHAPE)

COLOR_IMAGES(READ_COLOR, __read_only)
COLOR_IMAGES(READ_COLOR, __read_write)
SAMPLED_COLOR_IMAGES(SAMPLE_COLOR, __read_only)
DEPTH_IMAGES(READ_DEPTH, __read_only)
DEPTH_IMAGES(READ_DEPTH, __read_write)
DEPTH_IMAGES(SAMPLE_DEPTH, __read_only)
