/* Estimates of what a function costs, in rough cycles. */
#pragma once

#include "compiler/analysis/shapes.h"

/* The hottest loop without the loops inside it or, if there is none, the whole function. For one part. */
struct jet_hot_spot {
    double work;        /* cycles, if nothing had to wait */
    double shared_work; /* and those that a bundle spends once */
    double longest;     /* the longest chain of dependent instructions */
    double carried;     /* the longest that goes from one turn to the next */
    unsigned size;      /* instructions that parts do not share */
    unsigned pressure;  /* registers in use at once */
    unsigned streams;   /* its accesses of whole vectors in global memory */
    unsigned run;       /* the most bytes that one of those takes; 0 unless it is a loop that ids alone end */
    bool diverges;
    bool goes_apart;         /* it gathers or scatters */
    bool chases;             /* what it gathers decides where it gathers next */
    bool combines_updates;   /* it has a locked update that the whole bundle shares */
    bool shares_across_rows; /* it loads vectors that several rows need */
};

struct jet_estimate {
    /* Weighted by loop depth. */
    double scalar;  /* for one work-item */
    double vector;  /* for one vector of them */
    unsigned apart; /* accesses that take the lanes one by one */
    double strided; /* the part of that which moves lanes that are evenly spaced and far apart */
    double narrow;  /* the part of that which is on vectors of 8-bit or 16-bit integers */
    unsigned size;  /* instructions per part, with short vectors counted by their elements */
    bool has_loops;
    bool diverges;
    bool may_spin; /* a loop waits on an atomic or volatile value, which another lane may have to change */
    struct jet_hot_spot hot;
};

struct jet_estimate jet_estimate(const struct jet_shapes *shapes);
/* Of one run of the instruction, for one vector. */
double jet_vector_cost(const struct jet_shapes *shapes, LLVMValueRef instruction);
