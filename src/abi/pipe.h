/*
 * A pipe as kernels see it: this struct, and then a ring of packets. Both C and OpenCL C include this file.
 *
 * Packets are numbered as they come, modulo 2^32. Writers claim numbers at one end and readers at the other.
 * An end that has too few left takes over those that the other has committed, if no claim is open there.
 */
#pragma once

/* The numbers that an end may still claim: how many, and the one after the last. So a claim is a subtraction.
 */
#define JET_PIPE_WINDOW(room, limit) ((unsigned long)(room) << 32 | (limit))

enum {
    JET_MAX_PIPE_PACKETS = 0x7fffffff,
    JET_MAX_PACKET_SIZE = 1 << 16,
    /* Two cache lines, which CPUs fetch together. */
    JET_PIPE_SPACING = 128,
};

struct __attribute__((aligned(JET_PIPE_SPACING))) jet_pipe_end {
    unsigned long window;
    unsigned int committed; /* how many packets */
};

struct jet_pipe {
    unsigned int packet_size;
    unsigned int max_packets;
    unsigned int ring_mask; /* the ring has one more place than this, a power of two */
    struct jet_pipe_end writers;
    struct jet_pipe_end readers;
};
