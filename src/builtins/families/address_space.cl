/* Questions about generic pointers. Clang turns to_global(p) into __to_global(p), and so on. */
#include "../primitives.h"

__global void *__to_global(__generic void *p)
{
    return (__jet_is_local(p) || __jet_is_private(p)) ? 0 : (__global void *)p;
}

__local void *__to_local(__generic void *p)
{
    return __jet_is_local(p) ? (__local void *)p : 0;
}

__private void *__to_private(__generic void *p)
{
    return __jet_is_private(p) ? (__private void *)p : 0;
}

JET_OVERLOAD cl_mem_fence_flags get_fence(const __generic void *p)
{
    return __jet_is_local(p) ? CLK_LOCAL_MEM_FENCE : CLK_GLOBAL_MEM_FENCE;
}

JET_OVERLOAD cl_mem_fence_flags get_fence(__generic void *p)
{
    return get_fence((const __generic void *)p);
}
