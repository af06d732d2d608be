#!/usr/bin/python3
"""Twelve functions of OpenCV on a 1080p picture, against its host code."""

# Packages: python3-numpy python3-opencv

import importlib
import os
import sys
import time
from collections.abc import Callable
from typing import Any

from outcomes import numpy, report, share_that_differs

os.environ["OPENCV_OPENCL_DEVICE"] = ":CPU:0"  # or it leaves CPU devices unused
cv2: Any = importlib.import_module("cv2")

WARM_CALLS = 15


def check(name: str, data: Any, function: Callable[[Any], Any]) -> bool:
    on_device = cv2.UMat(data)
    seconds = []
    for _ in range(1 + WARM_CALLS):
        start = time.monotonic()
        result = function(on_device)
        cv2.ocl.finish()
        seconds.append(time.monotonic() - start)
    # OpenCV's kernels round otherwise than its host code, which flips a few edge pixels.
    wrong = share_that_differs(result.get(), function(data), 1)
    return report(name, seconds[0], min(seconds[1:]), wrong < 1e-4, f"{wrong:.4%} of values differ by over 1")


def main() -> int:
    if not cv2.ocl.useOpenCL():
        sys.exit("OpenCV does not use OpenCL")
    random = numpy.random.default_rng(1)
    colour = cv2.GaussianBlur(random.integers(0, 255, (1080, 1920, 3), dtype=numpy.uint8), (9, 9), 3)
    grey = cv2.cvtColor(colour, cv2.COLOR_BGR2GRAY)
    signal = random.random((1024, 1024, 2), dtype=numpy.float32)
    rotation = cv2.getRotationMatrix2D((960, 540), 17, 1.1)
    results = [
        check("cvtColor", colour, lambda a: cv2.cvtColor(a, cv2.COLOR_BGR2GRAY)),
        check("GaussianBlur", grey, lambda a: cv2.GaussianBlur(a, (7, 7), 1.5)),
        check("resize", colour, lambda a: cv2.resize(a, (1280, 720))),
        check("Sobel", grey, lambda a: cv2.Sobel(a, cv2.CV_16S, 1, 0)),
        check("medianBlur", grey, lambda a: cv2.medianBlur(a, 5)),
        check("equalizeHist", grey, cv2.equalizeHist),
        check("integral", grey, cv2.integral),
        check("erode", grey, lambda a: cv2.erode(a, numpy.ones((5, 5), numpy.uint8))),
        check("warpAffine", colour, lambda a: cv2.warpAffine(a, rotation, (1920, 1080))),
        check("dft", signal, cv2.dft),
        check("transpose", grey, cv2.transpose),
        check("Canny", grey, lambda a: cv2.Canny(a, 10, 30)),
    ]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
