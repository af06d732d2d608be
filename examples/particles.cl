typedef struct {
    float x, speed, mass, charge, colour[4];
} particle;

kernel void move_structs(global particle *all, float time)
{
    int i = get_global_id(0);
    all[i].x += all[i].speed * time;
}

kernel void move_arrays(global float *x, global const float *speed, float time)
{
    int i = get_global_id(0);
    x[i] += speed[i] * time;
}
