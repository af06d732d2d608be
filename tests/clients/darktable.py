#!/usr/bin/python3
"""Develops a raw photograph with darktable, and compares it with darktable's host code."""

# Packages: darktable python3-numpy

import re
import struct
import sys
from pathlib import Path
from typing import Any

from outcomes import numpy, report, run, share_that_differs

WIDTH, HEIGHT = 1500, 1000

# Added to the modules that darktable applies to every raw file: name, version and parameters.
EDITS = [
    ("nlmeans", 2, struct.pack("<4f", 2, 50, 0.5, 1)),
    ("sharpen", 1, struct.pack("<3f", 2, 0.5, 0.5)),
    ("bilat", 3, struct.pack("<i4f", 1, 0.5, 0.5, 0.25, 0.5)),
    ("velvia", 2, struct.pack("<2f", 25, 1)),
]


def write_raw(path: Path) -> None:
    """A DNG of rings and noise behind a Bayer filter."""
    y, x = numpy.mgrid[:HEIGHT, :WIDTH]
    colour = y % 2 + x % 2
    light = 0.25 + 0.2 * numpy.sin(numpy.hypot(x - 900, y - 700) ** 2 / 40000 + colour * x / 900)
    pixels = (light * 16383 + numpy.random.default_rng(1).normal(0, 60, light.shape)).astype("<u2").tobytes()

    def numbers(kind: int, code: str, *values: int) -> tuple[int, int, bytes]:
        return kind, len(values), struct.pack(f"<{len(values)}{code}", *values)

    def longs(*values: int) -> tuple[int, int, bytes]:
        return numbers(4, "I", *values)

    def text(value: str) -> tuple[int, int, bytes]:
        return 2, len(value) + 1, value.encode() + b"\0"

    identity = (10, 9, b"".join(struct.pack("<2i", i % 4 == 0, 1) for i in range(9)))
    tags = {
        254: longs(0),  # NewSubfileType
        256: longs(WIDTH),
        257: longs(HEIGHT),
        258: numbers(3, "H", 16),  # BitsPerSample
        259: numbers(3, "H", 1),  # no compression
        262: numbers(3, "H", 32803),  # a colour filter array
        271: text("JetCL"),  # Make
        272: text("Test"),  # Model
        273: longs(8),  # StripOffsets
        277: numbers(3, "H", 1),  # SamplesPerPixel
        278: longs(HEIGHT),  # RowsPerStrip
        279: longs(len(pixels)),  # StripByteCounts
        33421: numbers(3, "H", 2, 2),  # CFARepeatPatternDim
        33422: numbers(1, "B", 0, 1, 1, 2),  # CFAPattern
        50706: numbers(1, "B", 1, 4, 0, 0),  # DNGVersion
        50717: longs(16383),  # WhiteLevel
        50721: identity,  # ColorMatrix1
        50728: (5, 3, struct.pack("<6I", *[1] * 6)),  # AsShotNeutral
        50778: numbers(3, "H", 21),  # the matrix is for daylight
    }
    data, entries = pixels, b""
    for tag, (kind, count, value) in tags.items():
        if len(value) > 4:
            value, data = struct.pack("<I", 8 + len(data)), data + value + b"\0" * (len(value) % 2)
        entries += struct.pack("<HHI4s", tag, kind, count, value)
    header = struct.pack("<2sHI", b"II", 42, 8 + len(data))
    path.write_bytes(header + data + struct.pack("<H", len(tags)) + entries + bytes(4))


def write_edits(path: Path) -> None:
    history = "".join(
        f'<rdf:li darktable:num="{number}" darktable:operation="{name}" darktable:enabled="1" '
        f'darktable:modversion="{version}" darktable:params="{parameters.hex()}"/>'
        for number, (name, version, parameters) in enumerate(EDITS)
    )
    path.write_text(f"""<x:xmpmeta xmlns:x="adobe:ns:meta/">
        <rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
        <rdf:Description rdf:about="" xmlns:darktable="http://darktable.sf.net/" darktable:xmp_version="5"
            darktable:auto_presets_applied="0" darktable:history_end="{len(EDITS)}"
            darktable:iop_order_version="2">
        <darktable:history><rdf:Seq>{history}</rdf:Seq></darktable:history>
        </rdf:Description></rdf:RDF></x:xmpmeta>""")


def export() -> tuple[float, str, Any]:
    picture = Path("out.ppm")
    picture.unlink(missing_ok=True)
    options = ["--core", "-d", "opencl", "-d", "perf", "--configdir", "settings"]
    options += ["--conf", "opencl_checksum=OFF"]
    seconds, log = run("darktable-cli", "in.dng", "edits.xmp", str(picture), *options)
    _magic, _size, _maximum, pixels = picture.read_bytes().split(b"\n", 3)
    return seconds, log.decode(), numpy.frombuffer(pixels, ">u2")


def main() -> int:
    write_raw(Path("in.dng"))
    write_edits(Path("edits.xmp"))
    # darktable turns a new CPU device off, in the eighth value of its line, and develops on the host.
    _, _, expected = export()
    settings = Path("settings/darktablerc")
    settings.write_text(re.sub(r"(?m)^(cldevice_v4_\w+=(\S+ ){7})1", r"\g<1>0", settings.read_text()))

    first, _, _ = export()
    warm, log, found = export()
    Path("timings.txt").write_text(log)
    modules = re.findall(r"processed `(.*?)' on GPU", log)
    # Its kernels treat borders and colours near black otherwise than its host code.
    wrong = share_that_differs(found, expected, 2 * 257)
    detail = f"{wrong:.3%} of values differ by over 2/255; {len(modules)} modules on the device"
    return 0 if report("export", first, warm, wrong < 0.005 and len(modules) > len(EDITS), detail) else 1


if __name__ == "__main__":
    sys.exit(main())
