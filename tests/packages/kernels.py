"""The conda package's test: PyOpenCL finds an OpenCL 3.1 JetCL unasked, and a kernel gives right answers."""

import importlib
import math

# They exist only in the environment of that test.
cl = importlib.import_module("pyopencl")
numpy = importlib.import_module("numpy")

(platform,) = [platform for platform in cl.get_platforms() if platform.name == "JetCL"]
print(platform.version)
assert platform.version.startswith("OpenCL 3.1 ")

context = cl.Context(platform.get_devices())
queue = cl.CommandQueue(context)
# Angles this large need SLEEF.
source = "kernel void k(global float *x) { x[get_global_id(0)] = sin(get_global_id(0) * 0x1p40f); }"
sines = numpy.empty(1000, numpy.float32)
buffer = cl.Buffer(context, cl.mem_flags.WRITE_ONLY, sines.nbytes)
cl.Program(context, source).build().k(queue, sines.shape, None, buffer)
cl.enqueue_copy(queue, sines, buffer)
assert all(abs(sine - math.sin(i * 2.0**40)) < 1e-6 for i, sine in enumerate(sines))
