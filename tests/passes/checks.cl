// What checked mode costs: the checks that are left, and those that are gone from the usual path.
// RUN: functions() { sed -n "/^; kernel/p; /^define.*$1(/,/^}/p"; }
// RUN: jetcl-opt %avx2 --check --local-size=64 --stop-after=optimize %s | functions @body | FileCheck %s --check-prefix=BODY
// RUN: jetcl-opt %avx2 --check --width=8 --kernel=shift --stop-after=vectorize %s | functions '\.fast' | FileCheck %s --check-prefix=FAST
// RUN: jetcl-opt %avx2 --options=-gembed-source --kernel=shift %s | FileCheck %s --check-prefix=OFF --implicit-check-not=jet_checked --implicit-check-not=jet.checks

// BODY-LABEL: kernel shift
// BODY: icmp ult i32
// BODY-COUNT-2: call i32 @jet_checked_access
// FAST-LABEL: kernel shift
// FAST-NOT: {{jet_checked|masked}}
// FAST: store <8 x float>
// FAST-NOT: {{jet_checked|masked}}
// OFF: jet.kernel.shift
kernel void shift(global float *out, global const float *in, int by)
{
    int i = get_global_id(0);
    out[i] = in[i + by];
}

// Only the writes are watched, and loop bounds settle the indices.
// BODY-LABEL: kernel tile
// BODY-COUNT-2: call {{.*}} @jet_checked_{{access|race}}
// BODY-NOT: call {{.*}} @jet_checked_{{access|race}}
kernel void tile(global float *out)
{
    local float values[64];
    values[get_local_id(0)] = get_global_id(0);
    barrier(CLK_LOCAL_MEM_FENCE);
    float sum = 0;
    for (int i = 0; i < 64; i++)
        sum += values[i];
    out[get_global_id(0)] = sum;
}
