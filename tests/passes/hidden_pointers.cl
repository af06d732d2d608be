// RUN: jetcl-opt %avx2 --stop-after=optimize --options=-cl-std=CL3.0 %s | FileCheck %s

struct view {
    ulong address;
};

// CHECK-LABEL: kernel sums_through_a_view
// CHECK: phi float
// CHECK-NOT: store
// CHECK: load float, ptr addrspace(1)
// CHECK-NOT: store
// CHECK: fadd float
// CHECK-NOT: store
// CHECK: br i1
// CHECK: store float {{.*}} addrspace(3)
kernel void sums_through_a_view(struct view view, local float *sums, int count)
{
    const float *terms = (const float *)view.address;
    for (int i = 0; i < count; i++)
        sums[get_local_id(0)] += terms[i];
}

// CHECK-LABEL: kernel makes_a_view_of_local_memory
// CHECK-NOT: !alias.scope
// CHECK: load float, ptr addrspace(4)
// CHECK-NOT: !alias.scope
kernel void makes_a_view_of_local_memory(global struct view *views, local float *sums, int count)
{
    views[get_global_id(0)].address = (ulong)(float *)sums;
    const float *terms = (const float *)views[count].address;
    for (int i = 0; i < count; i++)
        sums[get_local_id(0)] += terms[i];
}

// CHECK-LABEL: kernel may_choose_local_memory
// CHECK: load float, ptr addrspace(4) %{{[^,]*}}, align 4{{(, !tbaa ![0-9]+)?$}}
kernel void may_choose_local_memory(struct view view, local float *sums, int count)
{
    const float *terms = view.address ? (const float *)view.address : (const float *)sums;
    for (int i = 0; i < count; i++)
        sums[get_local_id(0)] += terms[i];
}

// CHECK-LABEL: kernel keeps_private_pointers
// CHECK: store i32 7, ptr addrspace(4)
kernel void keeps_private_pointers(global int *out, int which)
{
    int own = 1;
    int *pointers[] = {&own, out, out + 1};
    *pointers[which] = 7;
    out[2] = own;
}
