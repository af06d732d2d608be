/* What the compiler is asked to make of a program. With the program's digest, it is the cache's key. */
#pragma once

#include "abi/kernel.h"
#include "formats/wire.h"

enum {
    /* In place of a kernel's index: the object that defines the program's global variables. */
    JET_ORDER_VARIABLES = -1,
};

enum jet_product {
    JET_PRODUCT_OBJECT,
    JET_PRODUCT_ASSEMBLY,
    JET_PRODUCT_IR,
    JET_PRODUCT_REPORT,
    JET_PRODUCT_JSON_REPORT,
};

struct jet_emit_order {
    int32_t kernel;
    enum jet_product product;
    enum jet_tier tier;
    uint32_t width;           /* work-items per bundle; 0 leaves it to the plan */
    uint32_t checked;         /* a set of abi/check_kinds.h */
    uint32_t has_time_limit;  /* see abi/deadline.h */
    uint32_t absent_features; /* see support/host_cpu.h */
    char cpu[32];             /* LLVM's name for it; empty for the host's */
    struct jet_plan plan;
    struct jet_launch_facts facts;
};

/* Equal orders give equal bytes. */
void jet_write_order(struct jet_bytes *bytes, const struct jet_emit_order *order);
/* False if the bytes are not one order. */
bool jet_read_order(struct jet_blob bytes, struct jet_emit_order *order);
