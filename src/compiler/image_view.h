/* An image as a kernel sees it, and the bits of a sampler. Both C and OpenCL C include this file. */
#pragma once

#ifdef __OPENCL_C_VERSION__
#define JET_IMAGE_MEMORY __global
#else
#define JET_IMAGE_MEMORY
#endif

/* Every CL_* and CLK_* channel order and type fits in 16 bits, and the two sets have the same values. */
#define JET_IMAGE_FORMAT(order, type) ((order) << 16 | (type))
#define JET_IMAGE_ORDER(format) ((format) >> 16)
#define JET_IMAGE_TYPE(format) ((format) & 0xffff)

/* The layers of an array are its slices. A size that the kind of image lacks is 1. */
struct jet_image_view {
    unsigned int format; /* first, where the back end reads it as a launch fact */
    int width;
    int height;
    int slices;
    JET_IMAGE_MEMORY char *data;
    long row_pitch;
    long slice_pitch;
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
