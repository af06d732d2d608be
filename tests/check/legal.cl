// Correct kernels that a careless checker would report. They run as those in faults/ do.

kernel void pointers_leave_and_come_back(global int *a, global const int *b, int n)
{
    global const int *from_one = b - 1;
    global int *far = a + 1000 * n;
    int i = get_global_id(0);
    far[i - 1000 * n] = from_one[i + 1];
}

kernel void stored_pointers_leave_and_come_back(global int *a, global int *b)
{
    int i = get_global_id(0);
    global int *ends[] = {a + 64, b - 1000};
    ends[i % 2][i % 2 ? 1000 + i : i - 64] = 1;
}

kernel void integer_leads_to_another_buffer(global int *a, global int *b)
{
    volatile long distance[2] = {0, (long)b - (long)a};
    int i = get_global_id(0);
    ((global int *)((ulong)a + distance[i % 2]))[i] = 1;
}

kernel void stored_pointers_to_variables(global int *a)
{
    local int tile[32];
    local int *local halves[2];
    int i = get_local_id(0), first = 1, second = 2;
    if (i < 2)
        halves[i] = tile + 16 * i;
    barrier(CLK_LOCAL_MEM_FENCE);
    halves[i / 16][i % 16] = i;
    int *choices[] = {&first, &second};
    a[get_global_id(0)] = *choices[i % 2] + tile[i];
}

kernel void idle_work_items_are_far_out(global int *a, global const int *b, global int *none)
{
    int i = get_global_id(0);
    if (i % 8 == 3 && i < 20)
        a[3 * i] = b[63 - 3 * i] + (none ? none[i] : 0);
}

kernel void last_three_elements(global int *a, global const int *b)
{
    if (get_global_id(0) == 0)
        vstore3(vload3(0, b + 61), 0, a + 61);
}

kernel void copies_nothing_from_nowhere(global const int *b, local int *scratch, int n)
{
    prefetch(b + 1000, 1000);
    event_t copied = async_work_group_copy(scratch, b + 1000, n - 64, 0);
    wait_group_events(1, &copied);
}

kernel void barrier_under_test_that_all_pass(global int *a, global const int *b)
{
    int i = get_global_id(0);
    for (int j = 0; j <= b[i] / 32; j++)
        barrier(CLK_LOCAL_MEM_FENCE);
    if (i >= 32)
        return;
    barrier(CLK_LOCAL_MEM_FENCE);
    a[i] = 1;
}

typedef struct {
    int key, value, spare[6];
} entry;

kernel void all_write_the_same(global int *a, global const entry *b)
{
    local int found;
    local float4 colour;
    local entry best;
    found = 0;
    colour = (float4)(1, 2, 3, 4);
    best = b[1];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (a[get_global_id(0)] % 3 == 0)
        found = 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    a[get_global_id(0)] = found + best.key + colour.y;
}

kernel void neighbouring_bytes(global int *a, local uchar *scratch)
{
    int i = get_local_id(0);
    scratch[i] = i;
    ((local ushort *)scratch)[16 + i] = i;
    scratch[i] += 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    a[get_global_id(0)] = ((local int *)scratch)[i / 2];
}

kernel void components_of_one_vector(global int *a)
{
    local int4 points[32];
    local int8 shared;
    int i = get_local_id(0), next = (i + 1) % 32;
    points[i] = (int4)(i, 2 * i, 0, 0);
    barrier(CLK_LOCAL_MEM_FENCE);
    points[i].zw = points[next].yx;
    points[i].w += points[next].x;
    if (i == 0)
        shared.lo = (int4)(1, 2, 3, 4);
    if (i == 1)
        shared.hi = (int4)(5, 6, 7, 8);
    barrier(CLK_LOCAL_MEM_FENCE);
    points[i] = points[i].wzyx;
    /* A wrong value makes a fault. */
    bool is_right = all(points[i] == (int4)(2 * next, 2 * next, 2 * i, i)) && all(shared.s27 == (int2)(3, 8));
    a[is_right ? get_global_id(0) : -1] = 1;
}

kernel void atomics_meet(global int *a, local int *scratch)
{
    local atomic_int count;
    int i = get_local_id(0);
    if (i == 0)
        atomic_init(&count, 0);
    barrier(CLK_LOCAL_MEM_FENCE);
    scratch[atomic_fetch_add(&count, 1)] = atomic_load_explicit(&count, memory_order_relaxed);
    barrier(CLK_LOCAL_MEM_FENCE);
    a[get_global_id(0)] = scratch[i];
}

