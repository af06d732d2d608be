// Ray tracing with float3 and structs. Up to 0.2% of the values may miss, because a ray that grazes
// a sphere hits it or not depending on rounding.
#include "workload.h"

#include <stdbool.h>

enum {
    SPHERES = 32,
    BOUNCES = 3,
    SAMPLES = 16384
};
static const double MIN_DISTANCE = 0.01, AMBIENT = 0.15;
static const double TOLERANCE = 2e-3;

typedef struct {
    cl_float3 centre;
    cl_float3 colour;
    cl_float radius;
    cl_float reflectivity;
} Sphere;

typedef struct {
    cl_float3 eye;
    cl_float3 to_light;
    cl_float3 sky;
} View;

typedef struct {
    double x, y, z;
} Vector;

static const View VIEW = {
    .eye = {{0, 0, -9}}, .to_light = {{0.48f, 0.64f, -0.6f}}, .sky = {{0.4f, 0.6f, 0.9f}}};

static int width, height;
static Sphere *spheres;
static cl_float4 *pixels;

static void setup(Job *job)
{
    width = job_size(job, 512, 50);
    height = job_size(job, 384, 37);
    spheres = job_buffer(job, ROLE_INPUT, SPHERES, sizeof *spheres);
    pixels = job_buffer(job, ROLE_OUTPUT, width * height, sizeof *pixels);
    for (int i = 0; i < SPHERES; i++) {
        rng_fill_floats(spheres[i].centre.s, 3, -3.5f, 3.5f);
        rng_fill_floats(spheres[i].colour.s, 3, 0.2f, 1);
        spheres[i].radius = rng_float(0.4f, 1);
        spheres[i].reflectivity = rng_float(0.1f, 0.6f);
    }
    JOB_LAUNCH(job, "raytrace", grid_2d(width, height, 8, 8), arg_mem(spheres), arg_mem(pixels),
               arg_value(&VIEW, sizeof VIEW), arg_int(SPHERES), arg_int(BOUNCES), arg_int(width),
               arg_int(height));
}

static Vector widen(cl_float3 v)
{
    return (Vector){v.s[0], v.s[1], v.s[2]};
}

static double dot(Vector a, Vector b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static Vector add_scaled(Vector a, double scale, Vector b)
{
    return (Vector){a.x + scale * b.x, a.y + scale * b.y, a.z + scale * b.z};
}

static Vector normalise(Vector v)
{
    return add_scaled((Vector){0}, 1 / sqrt(dot(v, v)), v);
}

static const Sphere *nearest_hit(Vector origin, Vector direction, double *distance)
{
    const Sphere *nearest = NULL;
    *distance = INFINITY;
    for (const Sphere *sphere = spheres; sphere < spheres + SPHERES; sphere++) {
        Vector offset = add_scaled(widen(sphere->centre), -1, origin);
        double along = dot(offset, direction);
        double discriminant = along * along - dot(offset, offset) + (double)sphere->radius * sphere->radius;
        if (discriminant <= 0)
            continue;
        double t = along - sqrt(discriminant);
        if (t > MIN_DISTANCE && t < *distance) {
            *distance = t;
            nearest = sphere;
        }
    }
    return nearest;
}

static Vector trace(int x, int y)
{
    Vector origin = widen(VIEW.eye), to_light = widen(VIEW.to_light), colour = {0};
    Vector direction = normalise((Vector){x - 0.5 * width, 0.5 * height - y, width});
    double weight = 1, distance;
    for (int bounce = 0; bounce < BOUNCES; bounce++) {
        const Sphere *sphere = nearest_hit(origin, direction, &distance);
        if (!sphere)
            return add_scaled(colour, weight, widen(VIEW.sky));
        origin = add_scaled(origin, distance, direction);
        Vector normal = normalise(add_scaled(origin, -1, widen(sphere->centre)));
        bool shadowed = nearest_hit(origin, to_light, &distance) != NULL;
        double light = AMBIENT + (shadowed ? 0 : fmax(dot(normal, to_light), 0));
        colour = add_scaled(colour, weight * (1 - sphere->reflectivity) * light, widen(sphere->colour));
        weight *= sphere->reflectivity;
        direction = add_scaled(direction, -2 * dot(direction, normal), normal);
    }
    return colour;
}

static void verify(const Job *job, Check *check)
{
    const cl_float4 *got = job_result(job, pixels);
    for (int sample = 0; sample < SAMPLES; sample++) {
        int at = check_sample_index(sample, width * height);
        Vector colour = trace(at % width, at / width);
        double want[4] = {colour.x, colour.y, colour.z, 1};
        for (int c = 0; c < 4; c++)
            check_close(check, at, got[at].s[c], want[c], TOLERANCE);
    }
}

const Workload workload_raytrace = {
    .name = "raytrace", .setup = setup, .verify = verify, .outlier_share = 0.002};
