#define EACH_COMPONENT(i) _Pragma("unroll") for (uint i = 0; i < LENGTH; i++)
#define PLACE_IN(image, at, i) __jet_image_view(image), __jet_image_format(image), at.x, at.y + i

#define IMAGE_READ(access)                                                                                   \
    JET_OVERLOAD TYPE BLOCK_FUNCTION(read)(access image2d_t image, int2 at)                                  \
    {                                                                                                        \
        TYPE value = 0;                                                                                      \
        EACH_COMPONENT(i) COMPONENT(value, i) = PASTE(read_, ELEMENT)(PLACE_IN(image, at, i));               \
        return value;                                                                                        \
    }

#define IMAGE_WRITE(access)                                                                                  \
    JET_OVERLOAD void BLOCK_FUNCTION(write)(access image2d_t image, int2 at, TYPE value)                     \
    {                                                                                                        \
        EACH_COMPONENT(i) PASTE(write_, ELEMENT)(PLACE_IN(image, at, i), COMPONENT(value, i));               \
    }

#if LENGTH != 3
JET_OVERLOAD TYPE BLOCK_FUNCTION(read)(const __global ELEMENT *block)
{
    TYPE value = 0;
    EACH_COMPONENT(i) COMPONENT(value, i) = (block + i * WIDTH)[LANE];
    return value;
}

JET_OVERLOAD void BLOCK_FUNCTION(write)(__global ELEMENT *block, TYPE value)
{
    EACH_COMPONENT(i)(block + i * WIDTH)[LANE] = COMPONENT(value, i);
}

IMAGE_READ(__read_only)
IMAGE_READ(__read_write)
IMAGE_WRITE(__write_only)
IMAGE_WRITE(__read_write)
#endif