kernel void last_to_finish_sums(global int *a, local int *scratch)
{
    local atomic_int done;
    if (get_local_id(0) == 0)
        atomic_init(&done, 0);
    barrier(CLK_LOCAL_MEM_FENCE);
    scratch[get_local_id(0)] = 1;
    if (atomic_fetch_add_explicit(&done, 1, memory_order_acq_rel, memory_scope_work_group) == 31)
        for (int i = 0; i < 32; i++)
            a[get_group_id(0)] += scratch[i];
}

kernel void groups_reuse_local_memory(global int *a, local int *scratch)
{
    int place = (get_local_id(0) + get_group_id(0)) % 32;
    scratch[place] = get_global_id(0);
    a[get_global_id(0)] = scratch[place];
}

kernel void epochs_wrap_around(global int *a, local int *scratch)
{
    int i = get_local_id(0);
    for (int step = 0; step < 4200; step++) {
        if (step % 1023 == 0 || step % 1024 == 0)
            scratch[(i + step + step / 1000) % 32] = step;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    a[get_global_id(0)] = scratch[i];
}

kernel void all_raise_one_flag(global int *a, global float4 *b)
{
    a[0] = 77;
    b[get_global_id(0) % 2] = (float4)(1, 2, 3, 4);
}

kernel void components_of_one_global_vector(global int4 *a)
{
    int i = get_global_id(0);
    if (i < 16)
        a[i].x = i + 100;
    else if (i < 32)
        a[i - 16].yz += a[i - 16].w;
}

kernel void last_group_sums(global int *a, global int *b)
{
    local bool is_last;
    if (get_local_id(0) == 0) {
        a[get_group_id(0)] = 5;
        mem_fence(CLK_GLOBAL_MEM_FENCE);
        is_last = atomic_inc(b) == 1;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (is_last && get_local_id(0) == 1)
        a[2] = a[0] + a[1];
}

kernel void adds_floats_by_exchange(volatile global int *a)
{
    int old;
    do
        old = *a;
    while (atomic_cmpxchg(a, old, as_int(as_float(old) + 1)) != old);
}

kernel void sub_group_passes_data_on(global int *a, global int *b)
{
    int i = get_global_id(0);
    a[i] = i + 1;
    sub_group_barrier(CLK_GLOBAL_MEM_FENCE);
    b[i] = a[i ^ 1];
}

typedef struct {
    char tag;
    int value;
    short small;
} padded;

kernel void copies_padding_and_unset_values(global padded *a, global int *b, global const int *fresh)
{
    local padded staged[32];
    int i = get_global_id(0), l = get_local_id(0), never;
    padded own;
    own.tag = 1;
    own.value = i + 1;
    staged[l] = own;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (i < 16 && staged[l + 1].value > staged[l + 1].tag)
        a[i] = staged[l + 1];
    b[i] = i % 2 ? fresh[i] : never;
}

kernel void computes_with_unset_values_and_drops_them(global int *a, global const int *fresh)
{
    int i = get_global_id(0);
    int twice = 2 * fresh[i], wanted = i < 32;
    float3 point = vload3(0, (global const float *)fresh + 29);
    a[i] = select(0, twice, wanted) + wanted * twice + (twice & -wanted) + length(point);
}

kernel void packs_fields_into_an_unset_word(global int *a, global uint *fresh)
{
    int i = get_global_id(0);
    uint word;
    word = (word & ~0xf) | (i & 0xf);
    fresh[i] = (fresh[i] & 0xffff0000) | i;
    union {
        uint whole;
        uchar bytes[4];
    } parts;
    parts.bytes[1] = i;
    if ((word & 0xf) == 3 || (fresh[i] & 0xffff) == 9 || (parts.whole >> 8 & 0xff) == 7)
        a[i] = 1;
}

kernel void sets_memory_through_chosen_pointers(global int *a, global int *fresh, local int *scratch)
{
    local int other[32];
    int i = get_global_id(0), l = get_local_id(0), own[2];
    (a[i] >= 0 ? fresh : a)[i] = 1;
    (a[i] >= 0 ? scratch : other)[l] = 2;
    *(a[i] >= 0 ? &own[a[i] / 64] : &l) = 3;
    a[i] = fresh[i] + scratch[l] + own[0];
}

kernel void packed_members_lie_anywhere(global int *a, global const char *b)
{
    struct __attribute__((packed)) pair {
        char first;
        int second;
    };
    a[get_global_id(0)] = ((global const struct pair *)b)[get_local_id(0)].second;
}

kernel void shuffles_a_local_array_that_fits_in_registers(global int *a)
{
    local uchar table[32];
    int i = get_global_id(0), l = get_local_id(0);
    table[l] = ~l;
    barrier(CLK_LOCAL_MEM_FENCE);
    a[i] = table[a[i] * 7 & 31] + 1;
}
