/* Device-side enqueue. frontend/blocks.c makes the calls to the functions that take a block's number. */
#include "abi/enqueue.h"
#include "template/types.h"

_Static_assert(sizeof(ndrange_t) == sizeof(struct jet_ndrange), "the device reads one as the other");

/* The device's loader provides these: see devices/cpu/device_enqueue.h. */
JET_CONST long __jet_default_queue(void);
long __jet_enqueue(long queue, const __private ndrange_t *range, int block, const __private void *arguments,
                   uint wait_count, const clk_event_t *wait_list, uint wants_event);
__attribute__((pure)) uint __jet_describe_block(uint block, uint question, const __private ndrange_t *range);
long __jet_create_user_event(void);
uint __jet_count_references(long event, int change);
void __jet_set_user_event(long event, int status);
void __jet_capture_times(long event, __global void *times);

HELPER long bits_of(queue_t queue)
{
    return *(__private long *)&queue;
}

HELPER long bits_of(clk_event_t event)
{
    return *(__private long *)&event;
}

HELPER clk_event_t event_of(long bits)
{
    return *(__private clk_event_t *)&bits;
}

JET_OVERLOAD queue_t get_default_queue(void)
{
    long id = __jet_default_queue();
    return *(__private queue_t *)&id;
}

int __jet_enqueue_block(queue_t queue, const __private ndrange_t *range, int block,
                        const __private void *arguments, uint wait_count, const clk_event_t *wait_list,
                        clk_event_t *event)
{
    long result =
        __jet_enqueue(bits_of(queue), range, block, arguments, wait_count, wait_list, event != NULL);
    if (event && result > 0)
        *event = event_of(result);
    return result < 0 ? result : CLK_SUCCESS;
}

JET_OVERLOAD int enqueue_marker(queue_t queue, uint wait_count, const clk_event_t *wait_list,
                                clk_event_t *event)
{
    return __jet_enqueue_block(queue, 0, JET_NO_BLOCK, 0, wait_count, wait_list, event);
}

uint __jet_ask_of_block(uint block, uint question, const __private ndrange_t *range)
{
    return __jet_describe_block(block, question, range);
}

clk_event_t __jet_null_event(void)
{
    return event_of(JET_NULL_EVENT);
}

JET_OVERLOAD clk_event_t create_user_event(void)
{
    return event_of(__jet_create_user_event());
}

JET_OVERLOAD void retain_event(clk_event_t event)
{
    __jet_count_references(bits_of(event), 1);
}

JET_OVERLOAD void release_event(clk_event_t event)
{
    __jet_count_references(bits_of(event), -1);
}

JET_OVERLOAD bool is_valid_event(clk_event_t event)
{
    return __jet_count_references(bits_of(event), 0) > 0;
}

JET_OVERLOAD void set_user_event_status(clk_event_t event, int status)
{
    __jet_set_user_event(bits_of(event), status);
}

JET_OVERLOAD void capture_event_profiling_info(clk_event_t event, clk_profiling_info name,
                                               __global void *value)
{
    if (name == CLK_PROFILING_COMMAND_EXEC_TIME)
        __jet_capture_times(bits_of(event), value);
}

/* `offset` and `local_size` may be null. */
HELPER ndrange_t range_of(uint dimensions, const __private size_t *offset,
                          const __private size_t *global_size, const __private size_t *local_size)
{
    ndrange_t range;
    range.workDimension = dimensions;
#pragma unroll
    for (uint d = 0; d < 3; d++) {
        range.globalWorkOffset[d] = d < dimensions && offset ? offset[d] : 0;
        range.globalWorkSize[d] = d < dimensions ? global_size[d] : 1;
        range.localWorkSize[d] = d < dimensions && local_size ? local_size[d] : 0;
    }
    return range;
}

#define NDRANGE(dimensions, SIZES, at)                                                                       \
    JET_OVERLOAD ndrange_t ndrange_##dimensions##D(SIZES global_size)                                        \
    {                                                                                                        \
        return range_of(dimensions, 0, at global_size, 0);                                                   \
    }                                                                                                        \
    JET_OVERLOAD ndrange_t ndrange_##dimensions##D(SIZES global_size, SIZES local_size)                      \
    {                                                                                                        \
        return range_of(dimensions, 0, at global_size, at local_size);                                       \
    }                                                                                                        \
    JET_OVERLOAD ndrange_t ndrange_##dimensions##D(SIZES offset, SIZES global_size, SIZES local_size)        \
    {                                                                                                        \
        return range_of(dimensions, at offset, at global_size, at local_size);                               \
    }

NDRANGE(1, size_t, &)
NDRANGE(2, const __private size_t *, )
NDRANGE(3, const __private size_t *, )
