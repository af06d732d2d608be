/* The types of generated values. Stored floating-point numbers are clamped, so no NaN's bits are ever seen.
 */
#pragma once

#include <stdbool.h>

/* Each signed integer type is followed by its unsigned one. */
enum scalar {
    INT,
    UINT,
    CHAR,
    UCHAR,
    SHORT,
    USHORT,
    LONG,
    ULONG,
    HALF,
    FLOAT,
    DOUBLE,
    BOOL,
    RECORD
};

struct type {
    enum scalar scalar;
    unsigned count;
};

#define SCALAR(scalar) ((struct type){scalar, 1})

/* It has no padding, whose bytes could differ between two right results. */
#define RECORD_DEFINITION "typedef struct { long l; int i[3]; short s; uchar c[2]; uint2 v; } record;\n"

struct field {
    const char *name;
    struct type type;
    unsigned length; /* 0 unless it is an array */
};

enum {
    FIELD_COUNT = 5,
};

extern const struct field record_fields[FIELD_COUNT];

const char *type_name(struct type type);
unsigned type_size(struct type type);
bool is_integer(struct type type);
bool is_floating(struct type type);
bool same_type(struct type a, struct type b);
/* The type in which arithmetic on an integer type wraps around. */
struct type wrapping_type(struct type type);
struct type random_integer_type(void);
struct type random_type(void);
/* The name of a type to compute indices in. */
const char *random_index_type(void);

const char *constant(struct type type);
/* Picks or repeats components if the counts differ. */
const char *converted(const char *value, struct type from, struct type to);
