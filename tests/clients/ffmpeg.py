#!/usr/bin/python3
"""FFmpeg's OpenCL filters on ten frames of 720p, against its software filters."""

# Packages: ffmpeg python3-numpy

import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from outcomes import numpy, report, run, share_that_differs

MOVING = "testsrc2=s=1280x720"
STILL = "smptebars=s=1280x720"
COORDINATES = "nullsrc=s=1280x720,format=gray16,geq=lum={},loop=-1:1"
# Dim, since only the OpenCL filter adapts to a bright scene.
HDR = f"{STILL},zscale=tin=bt709:min=bt709:pin=bt709:t=smpte2084:m=bt2020nc:p=bt2020:npl=25,format=p010"
SHARPEN = "0 -1 0 -1 5 -1 0 -1 0"

KERNELS = """
kernel void mirror(write_only image2d_t out, uint frame, read_only image2d_t in) {
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    write_imagef(out, at, read_imagef(in, (int2)(get_image_width(in) - 1 - at.x, at.y)));
}
"""


@dataclass
class Filter:
    device: str
    host: str
    inputs: tuple[str, ...] = (f"{MOVING},format=yuv420p",)
    pixels: str = "yuv420p"
    # The two kinds of filter differ in rounding and at borders, and some in method.
    tolerance: int = 1


FILTERS = [
    Filter("avgblur_opencl=3", "avgblur=3"),
    Filter("boxblur_opencl=2:1", "boxblur=2:1"),
    Filter("colorkey_opencl=red:0.3:0.2", "colorkey=red:0.3:0.2", (f"{MOVING},format=rgba",), "rgba"),
    Filter(f"convolution_opencl={SHARPEN}", f"convolution={SHARPEN}"),
    Filter("deshake_opencl", "null", (f"{MOVING},trim=end_frame=1,loop=-1:1,format=yuv420p",), tolerance=32),
    Filter("dilation_opencl", "dilation"),
    Filter("erosion_opencl", "erosion"),
    Filter("nlmeans_opencl=s=5:r=5", "nlmeans=s=5:r=5"),
    Filter("overlay_opencl=40:40", "overlay=40:40", (f"{MOVING},format=yuv420p", "smptebars,format=yuv420p")),
    Filter(
        "pad_opencl=1344:784:32:32:violet", "pad=1344:784:32:32:violet", (f"{MOVING},format=rgba",), "rgba"
    ),
    Filter("prewitt_opencl", "prewitt"),
    Filter("program_opencl=kernels.cl:mirror", "hflip"),
    Filter(
        "remap_opencl=interp=near",
        "remap",
        (f"{MOVING},format=rgba", COORDINATES.format("W-1-X"), COORDINATES.format("Y")),
        "rgba",
    ),
    Filter("roberts_opencl", "roberts"),
    Filter("sobel_opencl", "sobel"),
    Filter(
        "tonemap_opencl=tonemap=clip:desat=0:t=bt709:m=bt709:p=bt709:format=nv12",
        "zscale=t=linear,format=gbrpf32le,zscale=p=bt709,tonemap=clip:desat=0,zscale=t=bt709:m=bt709:r=tv",
        (HDR,),
        "nv12",
        tolerance=32,
    ),
    Filter("transpose_opencl=clock", "transpose=clock"),
    Filter("unsharp_opencl", "unsharp", tolerance=2),
    Filter(
        "xfade_opencl=duration=0.4:offset=0",
        "xfade=duration=0.4:offset=0",
        (f"{MOVING},format=yuv444p", f"{STILL},format=yuv444p"),
        "yuv444p",
    ),
]


def apply(chosen: Filter, on_device: bool) -> tuple[float, Any]:
    upload, step = (",hwupload", f"{chosen.device},hwdownload") if on_device else ("", chosen.host)
    graph = "".join(f"{source}{upload}[in{i}];" for i, source in enumerate(chosen.inputs))
    graph += "".join(f"[in{i}]" for i in range(len(chosen.inputs))) + f"{step},format={chosen.pixels}"
    device = ["-init_hw_device", "opencl=d:0.0", "-filter_hw_device", "d"] if on_device else []
    seconds, _ = run(
        "ffmpeg", *device, "-filter_complex", graph, "-frames:v", "10", "-y", "-f", "rawvideo", "out"
    )
    return seconds, numpy.fromfile("out", numpy.uint8)


def check(name: str, chosen: Filter) -> bool:
    try:
        first, _ = apply(chosen, True)
        warm, found = min((apply(chosen, True) for _ in range(2)), key=lambda result: result[0])
    except subprocess.CalledProcessError as error:
        print(f"{name:14} FAILED with status {error.returncode}", flush=True)
        return False
    wrong = share_that_differs(found, apply(chosen, False)[1], chosen.tolerance)
    detail = f"{wrong:.2%} of values differ by over {chosen.tolerance}"
    return report(name, first, warm, wrong < 0.02, detail)


def main() -> int:
    Path("kernels.cl").write_text(KERNELS)
    named = {chosen.device.partition("_opencl")[0]: chosen for chosen in FILTERS}
    results = [check(name, named[name]) for name in sys.argv[1:] or named]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
