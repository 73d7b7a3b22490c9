"""Writes the files of this folder with NumPy, Pillow and ImageMagick: python3 make.py.

Every array counts up in row-major order, and every picture is 5 x 3 pixels made from that count,
so a test can work out each value that it expects.
"""

import os
import struct
import subprocess
import zlib
from pathlib import Path

import numpy as np
from PIL import Image

os.chdir(Path(__file__).parent)


def convert(*words: str) -> None:
    subprocess.run(["convert", "-strip", *words], check=True)


def cut(source: str, target: str, length: int) -> None:
    Path(target).write_bytes(Path(source).read_bytes()[:length])


def write_arrays() -> None:
    count = np.arange(24).reshape(2, 3, 4)
    np.save("little.npy", count.astype("<i4"))
    np.save("big.npy", count.astype(">u2"))
    np.save("fortran.npy", np.asfortranarray(count.astype("<f4")))
    np.save("big_fortran.npy", np.asfortranarray(count.astype(">f8")))
    np.save("half.npy", count.astype("<f2"))
    for version in (2, 3):
        with open(f"version{version}.npy", "wb") as file:
            np.lib.format.write_array(file, count.astype("i1"), (version, 0))
    np.save("half_edges.npy", np.array([-0.5, 65504, 2**-24, -np.inf, np.nan], "f2"))
    np.save("bool.npy", np.array([True, False, True]))
    np.save("single.npy", np.uint64(2**64 - 1))
    np.save("empty.npy", np.zeros((0, 5), "f4"))
    np.save("tenths.npy", np.array([0.5, 0.1]))
    np.save("complex.npy", np.zeros(2, "c8"))
    np.save("records.npy", np.zeros(2, [("x", "f4"), ("y", "f4")]))
    np.save("objects.npy", np.array([None, 1]))
    cut("little.npy", "truncated.npy", -5)
    with open("huge.npy", "wb") as file:
        header = {"descr": "<f4", "fortran_order": False, "shape": (2**40, 2**40)}
        np.lib.format.write_array_header_1_0(file, header)


def write_pictures() -> None:
    count = np.arange(15, dtype="u1").reshape(3, 5)
    gray, alpha = 17 * count, 255 - count
    rgb = np.dstack([gray, count, 2 * count])
    Image.fromarray(gray).save("gray.png")
    Image.fromarray(np.dstack([gray, alpha])).save("gray_alpha.png")
    Image.fromarray(rgb).save("My Photo.PNG")
    Image.fromarray(np.dstack([rgb, alpha])).save("rgba.png")
    Image.fromarray(rgb).convert("RGBA").save("opaque.png")
    Image.fromarray(gray).convert("RGB").save("gray_as_rgb.png")
    Image.fromarray(count % 2 == 1).save("one_bit.png")
    Image.fromarray(4001 * count.astype("u2")).save("gray16.png")
    palette = Image.fromarray(count)
    palette.putpalette(rgb.tobytes())
    palette.save("palette.png")
    palette.save("palette_alpha.png", transparency=alpha.tobytes())
    convert("My Photo.PNG", "-interlace", "PNG", "PNG24:interlaced.png")
    convert("rgba.png", "-interlace", "PNG", "PNG64:rgba16.png")
    convert("gray.png", "-depth", "4", "gray4.png")

    Image.fromarray(gray).save("gray.jpg", quality=100)
    Image.fromarray(rgb).save("Colour.JPEG", quality=100, subsampling=0)
    convert("My Photo.PNG", "-quality", "100", "-interlace", "JPEG", "progressive.jpg")
    Image.fromarray(rgb).convert("CMYK").save("cmyk.jpg")

    cut("rgba.png", "truncated.png", -20)
    cut("Colour.JPEG", "truncated.jpg", -20)
    png = bytearray(Path("gray.png").read_bytes())
    png[16:24] = struct.pack(">II", 100_000, 100_000)
    Path("damaged.png").write_bytes(png)
    png[29:33] = struct.pack(">I", zlib.crc32(png[12:29]))
    Path("huge.png").write_bytes(png)
    jpeg = bytearray(Path("gray.jpg").read_bytes())
    frame = jpeg.index(b"\xff\xc0")
    jpeg[frame + 5 : frame + 9] = struct.pack(">HH", 65_000, 65_000)
    Path("huge.jpg").write_bytes(jpeg)


write_arrays()
write_pictures()
