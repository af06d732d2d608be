#!/usr/bin/python3 -P
# Without -P, the pyopencl.py beside this file would hide the package.
"""clFFT's own client, and its transforms through gpyfft against NumPy's."""

# Packages: clfft-client python3-gpyfft python3-numpy python3-pyopencl

import importlib
import subprocess
import sys
from typing import Any

# These have no types where the linters run.
numpy: Any = importlib.import_module("numpy")
cl: Any = importlib.import_module("pyopencl")
cl_array: Any = importlib.import_module("pyopencl.array")
gpyfft: Any = importlib.import_module("gpyfft")

# Each radix, several passes with transposes, two and three dimensions, and real input.
TRANSFORMS = [
    ((1024,), "complex64"),
    ((1000,), "complex128"),
    ((256, 256), "complex64"),
    ((65536,), "complex64"),
    ((7 * 11 * 13,), "complex64"),
    ((243,), "complex128"),
    ((16, 12, 10), "complex64"),
    ((2048,), "float32"),
]


def client_passes() -> bool:
    command = ["clFFT-client", "-c", "-x", "1024"]
    output = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True).stdout
    passes = "PASS" in output  # its status is 0 after a wrong result too
    print(f"{' '.join(command)}: {'right' if passes else 'FAILED'}")
    if not passes:
        print(output)
    return passes


def relative_error(queue: Any, shape: tuple[int, ...], dtype: str) -> float:
    real, imaginary = numpy.random.default_rng(1).standard_normal((2, *shape))
    if dtype.startswith("complex"):
        signal = (real + 1j * imaginary).astype(dtype)
        expected = numpy.fft.fftn(signal)
    else:
        signal = real.astype(dtype)
        expected = numpy.fft.rfftn(signal)

    spectrum = cl_array.zeros(queue, expected.shape, numpy.result_type(dtype, "complex64"))
    cl.wait_for_events(
        gpyfft.FFT(queue.context, queue, cl_array.to_device(queue, signal), spectrum).enqueue()
    )
    return float(numpy.linalg.norm(spectrum.get() - expected) / numpy.linalg.norm(expected))


def transform_passes(queue: Any, shape: tuple[int, ...], dtype: str) -> bool:
    name = f"{'x'.join(map(str, shape))} {dtype}"
    try:
        error = relative_error(queue, shape, dtype)
    except gpyfft.GpyFFT_Error as refusal:
        print(f"{name}: FAILED, {refusal}", flush=True)
        return False
    passes = bool(error < 10 * numpy.finfo(dtype).eps)
    print(f"{name}: {'right' if passes else 'FAILED'}, relative error {error:.1e}", flush=True)
    return passes


def main() -> int:
    context = cl.Context(cl.get_platforms()[0].get_devices()[:1])
    queue = cl.CommandQueue(context)
    results = [client_passes(), *(transform_passes(queue, *transform) for transform in TRANSFORMS)]
    print(f"{sum(results)} of {len(results)} right")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
