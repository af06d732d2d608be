// RUN: jetcl-opt %avx2 --plan %s | FileCheck %s
// RUN: jetcl-opt %avx2 --plan --costs=most_apart_accesses=2 %s | FileCheck %s --check-prefix=MANY

// CHECK: ; lanes 8 along
// MANY: ; or lanes=8
// MANY: ; lanes 1 along
kernel void look_up(global float *data, global const float *table, global const int *places)
{
    int place = places[get_global_id(0)];
    float x = table[place] * table[place * 3] + table[place * 7];
    data[get_global_id(0)] = sqrt(x) / (x + 1) + sqrt(x + 2) / (x + 3);
}
