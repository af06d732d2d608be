/* The pool is compiled with -fsanitize=thread, which makes each of its accesses call one of these. */
#include "machine.h"

// NOLINTBEGIN(bugprone-reserved-identifier, misc-unused-parameters): the compiler fixes the signatures.
#pragma GCC diagnostic ignored "-Wunused-parameter"

#define PLAIN(size)                                                                                          \
    void __tsan_read##size(void *address)                                                                    \
    {                                                                                                        \
        note_read(address, false);                                                                           \
    }                                                                                                        \
    void __tsan_write##size(void *address)                                                                   \
    {                                                                                                        \
        note_write(address, false);                                                                          \
    }

#define CHANGE(bits, name, result)                                                                           \
    uint##bits##_t __tsan_atomic##bits##_##name(uint##bits##_t *address, uint##bits##_t value, int order)    \
    {                                                                                                        \
        note_write(address, true);                                                                           \
        uint##bits##_t old = *address;                                                                       \
        *address = (result);                                                                                 \
        return old;                                                                                          \
    }

/* One that fails takes the line all the same. */
#define COMPARE(bits, strength)                                                                              \
    bool __tsan_atomic##bits##_compare_exchange_##strength(uint##bits##_t *address,                          \
                                                           uint##bits##_t *expected, uint##bits##_t value,   \
                                                           int order, int failure_order)                     \
    {                                                                                                        \
        note_write(address, true);                                                                           \
        bool is_equal = *address == *expected;                                                               \
        *expected = *address;                                                                                \
        if (is_equal)                                                                                        \
            *address = value;                                                                                \
        return is_equal;                                                                                     \
    }

#define ATOMIC(bits)                                                                                         \
    uint##bits##_t __tsan_atomic##bits##_load(uint##bits##_t *address, int order)                            \
    {                                                                                                        \
        note_read(address, true);                                                                            \
        return *address;                                                                                     \
    }                                                                                                        \
    void __tsan_atomic##bits##_store(uint##bits##_t *address, uint##bits##_t value, int order)               \
    {                                                                                                        \
        note_write(address, true);                                                                           \
        *address = value;                                                                                    \
    }                                                                                                        \
    CHANGE(bits, exchange, value)                                                                            \
    CHANGE(bits, fetch_add, old + value)                                                                     \
    CHANGE(bits, fetch_sub, old - value)                                                                     \
    CHANGE(bits, fetch_and, (old & value))                                                                   \
    CHANGE(bits, fetch_or, old | value)                                                                      \
    CHANGE(bits, fetch_xor, old ^ value)                                                                     \
    COMPARE(bits, strong)                                                                                    \
    COMPARE(bits, weak)

PLAIN(1)
PLAIN(2)
PLAIN(4)
PLAIN(8)
PLAIN(16)
ATOMIC(8)
ATOMIC(16)
ATOMIC(32)
ATOMIC(64)

static void note_range(const char *start, size_t size, void (*note)(const volatile void *, bool))
{
    for (const char *at = start; at < start + size; at += 64 - (uintptr_t)at % 64)
        note(at, false);
}

void __tsan_read_range(void *start, size_t size)
{
    note_range(start, size, note_read);
}

void __tsan_write_range(void *start, size_t size)
{
    note_range(start, size, note_write);
}

void __tsan_func_entry(void *caller)
{
}

void __tsan_func_exit(void)
{
}

void __tsan_init(void)
{
}
// NOLINTEND(bugprone-reserved-identifier, misc-unused-parameters)
