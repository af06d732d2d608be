/* Ray-marches a three-dimensional slice of a quaternion Julia set, one work-item per pixel. */

#define FLOOR_HEIGHT (-1.05f)
#define BOUNDING_RADIUS 1.5f
#define HORIZON 14.0f
#define SURFACE 0.0008f

/* A lower bound on the distance to the set, from how fast z -> z^2 + c escapes. */
float distance_to_set(float3 point)
{
    float from_centre = length(point);
    if (from_centre > BOUNDING_RADIUS + 0.2f)
        return from_centre - BOUNDING_RADIUS;

    const float4 c = (float4)(-0.2f, 0.8f, 0.0f, 0.0f);
    float4 z = (float4)(point, 0.0f);
    float norm = dot(z, z);
    float derivative_norm = 1.0f;
    for (int i = 0; i < 9 && norm < 16.0f; i++) {
        derivative_norm *= 4.0f * norm;
        z = (float4)(z.x * z.x - dot(z.yzw, z.yzw), 2.0f * z.x * z.yzw) + c;
        norm = dot(z, z);
    }
    return 0.25f * sqrt(norm / derivative_norm) * log(norm);
}

float distance_to_scene(float3 point)
{
    return fmin(distance_to_set(point), point.y - FLOOR_HEIGHT);
}

float3 normal_at(float3 point)
{
    float here = distance_to_scene(point);
    return normalize((float3)(distance_to_scene(point + (float3)(SURFACE, 0.0f, 0.0f)) - here,
                              distance_to_scene(point + (float3)(0.0f, SURFACE, 0.0f)) - here,
                              distance_to_scene(point + (float3)(0.0f, 0.0f, SURFACE)) - here));
}

/* How much of the sun is seen: a ray that only just misses the set lies in the penumbra. */
float sunlight_at(float3 point, float3 sun)
{
    float light = 1.0f;
    float travelled = 0.02f;
    for (int i = 0; i < 64 && light > 0.0f && travelled < 4.0f; i++) {
        float3 probe = point + travelled * sun;
        float clearance = distance_to_set(probe);
        if (length(probe) < BOUNDING_RADIUS + 0.2f)
            light = fmin(light, 14.0f * clearance / travelled);
        travelled += clamp(clearance, 0.01f, 0.15f);
    }
    return fmax(light, 0.0f);
}

float3 shade(float3 point, float3 ray)
{
    const float3 sun = normalize((float3)(-0.55f, 0.75f, 0.45f));
    float3 normal = normal_at(point);
    float3 colour = (float3)(0.30f, 0.34f, 0.40f);
    if (point.y > FLOOR_HEIGHT + 0.02f)
        colour = mix((float3)(0.02f, 0.25f, 0.55f), (float3)(0.95f, 0.36f, 0.06f),
                     smoothstep(0.55f, 1.15f, length(point)));

    float openness = clamp(0.25f + distance_to_scene(point + 0.08f * normal) / 0.08f, 0.0f, 1.0f);
    float sunlight = sunlight_at(point + 0.004f * normal, sun);
    float diffuse = fmax(dot(normal, sun), 0.0f);
    float highlight = pow(fmax(dot(normal, normalize(sun - ray)), 0.0f), 48.0f);
    return colour * (0.3f * openness + sunlight * diffuse) + 0.5f * sunlight * highlight;
}

kernel void render(global uchar4 *pixels)
{
    int x = get_global_id(0), y = get_global_id(1);
    int width = get_global_size(0), height = get_global_size(1);

    const float3 eye = (float3)(1.1f, 1.0f, 2.9f);
    const float3 forward = normalize((float3)(0.0f, -0.15f, 0.0f) - eye);
    const float3 right = normalize(cross(forward, (float3)(0.0f, 1.0f, 0.0f)));
    float3 offset = (x - 0.5f * width) * right - (y - 0.5f * height) * cross(right, forward);
    float3 ray = normalize(1.15f * height * forward + offset);

    float depth = 0.0f;
    for (int i = 0; i < 200 && depth < HORIZON; i++) {
        float clearance = distance_to_scene(eye + depth * ray);
        if (clearance < SURFACE)
            break;
        depth += clearance;
    }

    float3 colour = (float3)(0.02f, 0.03f, 0.06f);
    if (depth < HORIZON)
        colour = mix(shade(eye + depth * ray, ray), colour, smoothstep(3.0f, 9.0f, depth));
    pixels[y * width + x] = convert_uchar4_sat(255.0f * (float4)(sqrt(colour), 1.0f));
}
