/* cl_intel_devicelib_assert, which DPC++ builds the assert of C++ on. */
#include "../primitives.h"

/* The device's loader provides this. */
void __jet_assertion_failed(const char *expression, const char *file, int line, const char *function,
                            const __private ulong *ids);

JET_RARE void __devicelib_assert_fail(const char *expression, const char *file, int line,
                                      const char *function, ulong global_x, ulong global_y, ulong global_z,
                                      ulong local_x, ulong local_y, ulong local_z)
{
    ulong ids[] = {global_x, global_y, global_z, local_x, local_y, local_z};
    __jet_assertion_failed(expression, file, line, function, ids);
}
