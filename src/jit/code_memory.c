#include "jit/code_memory.h"

#include "support/descriptor.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/resource.h>

void *jet_code_memory_map(size_t size)
{
    void *start = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return start == MAP_FAILED ? NULL : start;
}

/* Under write-xor-execute, memory that was writable cannot become executable, but a file can be mapped so. */
static bool replace_by_file(void *start, size_t size, int protection)
{
    /* A write past the limit on file sizes would raise SIGXFSZ. */
    struct rlimit limit;
    if (getrlimit(RLIMIT_FSIZE, &limit) != 0 || size > limit.rlim_cur)
        return false;
    int file = jet_descriptor_adopt(memfd_create("jetcl-code", MFD_CLOEXEC));
    if (file < 0)
        return false;
    bool replaced = write(file, start, size) == (ssize_t)size &&
                    mmap(start, size, protection, MAP_PRIVATE | MAP_FIXED, file, 0) != MAP_FAILED;
    close(file);
    return replaced;
}

bool jet_code_memory_seal(void *start, size_t size, int protection)
{
    if (mprotect(start, size, protection) != 0 &&
        !((errno == EACCES || errno == EPERM) && replace_by_file(start, size, protection)))
        return false;
    if (protection & PROT_EXEC)
        __builtin___clear_cache(start, (char *)start + size);
    return true;
}

void jet_code_memory_unmap(void *start, size_t size)
{
    if (start)
        munmap(start, size);
}
