// Memory that kernels know by its address. `links` holds pointers: see planted.c.

kernel void past_allocation(global int *shared)
{
    shared[get_global_id(0) + BAD] = 1;
    //! error: write out of bounds
    //> work-item 63, * at offset 256 of argument 'shared', an allocation of 256 bytes
}

kernel void before_inner_pointer(global int *middle)
{
    int i = get_global_id(0);
    middle[i - 32 - BAD] = 1;
    //! error: write out of bounds
    //> work-item 0, * at offset -4 of argument 'middle', an allocation of 256 bytes
}

typedef struct {
    global int *start, *end, *null, *host, *unmapped, *sealed;
} pointers;

kernel void loaded_pointer(global const pointers *links)
{
    links->start[get_global_id(0) + BAD] = 1;
    //! error: write out of bounds
    //> work-item 63, * at offset 256 of an allocation of 256 bytes at 0x*
}

kernel void loaded_end_pointer(global const pointers *links)
{
    int i = get_global_id(0);
    links->end[BAD - 1 - i] = 1;
    //! error: write out of bounds
    //> work-item 0, * at offset 256 of an allocation of 256 bytes at 0x*
}

kernel void loaded_null_pointer(global int *a, global const pointers *links)
{
    int i = get_global_id(0);
    a[i] = (i == 11 && BAD ? links->null : links->host)[i];
    //! error: read through a null pointer
    //> work-item 11, * reads 4 bytes at offset 44 of a null pointer
}

kernel void loaded_wild_pointer(global const pointers *links)
{
    int i = get_global_id(0);
    (i == 12 && BAD ? links->unmapped : links->host)[i] = 1;
    //! error: write through an invalid pointer
    //> work-item 12, * at offset 48 of a pointer to no memory at 0x*
}

kernel void sealed_host_memory(global int *a, global const pointers *links)
{
    int i = get_global_id(0);
    a[i] = links->sealed[i];
    if (i == 13 && BAD)
        links->sealed[i] = 1;
    //! error: write to read-only memory
    //> work-item 13, * of host memory of * bytes at 0x*
}

kernel void past_host_mapping(global int *host)
{
    host[get_global_id(0) + BAD] = 1;
    //! error: write out of bounds
    //> work-item 63, * of argument 'host', host memory of * bytes
}
