/* An image as a kernel sees it, and the bits of a sampler. Both C and OpenCL C include this file. */
#pragma once

#ifdef __OPENCL_C_VERSION__
#define JET_IMAGE_MEMORY __global
#else
#define JET_IMAGE_MEMORY
#endif

/*
 * A format in 32 bits. The CL_* and CLK_* values of a channel order or type are the same, and are 0x1000
 * plus one byte. Sizes are in bytes.
 */
#define JET_IMAGE_FORMAT(order, type, channel_size, texel_size)                                              \
    (((order) & 0xff) | ((type) & 0xff) << 8 | (channel_size) << 16 | (texel_size) << 24)
#define JET_IMAGE_ORDER(format) (0x1000 | ((format) & 0xff))
#define JET_IMAGE_TYPE(format) (0x1000 | ((format) >> 8 & 0xff))
#define JET_CHANNEL_SIZE(format) ((format) >> 16 & 0xff)
#define JET_TEXEL_SIZE(format) ((format) >> 24)

/*
 * The layers of an array are its slices, and a size that the kind of image lacks is 1. A texel's place in
 * its slice fits in an int, which halves the work of computing a vector of addresses.
 */
struct jet_image_view {
    unsigned int format; /* first, where the back end reads it as a launch fact */
    int width;
    int height;
    int slices;
    JET_IMAGE_MEMORY char *data;
    long slice_pitch; /* in bytes */
    int row_stride;   /* in texels */
};

/* The values of Clang's CLK_* sampler constants. */
enum jet_sampler_bits {
    JET_SAMPLER_NORMALIZED = 0x01,

    JET_ADDRESS_NONE = 0x00,
    JET_ADDRESS_CLAMP_TO_EDGE = 0x02,
    JET_ADDRESS_CLAMP = 0x04,
    JET_ADDRESS_REPEAT = 0x06,
    JET_ADDRESS_MIRRORED_REPEAT = 0x08,
    JET_ADDRESS_MASK = 0x0e,

    JET_FILTER_NEAREST = 0x10,
    JET_FILTER_LINEAR = 0x20,
};
