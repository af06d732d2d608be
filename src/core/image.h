/* An image: a memory object that holds a box of texels, row after row and slice after slice. */
#pragma once

#include "abi/image_view.h"
#include "core/box.h"
#include "core/memory.h"

/* Every kind of image is a box. The layers of an array are its slices, and a size that the kind lacks is 1.
 */
struct jet_image_layout {
    cl_mem_object_type type;
    cl_image_format format;
    size_t texel_size;
    size_t size[3]; /* width, height and slices, in texels */
    size_t row_pitch;
    size_t slice_pitch;
};

struct jet_image {
    struct _cl_mem base;
    struct jet_image_layout layout;
    struct jet_image_view view;
};

static inline bool jet_is_image_type(cl_mem_object_type type)
{
    return type >= CL_MEM_OBJECT_IMAGE2D && type <= CL_MEM_OBJECT_IMAGE1D_BUFFER;
}

static inline bool jet_type_has_rows(cl_mem_object_type type)
{
    return type == CL_MEM_OBJECT_IMAGE2D || type == CL_MEM_OBJECT_IMAGE2D_ARRAY ||
           type == CL_MEM_OBJECT_IMAGE3D;
}

static inline bool jet_type_has_layers(cl_mem_object_type type)
{
    return type == CL_MEM_OBJECT_IMAGE1D_ARRAY || type == CL_MEM_OBJECT_IMAGE2D_ARRAY;
}

static inline bool jet_type_has_slices(cl_mem_object_type type)
{
    return jet_type_has_layers(type) || type == CL_MEM_OBJECT_IMAGE3D;
}

static inline bool jet_is_image(cl_mem handle)
{
    return jet_object_is(handle, JET_MEMORY) && jet_is_image_type(handle->type);
}

static inline const struct jet_image_layout *jet_image_layout(cl_mem image)
{
    return &((const struct jet_image *)image)->layout;
}

static inline size_t jet_image_size(const struct jet_image_layout *layout)
{
    return layout->slice_pitch * layout->size[2];
}

/* Whether the sizes are within the device's limits. */
bool jet_image_fits(const struct jet_image_layout *layout, cl_device_id device);

/* The host pointer's texels, or the parent's, are laid out as the image's. Either or both may be NULL. */
cl_int jet_image_create(cl_context context, const struct jet_image_layout *layout, cl_mem_flags flags,
                        void *host_pointer, cl_mem parent, cl_mem *image);

/* Where the texel at x, y and slice lies. */
struct jet_place jet_image_place(cl_mem image, const size_t origin[3]);
struct jet_extent jet_image_extent(cl_mem image, const size_t size[3]);
