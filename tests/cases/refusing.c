#include "refusing.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

static atomic_bool is_armed, refusal_lasts;
static atomic_long left;

void refuse_after(long granted, bool lasts)
{
    left = granted;
    refusal_lasts = lasts;
    is_armed = true;
}

bool stop_refusing(void)
{
    is_armed = false;
    return left < 0;
}

static bool refuses(int error)
{
    if (!is_armed)
        return false;
    long before = left--;
    if (before > 0 || (before < 0 && !refusal_lasts))
        return false;
    errno = error;
    return true;
}

/* All of these take at most six integers or pointers, so one signature passes on any of them. */
#define WORDS(type) type a, type b, type c, type d, type e, type f
#define DEFINE(name, error, refusal, real)                                                                   \
    __attribute__((visibility("default"))) intptr_t refusing_##name(WORDS(intptr_t)) __asm__(#name);         \
    intptr_t refusing_##name(WORDS(intptr_t))                                                                \
    {                                                                                                        \
        return refuses(error) ? (refusal) : ((intptr_t (*)(WORDS(intptr_t)))(real))(WORDS());                \
    }

#define SYSTEM(name, error, refusal)                                                                         \
    static void *real_##name;                                                                                \
    __attribute__((constructor)) static void find_##name(void)                                               \
    {                                                                                                        \
        real_##name = dlsym(RTLD_NEXT, #name);                                                               \
    }                                                                                                        \
    DEFINE(name, error, refusal, real_##name)

SYSTEM(open, EMFILE, -1)
SYSTEM(open64, EMFILE, -1)
SYSTEM(opendir, EMFILE, 0)
SYSTEM(mkostemp64, EMFILE, -1)
SYSTEM(memfd_create, EMFILE, -1)
SYSTEM(socketpair, EMFILE, -1)
SYSTEM(posix_spawn, EAGAIN, EAGAIN)
SYSTEM(pthread_create, EAGAIN, EAGAIN)

/* The sanitizers have an allocator of their own. */
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
SYSTEM(mmap64, ENOMEM, -1)
SYSTEM(mmap, ENOMEM, -1)
SYSTEM(mprotect, ENOMEM, -1)

/* These are needed before any constructor runs. */
#define ALLOCATOR(name, real_name)                                                                           \
    intptr_t real_##name(WORDS(intptr_t)) __asm__(#real_name);                                               \
    DEFINE(name, ENOMEM, 0, real_##name)

ALLOCATOR(malloc, __libc_malloc)
ALLOCATOR(calloc, __libc_calloc)
ALLOCATOR(realloc, __libc_realloc)
ALLOCATOR(aligned_alloc, __libc_memalign)
#endif
