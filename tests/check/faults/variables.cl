// Private, local, constant and global variables.

kernel void private_array(global int *a)
{
    int i = get_global_id(0);
    int counts[8] = {0};
    counts[i == 20 ? 7 + BAD : i % 8] = i;
    //! error: write out of bounds
    //> work-item 20, * writes 4 bytes at offset 32 of 'counts', a private variable of 32 bytes
    a[i] = counts[a[i] % 8];
}

int last_of(const int *values, int count)
{
    return values[count - 1 + BAD];
    //! error: read out of bounds
    //> * reads 4 bytes at offset 12 of 'three', a private variable of 12 bytes
}

kernel void private_array_at_fixed_index(global int *a)
{
    int three[] = {1, 2, get_global_id(0)};
    a[get_global_id(0)] = last_of(three, 3);
}

kernel void private_array_in_unrolled_loop(global int *a)
{
    int window[4];
    for (int j = 0; j < 4 + BAD; j++)
        window[j] = a[get_global_id(0)] + j;
    //! error: write out of bounds
    //> * at offset 16 of 'window', a private variable of 16 bytes
    a[get_global_id(0)] = window[0] + window[3];
}

kernel void local_array(global int *a)
{
    local int tile[32];
    int i = get_local_id(0);
    tile[i + BAD] = i;
    //! error: write out of bounds
    //> * local id 31 in group ?, writes 4 bytes at offset 128 of 'tile', a local variable of 128 bytes
    barrier(CLK_LOCAL_MEM_FENCE);
    a[get_global_id(0)] = tile[31 - i];
}

kernel void local_matrix(global int *a)
{
    local int tile[4][8];
    int i = get_local_id(0);
    tile[i / 8][i % 8] = i;
    barrier(CLK_LOCAL_MEM_FENCE);
    a[get_global_id(0)] = BAD ? tile[i % 8][i / 8] : tile[i % 4][i / 4];
    //! error: read out of bounds
    //> * of 'tile', a local variable of 128 bytes
}

kernel void local_argument(global int *a, local int *scratch)
{
    int i = get_local_id(0);
    scratch[i] = i;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (i < 31 + BAD)
        a[get_global_id(0)] = scratch[i + 1];
    //! error: read out of bounds
    //> * local id 31 * reads 4 bytes at offset 128 of argument 'scratch', local memory of 128 bytes
}

constant int primes[] = {2, 3, 5, 7, 11};

kernel void constant_array(global int *a)
{
    int i = get_global_id(0);
    a[i] = primes[i % (5 + BAD)];
    //! error: read out of bounds
    //> * at offset 20 of 'primes', a constant variable of 20 bytes
}

typedef struct {
    int items[4];
} quad;

kernel void value_argument(global int *a, quad value)
{
    int i = get_global_id(0);
    a[i] = value.items[i % (4 + BAD)];
    //! error: read out of bounds
    //> * at offset 16 of *'value', * of 16 bytes
}

#if __OPENCL_C_VERSION__ >= 200
global int totals[64];

kernel void global_array(void)
{
    totals[get_global_id(0) + BAD] = 1;
    //! error: write out of bounds
    //> work-item 63, * at offset 256 of 'totals', a global variable of 256 bytes
}

kernel void generic_pointer(global int *a)
{
    local int tile[32];
    int i = get_local_id(0);
    int *p = i % 2 ? (int *)tile + BAD : (int *)a + 32 * get_group_id(0);
    p[i] = 1;
    //! error: write out of bounds
    //> * local id 31 * at offset 128 of 'tile', a local variable of 128 bytes
}
#endif

kernel void assumes_that_an_index_fits(global int *a, global const int *b)
{
    local int tile[32];
    tile[get_local_id(0)] = 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    uint i = b[get_local_id(0)] + BAD;
    __builtin_assume(i < 32);
    a[get_global_id(0)] = tile[i];
    //! error: read out of bounds
}
