/* Estimates of what a function costs, in rough cycles weighted by loop depth. */
#pragma once

#include "compiler/vectorize/shapes.h"

struct jet_estimate {
    double scalar; /* for one work-item */
    double vector; /* for one vector of them */
    unsigned size; /* instructions per part, with short vectors counted by their elements */
    bool has_loops;
    bool diverges; /* in its hottest loop */
    bool may_spin; /* a loop waits on an atomic or volatile value, which another lane may have to change */
    bool shares_across_rows; /* its hottest loop loads what several rows, or several columns, need */
    unsigned carried;        /* vector registers that its hottest loop carries round, per part */
    unsigned loop_size;
};

struct jet_estimate jet_estimate(const struct jet_shapes *shapes);
