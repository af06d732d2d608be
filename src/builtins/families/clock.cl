/* The kernel clock. In every scope it is the clock of profiling times, which all cores agree on. */
#include "../primitives.h"

/* The device's loader provides this. */
ulong __jet_clock_ns(void);

#define CLOCK(scope)                                                                                         \
    JET_OVERLOAD ulong clock_read_##scope(void)                                                              \
    {                                                                                                        \
        return __jet_clock_ns();                                                                             \
    }                                                                                                        \
    JET_OVERLOAD uint2 clock_read_hilo_##scope(void)                                                         \
    {                                                                                                        \
        return as_uint2(__jet_clock_ns());                                                                   \
    }

CLOCK(device)
CLOCK(work_group)
CLOCK(sub_group)
