/* load_elementsN and store_elements access exactly LENGTH elements, aligned only as one element is. */

#define UNALIGNED(type) PASTE(unaligned_, type)
typedef TYPE __attribute__((aligned(sizeof(ELEMENT)), may_alias)) UNALIGNED(TYPE);

/* Clang accesses a vector of three as one of four, so three elements go one by one. */
#define LOAD_ELEMENTS(space)                                                                                 \
    HELPER TYPE VECTOR(load_elements)(const space ELEMENT *p)                                                \
    {                                                                                                        \
        if (LENGTH != 3)                                                                                     \
            return *(const space UNALIGNED(TYPE) *)p;                                                        \
        TYPE value = 0;                                                                                      \
        for (int i = 0; i < LENGTH; i++)                                                                     \
            COMPONENT(value, i) = ((const space UNALIGNED(ELEMENT) *)p)[i];                                  \
        return value;                                                                                        \
    }

#define STORE_ELEMENTS(space)                                                                                \
    HELPER void store_elements(space ELEMENT *p, TYPE value)                                                 \
    {                                                                                                        \
        if (LENGTH != 3) {                                                                                   \
            *(space UNALIGNED(TYPE) *)p = value;                                                             \
            return;                                                                                          \
        }                                                                                                    \
        for (int i = 0; i < LENGTH; i++)                                                                     \
            ((space UNALIGNED(ELEMENT) *)p)[i] = COMPONENT(value, i);                                        \
    }

EACH_READABLE_SPACE(LOAD_ELEMENTS)
EACH_WRITABLE_SPACE(STORE_ELEMENTS)
