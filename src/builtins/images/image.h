/*
 * What the image builtins share.
 *
 * A builtin is a thin wrapper that hands the image's format, its shape and the sampler's bits to staged
 * functions. Those are usually constants, so every branch on them vanishes as the functions are inlined.
 * Whatever differs between work-items is computed without a branch.
 *
 * A colour or a texel travels as a uint4, whether its bits are integers or floats: the format knows which.
 */
#pragma once

#include "abi/image_view.h"
#include "builtins/primitives.h"

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

typedef const __global struct jet_image_view *image_view;

/* The axes that an image has besides x. */
enum shape {
    HAS_ROWS = 1,
    HAS_DEPTH = 2,
    HAS_LAYERS = 4,

    SHAPE_1D = 0,
    SHAPE_1D_ARRAY = HAS_LAYERS,
    SHAPE_2D = HAS_ROWS,
    SHAPE_2D_ARRAY = HAS_ROWS | HAS_LAYERS,
    SHAPE_3D = HAS_ROWS | HAS_DEPTH,
};

/* For each shape: the type of a builtin's coordinate, and the x, y and slice that it names. */
#define COORDINATE_1D(scalar) scalar
#define COORDINATE_1D_ARRAY(scalar) scalar##2
#define COORDINATE_2D(scalar) scalar##2
#define COORDINATE_2D_ARRAY(scalar) scalar##4
#define COORDINATE_3D(scalar) scalar##4
#define AXES_1D(at) at, 0, 0
#define AXES_1D_ARRAY(at) at.x, 0, at.y
#define AXES_2D(at) at.x, at.y, 0
#define AXES_2D_ARRAY(at) at.x, at.y, at.z
#define AXES_3D(at) at.x, at.y, at.z

/* The image types, as X(type, shape). */
#define SAMPLED_COLOR_IMAGES(X, access)                                                                      \
    X(access image1d_t, 1D)                                                                                  \
    X(access image1d_array_t, 1D_ARRAY)                                                                      \
    X(access image2d_t, 2D)                                                                                  \
    X(access image2d_array_t, 2D_ARRAY)                                                                      \
    X(access image3d_t, 3D)
#define COLOR_IMAGES(X, access) SAMPLED_COLOR_IMAGES(X, access) X(access image1d_buffer_t, 1D)
#define DEPTH_IMAGES(X, access) X(access image2d_depth_t, 2D) X(access image2d_array_depth_t, 2D_ARRAY)
#define WITH_ANY_ACCESS(IMAGES, X) IMAGES(X, __read_only) IMAGES(X, __write_only) IMAGES(X, __read_write)

#define DECLARE_PRIMITIVES(IMAGE, SHAPE)                                                                     \
    JET_CONST JET_OVERLOAD image_view __jet_image_view(IMAGE image);                                         \
    JET_CONST JET_OVERLOAD uint __jet_image_format(IMAGE image);
WITH_ANY_ACCESS(COLOR_IMAGES, DECLARE_PRIMITIVES)
WITH_ANY_ACCESS(DEPTH_IMAGES, DECLARE_PRIMITIVES)

/* The first arguments of every staged worker. */
#define FACTS(image, SHAPE) __jet_image_view(image), __jet_image_format(image), SHAPE_##SHAPE

/* An image in the application's memory may lie at any address. */
typedef ushort texel16 __attribute__((aligned(1)));
typedef uint texel32 __attribute__((aligned(1)));
typedef uint2 texel64 __attribute__((aligned(1)));
typedef uint4 texel128 __attribute__((aligned(1)));

static inline bool is_srgb(uint format)
{
    return JET_IMAGE_ORDER(format) == CLK_sRGBA || JET_IMAGE_ORDER(format) == CLK_sBGRA;
}

/* The greatest value of an unsigned channel. Half of it is that of a signed one. */
static inline uint channel_mask(uint format)
{
    return UINT_MAX >> (32 - 8 * JET_CHANNEL_SIZE(format));
}

static inline bool is_below(int index, int size)
{
    return (uint)index < (uint)size;
}
