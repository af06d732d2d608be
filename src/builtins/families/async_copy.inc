/* A vector of three is copied with its padding. */
#undef COPIED
#if LENGTH == 3
#define COPIED PASTE(ELEMENT, 4)
#else
#define COPIED TYPE
#endif

#define ASYNC_COPIES(to_space, to_stride, from_space, from_stride)                                           \
    JET_OVERLOAD event_t async_work_group_copy(to_space TYPE *to, const from_space TYPE *from, size_t count, \
                                               event_t event)                                                \
    {                                                                                                        \
        if (is_copier())                                                                                     \
            __builtin_memcpy(to, from, count * sizeof(TYPE));                                                \
        return event;                                                                                        \
    }                                                                                                        \
                                                                                                             \
    JET_OVERLOAD event_t async_work_group_strided_copy(to_space TYPE *to, const from_space TYPE *from,       \
                                                       size_t count, size_t stride, event_t event)           \
    {                                                                                                        \
        if (is_copier()) {                                                                                   \
            for (size_t i = 0; i < count; i++)                                                               \
                ((to_space COPIED *)to)[i * (to_stride)] =                                                   \
                    ((const from_space COPIED *)from)[i * (from_stride)];                                    \
        }                                                                                                    \
        return event;                                                                                        \
    }

ASYNC_COPIES(__local, 1, __global, stride)
ASYNC_COPIES(__global, stride, __local, 1)

/* A hint about consecutive elements, which the processor's own prefetcher does not need. */
JET_OVERLOAD void prefetch(const __global TYPE *p UNUSED, size_t count UNUSED)
{
}
