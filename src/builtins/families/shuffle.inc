#define SHUFFLES_FROM(length)                                                                                \
    JET_OVERLOAD TYPE shuffle(PASTE(ELEMENT, length) x, UNSIGNED mask)                                       \
    {                                                                                                        \
        TYPE result = 0;                                                                                     \
        for (int i = 0; i < LENGTH; i++)                                                                     \
            result[i] = x[mask[i] % length];                                                                 \
        return result;                                                                                       \
    }                                                                                                        \
                                                                                                             \
    JET_OVERLOAD TYPE shuffle2(PASTE(ELEMENT, length) x, PASTE(ELEMENT, length) y, UNSIGNED mask)            \
    {                                                                                                        \
        return (mask & (UNSIGNED)length) == (UNSIGNED)0 ? shuffle(x, mask) : shuffle(y, mask);               \
    }

#if LENGTH != 1 && LENGTH != 3
SHUFFLES_FROM(2)
SHUFFLES_FROM(4)
SHUFFLES_FROM(8)
SHUFFLES_FROM(16)
#endif
