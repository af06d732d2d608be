// RUN: jetcl-opt %avx2 --width=8 --local-size=64 --stop-after=clean-up %s | FileCheck %s
// RUN: jetcl-opt %avx2 --width=8 --local-size=64 --stop-after=clean-up --without=freeze-masked-loads %s |
// RUN:     FileCheck %s --check-prefix=FAULT

// The value meets the other lanes' only after its memory has changed.

// CHECK-LABEL: bundle:
// CHECK: call {{.*}}masked.load
// CHECK: call {{.*}}masked.store
// CHECK-NOT: call {{.*}}masked.load
// CHECK: fast.exit:
// FAULT-LABEL: bundle:
// FAULT-NOT: call {{.*}}masked.load
// FAULT: call {{.*}}masked.store
// FAULT: call {{.*}}masked.load
// FAULT: fast.exit:
kernel void read_then_write(global uint *out, global uint *data, global const uint *in)
{
    int i = get_global_id(0);
    uint found = i;
    if (in[i] & 1) {
        found = data[i];
        data[i] = 1;
    }
    out[i] = found;
}
