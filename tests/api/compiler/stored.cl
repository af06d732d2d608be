/* The source of version_1.bin and version_2.bin. */
typedef struct {
    int slope, offset;
} line;

constant int squares[] = {1, 4, 9, 16};

kernel void k(global int *out, line f, local int *tile)
{
    size_t i = get_local_id(0);
    tile[i] = mad24(f.slope, convert_int_rte(sqrt((float)squares[i])), f.offset);
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = tile[get_local_size(0) - 1 - i];
}
