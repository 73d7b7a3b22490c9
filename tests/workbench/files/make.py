"""Writes the files of this folder with NumPy, Pillow, tifffile and ImageMagick: python3 make.py.

Every array counts up in row-major order, and every picture is 5 x 3 pixels made from that count,
so a test can work out each value that it expects.
"""

import os
import struct
import subprocess
import zlib
from pathlib import Path

import numpy as np
import tifffile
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
    np.save("vast.npy", np.array([0.5, 1e39]))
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


def write_other_formats() -> None:
    count = np.arange(15, dtype="u1").reshape(3, 5)
    gray, rgb = Image.open("gray.png"), Image.open("My Photo.PNG")
    gray.save("gray.tif", compression="tiff_lzw")
    Image.open("rgba.png").save("rgba.tif")
    Image.open("palette.png").save("palette.tif")
    Image.open("one_bit.png").save("one_bit.tif", compression="group4")
    rgb.convert("CMYK").save("cmyk.tif")
    gray.save("pages.tif", save_all=True, append_images=[gray])
    wide = 4001 * count.astype("u2")
    tifffile.imwrite("gray16.tif", wide, byteorder=">", rowsperstrip=2)
    tifffile.imwrite("inverted.tif", ~wide, photometric="miniswhite")
    planes = np.moveaxis(np.asarray(rgb), 2, 0)
    tifffile.imwrite(
        "planes.tif", planes, photometric="rgb", planarconfig="separate", rowsperstrip=2
    )
    tiles = np.arange(20 * 35, dtype="i2").reshape(20, 35) - 100
    tifffile.imwrite("tiles.tif", tiles, tile=(16, 16), compression="zlib", bigtiff=True)
    tifffile.imwrite("float.tif", 300 * count.astype("f4"))
    tifffile.imwrite("double.tif", count / 10)
    cut("gray16.tif", "truncated.tif", -3)

    rgb.save("rgb.bmp")
    Image.open("palette.png").save("palette.bmp")
    convert("rgba.png", "rgba.bmp")
    convert("My Photo.PNG", "-type", "Palette", "-compress", "None", "palette_v5.bmp")
    bmp = bytearray(Path("rgb.bmp").read_bytes())
    bmp[22:26] = struct.pack("<i", -3)
    Path("top_down.bmp").write_bytes(bmp[:54] + bmp[86:] + bmp[70:86] + bmp[54:70])
    gray.save("gray.pgm")
    rgb.save("rgb.ppm")
    convert("gray16.png", "gray16.pgm")
    Path("plain.pgm").write_text(
        "P2\n# 15 is white\n5 3\n15\n" + " ".join(map(str, range(15))) + "\n"
    )
    for extension in ("gif", "webp"):
        gray.save(f"gray.{extension}")


def write_turned() -> None:
    """Each is stored so that its orientation makes it the upright picture."""
    gray, turn = Image.open("gray.png"), Image.Transpose
    stored = [turn.FLIP_LEFT_RIGHT, turn.ROTATE_180, turn.FLIP_TOP_BOTTOM, turn.TRANSPOSE]
    stored += [turn.ROTATE_90, turn.TRANSVERSE, turn.ROTATE_270]
    for orientation, how in enumerate(stored, 2):
        exif = Image.Exif()
        exif[0x112] = orientation
        gray.transpose(how).save(f"turned{orientation}.jpg", quality=100, exif=exif)
        if orientation == 6:
            gray.transpose(how).save("turned.png", exif=exif)
            gray.transpose(how).save("turned.tif", exif=exif)
        if orientation == 7:
            Image.open("palette.png").transpose(how).save("turned_palette.tif", exif=exif)
    jpeg = Path("gray.jpg").read_bytes()
    Path("damaged.jpg").write_bytes(jpeg[:-2] + 40 * b"\x55" + jpeg[-2:])


write_arrays()
write_pictures()
write_other_formats()
write_turned()
