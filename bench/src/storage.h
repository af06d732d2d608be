// A buffer or 2D image on the device, with the host array that holds its initial content.
#ifndef YARDSTICK_STORAGE_H
#define YARDSTICK_STORAGE_H

#include "device.h"

typedef enum {
    ROLE_INPUT,  // uploaded once
    ROLE_INOUT,  // restored before every run
    ROLE_OUTPUT, // poisoned before every run; the kernels must overwrite all of it
} Role;

typedef struct {
    Role role;
    cl_mem handle;
    size_t bytes;
    size_t image_region[3]; // all zero for a buffer
    void *initial;
    void *result; // what storage_download last fetched
} Storage;

Storage storage_create_buffer(const Device *device, Role role, size_t bytes);
Storage storage_create_image(const Device *device, Role role, cl_image_format format, int width, int height);
void storage_release(Storage *storage);

void storage_upload(const Device *device, const Storage *storage);
void storage_download(const Device *device, Storage *storage);

// Fails if any word of the downloaded result still holds the poison.
void storage_require_overwritten(const Storage *storage);

#endif
