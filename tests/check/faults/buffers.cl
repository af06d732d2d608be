// Buffers have 64 ints, and so has the range, in groups of 32. planted.c says how to read these files.

kernel void write_past_end(global int *a)
{
    int i = get_global_id(0);
    a[i + BAD] = i;
    //! error: write out of bounds in kernel 'write_past_end'
    //> work-item 63, local id 31 in group 1, writes 4 bytes at offset 256 of argument 'a', a buffer of 256 bytes
}

kernel void read_before_start(global int *a, global const int *b)
{
    int i = get_global_id(0);
    if (i >= 1 - BAD)
        a[i] = b[i - 1];
    //! error: read out of bounds
    //> work-item 0, local id 0 in group 0, reads 4 bytes at offset -4 of argument 'b', a buffer of 256 bytes
}

kernel void unsigned_index_wraps(global int *a, global const int *b)
{
    uint i = get_global_id(0);
    if (i >= 1 - BAD)
        a[i] = b[i - 1];
    //! error: read out of bounds
    //> work-item 0, * reads 4 bytes at offset 17179869180 of argument 'b'*
}

kernel void index_is_4_gib_off(global int *a)
{
    size_t i = get_global_id(0);
    a[i + (i == 9 ? BAD * (1UL << 30) : 0)] = 1;
    //! error: write out of bounds
    //> work-item 9, * at offset 4294967332 of argument 'a'*
}

kernel void loop_runs_once_too_often(global int *a, global const int *b, int n)
{
    int sum = 0;
    for (int j = 0; j < n + BAD; j++)
        sum += b[j];
    //! error: read out of bounds
    //> * reads 4 bytes at offset 256 of argument 'b'*
    a[get_global_id(0)] = sum;
}

kernel void index_from_data(global int *a, global const int *b)
{
    int i = get_global_id(0);
    a[b[i] == 40 ? 63 + 37 * BAD : b[i] / 2] = 1;
    //! error: write out of bounds
    //> work-item 40, local id 8 in group 1, writes 4 bytes at offset 400 of argument 'a'*
}

kernel void access_straddles_end(global char *a)
{
    if (get_global_id(0) == 5)
        *(global short3 *)(a + 240) = (short3)(*(global int *)(a + 252 + BAD));
    //! error: read out of bounds
    //> work-item 5, * reads 4 bytes at offset 253 of argument 'a'*
}

kernel void past_sub_buffer(global int *part)
{
    part[get_global_id(0) + BAD] = 1;
    //! error: write out of bounds
    //> work-item 63, * at offset 256 of argument 'part', a sub-buffer of 256 bytes
}

kernel void past_constant_buffer(global int *a, constant int *table)
{
    int i = get_global_id(0);
    a[i] = table[63 - i - BAD];
    //! error: read out of bounds
    //> work-item 63, * at offset -4 of argument 'table'*
}

kernel void chosen_by_select(global int *a, global int *b)
{
    int i = get_global_id(0);
    global int *p = i % 2 ? b + BAD : a;
    p[i] = 1;
    //! error: write out of bounds
    //> work-item 63, * at offset 256 of argument 'b'*
}

kernel void swapped_in_a_loop(global int *a, global int *b, int n)
{
    global int *from = a, *to = b;
    int i = get_global_id(0);
    for (int step = 0; step < n; step++) {
        to[i + (i == 63 && step == 5) * BAD] = from[i] + 1;
        //! error: write out of bounds
        //> work-item 63, * at offset 256 of argument 'a'*
        global int *other = from;
        from = to;
        to = other;
    }
}

kernel void walking_pointer(global int *a, global const int *b, int n)
{
    int sum = 0;
    for (global const int *p = b + get_global_id(0); p < b + n + BAD; p += 7)
        sum += *p;
    //! error: read out of bounds
    //> * at offset 256 of argument 'b'*
    a[get_global_id(0)] = sum;
}

struct view {
    global int *data;
    int first;
};

void put(const struct view *view, int i)
{
    view->data[view->first + i] = 1;
    //! error: write out of bounds in kernel 'pointer_in_struct'
    //> work-item 63, * at offset 256 of argument 'a'*
}

kernel void pointer_in_struct(global int *a)
{
    struct view view = {a, BAD};
    put(&view, get_global_id(0));
}

kernel void pointer_in_private_array(global int *a, global int *b)
{
    int i = get_global_id(0);
    global int *both[] = {a, b};
    both[i % 2][i + BAD] = 1;
    //! error: write out of bounds
    //> work-item 63, * at offset 256 of argument 'b'*
}

kernel void pointer_from_integer(global int *a)
{
    ulong address = (ulong)a + 4 * (get_global_id(0) + BAD);
    *(global int *)address = 1;
    //! error: write out of bounds
    //> work-item 63, * at offset 256 of argument 'a'*
}

kernel void null_argument(global int *a, global int *none)
{
    int i = get_global_id(0);
    if (i == 3 && (BAD || none))
        a[i] = none[i];
    //! error: read through a null pointer
    //> work-item 3, * reads 4 bytes at offset 12 of argument 'none', a null pointer
}

kernel void null_on_one_path(global int *a)
{
    int i = get_global_id(0);
    global int *p = 0;
    if (i != 7 || !BAD)
        p = a;
    p[i] = 1;
    //! error: write through a null pointer
    //> work-item 7, * writes 4 bytes at offset 28 of a null pointer
}

kernel void pointer_never_set(global int *a)
{
    global int *p;
    if (!BAD)
        p = a;
    p[get_global_id(0)] = 1;
    //! error: write through an invalid pointer
    //> * of an uninitialized pointer
}

kernel void writes_read_only_buffer(global int *a, global int *input)
{
    int i = get_global_id(0);
    a[i] = input[i];
    if (i == 2 && BAD)
        input[i] = -1;
    //! error: write to read-only memory
    //> work-item 2, * writes 4 bytes at offset 8 of argument 'input', a buffer of 256 bytes
}

typedef struct {
    int key;
    float values[3];
} record;

kernel void copies_struct(global record *a, global const record *b)
{
    int i = get_global_id(0);
    if (i < 16)
        a[i] = b[i + BAD];
    //! error: read out of bounds
    //> work-item 15, * reads 16 bytes at offset 256 of argument 'b'*
}

kernel void search_finds_nothing(global int *a, global const int *b)
{
    int j = 0;
    while (b[j] != 63 + BAD)
        //! error: read out of bounds
        //> * at offset 256 of argument 'b'*
        j++;
    a[get_global_id(0)] = j;
}
