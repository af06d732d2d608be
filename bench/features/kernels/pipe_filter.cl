// The first stage passes on the points of a batch that lie in the unit circle. The second gives each its height.
kernel void keep_inside(global const float2 *points, global float *heights, write_only pipe int kept,
                        global int *counts, int batch)
{
    int i = batch * get_global_size(0) + get_global_id(0);
    heights[i] = 0;
    if (dot(points[i], points[i]) < 1 && write_pipe(kept, &i) == 0)
        atomic_inc(&counts[batch]);
}

kernel void lift(global const float2 *points, global float *heights, read_only pipe int kept,
                 global const int *counts, int batch)
{
    int i;
    if (get_global_id(0) < counts[batch] && read_pipe(kept, &i) == 0)
        heights[i] = 1 - dot(points[i], points[i]);
}
