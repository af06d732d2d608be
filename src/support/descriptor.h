/* Keeping the library's file descriptors out of the host's way. */
#pragma once

#include <fcntl.h>
#include <unistd.h>

/* A copy that closes on exec and is no standard stream: a host that has closed one may still print to it. */
static inline int jet_descriptor_copy(int descriptor)
{
    return fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
}

/* Takes what open and its like return, and moves it off the standard streams. -1 on failure. */
static inline int jet_descriptor_adopt(int descriptor)
{
    if (descriptor < 0 || descriptor > STDERR_FILENO)
        return descriptor;
    int moved = jet_descriptor_copy(descriptor);
    close(descriptor);
    return moved;
}
