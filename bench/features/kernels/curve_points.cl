// Each work-item has a quadratic curve, and enqueues a child with a work-item for each of its points.
kernel void curve_points(global const float2 *controls, global const int *starts, global float2 *points)
{
    int curve = get_global_id(0);
    int first = starts[curve], count = starts[curve + 1] - first;
    float2 a = controls[3 * curve], b = controls[3 * curve + 1], c = controls[3 * curve + 2];
    enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(count), ^{
        int i = get_global_id(0);
        float t = (float)i / (count - 1), s = 1 - t;
        points[first + i] = s * s * a + 2 * s * t * b + t * t * c;
    });
}
