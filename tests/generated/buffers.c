#include "buffers.h"

#include "text.h"

#include <err.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    FENCE_SIZE = 1 << 20,
};

static void fill(const struct fenced_buffer *buffer, enum scalar scalar, uint64_t stream)
{
    /* Small integers make comparisons for equality hold now and then. */
    uint64_t mask = next_random(&stream) % 4 == 0 ? 0x0000000700000007 : UINT64_MAX;
    for (size_t i = 0; i < buffer->pages_size; i += 8) {
        uint64_t bits = next_random(&stream);
        float pair[2] = {(float)(int16_t)bits / 32, (float)(int16_t)(bits >> 16) / 32};
        double wide = pair[0];
        _Float16 halves[4];
        for (int k = 0; k < 4; k++)
            halves[k] = (_Float16)((float)(int16_t)(bits >> 16 * k) / 256);
        bits &= mask;
        memcpy(buffer->pages + i,
               scalar == FLOAT    ? (void *)pair
               : scalar == HALF   ? (void *)halves
               : scalar == DOUBLE ? (void *)&wide
                                  : (void *)&bits,
               8);
    }
}

void create_buffers(struct buffers *buffers, const struct test_case *test, unsigned launch)
{
    *buffers = (struct buffers){0};
    for (unsigned i = 0; i < test->argument_count; i++) {
        const struct argument *argument = &test->arguments[i];
        if (argument->kind == ARGUMENT_NUMBER || argument->kind == ARGUMENT_LOCAL ||
            (argument->kind == ARGUMENT_TWIN && test->launches[launch].overlaps))
            continue;
        struct fenced_buffer *buffer = &buffers->of[i];
        buffer->size = (size_t)argument->values[launch] * type_size(argument->type);
        size_t padding = argument->is_padded ? MAX_STRAY * type_size(argument->type) : 0;
        buffer->pages_size = jet_round_up(buffer->size + 2 * padding, (size_t)getpagesize());
        char *all =
            mmap(NULL, buffer->pages_size + 2 * FENCE_SIZE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (all == MAP_FAILED || mprotect(all + FENCE_SIZE, buffer->pages_size, PROT_READ | PROT_WRITE) != 0)
            err(2, "cannot map a buffer");
        buffer->pages = all + FENCE_SIZE;
        buffer->data = buffer->pages + (launch % 2 ? padding : buffer->pages_size - buffer->size - padding);

        /* By name, as shrinking drops other arguments. */
        uint64_t stream = test->seed * LAUNCH_COUNT + launch;
        for (const char *c = argument->name; *c; c++)
            stream = stream * 131 + (unsigned char)*c;
        fill(buffer, argument->type.scalar, stream);
        for (size_t at = 0; argument->is_preset && at < buffer->size; at += sizeof(int))
            memcpy(buffer->data + at, &argument->preset, sizeof(int));
        if (argument->kind == ARGUMENT_INPUT)
            mprotect(buffer->pages, buffer->pages_size, PROT_READ);
    }
}

void destroy_buffers(struct buffers *buffers)
{
    for (const struct fenced_buffer *buffer = buffers->of; buffer < buffers->of + MAX_ARGUMENTS; buffer++)
        if (buffer->data)
            munmap(buffer->pages - FENCE_SIZE, buffer->pages_size + 2 * FENCE_SIZE);
}

const char *find_difference(const struct test_case *test, const struct buffers *expected,
                            const struct buffers *found)
{
    for (unsigned i = 0; i < test->argument_count; i++) {
        const struct fenced_buffer *right = &expected->of[i];
        const char *other = found->of[i].pages;
        if (!right->data || memcmp(right->pages, other, right->pages_size) == 0)
            continue;
        size_t at = 0;
        while (right->pages[at] == other[at])
            at++;
        ptrdiff_t offset = right->pages + at - right->data;
        ptrdiff_t size = type_size(test->arguments[i].type);
        return text("byte %td of %s[%td] is 0x%02hhx, not 0x%02hhx", offset % size, test->arguments[i].name,
                    offset / size, other[at], right->pages[at]);
    }
    return NULL;
}
