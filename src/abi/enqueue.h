/* How kernels ask for device-side enqueue. Both C and OpenCL C include this file. */
#pragma once

/* The CLK_ codes of OpenCL C. */
enum jet_enqueue_error {
    JET_ENQUEUE_FAILURE = -101,
    JET_INVALID_QUEUE = -102,
    JET_INVALID_NDRANGE = -160,
    JET_INVALID_EVENT_WAIT_LIST = -57,
    JET_DEVICE_QUEUE_FULL = -161,
    JET_INVALID_ARG_SIZE = -51,
    JET_EVENT_ALLOCATION_FAILURE = -100,
    JET_OUT_OF_RESOURCES = -5,
};

enum {
    /* CLK_NULL_EVENT. A valid event is a number above 0. */
    JET_NULL_EVENT = -1,
    /* In place of a block's number, for a marker. */
    JET_NO_BLOCK = -1,
};

enum jet_block_question {
    JET_BLOCK_GROUP_SIZE,
    JET_BLOCK_GROUP_MULTIPLE,
    JET_BLOCK_SUB_GROUP_SIZE,
    JET_BLOCK_SUB_GROUP_COUNT,
};

/* An ndrange_t. A local size of 0 leaves the choice open. */
struct jet_ndrange {
    unsigned int dimensions;
    unsigned long offset[3];
    unsigned long global_size[3];
    unsigned long local_size[3];
};
