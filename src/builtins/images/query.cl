/* get_image_*. */
#include "builtins/images/image.h"

#define QUERY(RESULT, name, IMAGE, answer)                                                                   \
    JET_OVERLOAD RESULT name(IMAGE image)                                                                    \
    {                                                                                                        \
        return answer;                                                                                       \
    }
#define SIZE(member) __jet_image_view(image)->member

#define HEIGHT(IMAGE) QUERY(int, get_image_height, IMAGE, SIZE(height))
#define LAYERS(IMAGE) QUERY(size_t, get_image_array_size, IMAGE, SIZE(slices))

#define QUERIES_1D(IMAGE)
#define QUERIES_1D_ARRAY(IMAGE) LAYERS(IMAGE)
#define QUERIES_2D(IMAGE) HEIGHT(IMAGE) QUERY(int2, get_image_dim, IMAGE, ((int2)(SIZE(width), SIZE(height))))
#define QUERIES_2D_ARRAY(IMAGE) QUERIES_2D(IMAGE) LAYERS(IMAGE)
#define QUERIES_3D(IMAGE)                                                                                    \
    HEIGHT(IMAGE)                                                                                            \
    QUERY(int, get_image_depth, IMAGE, SIZE(slices))                                                         \
    QUERY(int4, get_image_dim, IMAGE, ((int4)(SIZE(width), SIZE(height), SIZE(slices), 0)))

#define QUERIES(IMAGE, SHAPE)                                                                                \
    QUERY(int, get_image_channel_order, IMAGE, JET_IMAGE_ORDER(__jet_image_format(image)))                   \
    QUERY(int, get_image_channel_data_type, IMAGE, JET_IMAGE_TYPE(__jet_image_format(image)))                \
    QUERY(int, get_image_width, IMAGE, SIZE(width))                                                          \
    QUERIES_##SHAPE(IMAGE)

WITH_ANY_ACCESS(COLOR_IMAGES, QUERIES)
WITH_ANY_ACCESS(DEPTH_IMAGES, QUERIES)
