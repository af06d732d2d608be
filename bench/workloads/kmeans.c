// K-means assignment. Coordinates are multiples of 1/64, so distances and labels are exact.
#include "workload.h"

enum {
    CLUSTERS = 32,
    FEATURES = 20,
    SAMPLES = 8192
};

static int n;
static float *points, *centroids;
static int *labels;

static void fill_coordinates(float *values, int count)
{
    for (int i = 0; i < count; i++)
        values[i] = (float)rng_below(256) / 64;
}

static void setup(Job *job)
{
    n = job_size(job, 100000, 1000);
    points = job_buffer(job, ROLE_INPUT, n * FEATURES, sizeof *points);
    centroids = job_buffer(job, ROLE_INPUT, CLUSTERS * FEATURES, sizeof *centroids);
    labels = job_buffer(job, ROLE_OUTPUT, n, sizeof *labels);
    fill_coordinates(points, n * FEATURES);
    fill_coordinates(centroids, CLUSTERS * FEATURES);
    JOB_LAUNCH(job, "kmeans_assign", grid_1d(n, 256), arg_mem(points), arg_mem(centroids), arg_mem(labels),
               arg_int(n), arg_int(CLUSTERS), arg_int(FEATURES));
}

static int nearest_centroid(int point)
{
    int nearest = 0;
    double nearest_distance = INFINITY;
    for (int c = 0; c < CLUSTERS; c++) {
        double distance = 0;
        for (int f = 0; f < FEATURES; f++) {
            double difference = points[f * n + point] - centroids[c * FEATURES + f];
            distance += difference * difference;
        }
        if (distance < nearest_distance) {
            nearest_distance = distance;
            nearest = c;
        }
    }
    return nearest;
}

static void verify(const Job *job, Check *check)
{
    const int *got = job_result(job, labels);
    for (int sample = 0; sample < SAMPLES; sample++) {
        int i = check_sample_index(sample, n);
        check_exact(check, i, got[i], nearest_centroid(i));
    }
}

const Workload workload_kmeans = {.name = "kmeans", .setup = setup, .verify = verify};
