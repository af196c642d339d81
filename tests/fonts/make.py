#!/usr/bin/env python3
"""Writes the fonts of the tests in tests/gpu beside this file. Needs fontTools and Pillow.

Each has 1,600 units to the em, all above the baseline, so that at size 16 a glyph is a square of 16 pixels.
"""

import io
import struct
from pathlib import Path

from fontTools.colorLib.builder import buildCOLR, buildCPAL
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib.tables.DefaultTable import DefaultTable
from fontTools.ttLib.tables.otTables import PaintFormat as Paint
from PIL import Image

EM = 1600
LETTERS = "ABCDEFGHIJKLMNOP"
RECTANGLES = {"square": (0, 0, EM, EM), "left": (0, 0, EM // 2, EM), "top": (0, EM // 2, EM, EM)}
ORDER = [".notdef", *LETTERS, "space", *RECTANGLES]
RED, BLUE, TEXT_COLOR = 0, 1, 0xFFFF


def outline(name):
    pen = TTGlyphPen(None)
    if name in RECTANGLES:
        left, bottom, right, top = RECTANGLES[name]
        pen.moveTo((left, bottom))
        for point in [(left, top), (right, top), (right, bottom)]:
            pen.lineTo(point)
        pen.closePath()
    return pen.glyph()


def save(name, tables, outlines=True, characters=None):
    builder = FontBuilder(EM)
    builder.setupGlyphOrder(ORDER)
    builder.setupCharacterMap((characters or {ord(letter): letter for letter in LETTERS}) | {32: "space"})
    builder.setupGlyf({glyph: outline(glyph) for glyph in ORDER})
    builder.setupHorizontalMetrics({glyph: (EM, 0) for glyph in ORDER})
    builder.setupHorizontalHeader(ascent=EM, descent=0)
    builder.updateHead(created=0, modified=0)
    font = builder.font
    font.recalcTimestamp = False
    if not outlines:
        del font["glyf"], font["loca"]
    for tag, table in tables.items():
        if isinstance(table, bytes):
            font[tag] = DefaultTable(tag)
            font[tag].data = table
        else:
            font[tag] = table
    font.save(Path(__file__).with_name(name))


def solid(color, alpha=1.0):
    return {"Format": Paint.PaintSolid, "PaletteIndex": color, "Alpha": alpha}


def within(glyph, paint):
    return {"Format": Paint.PaintGlyph, "Glyph": glyph, "Paint": paint}


def gradient(kind, extend="pad", **geometry):
    line = {"Extend": extend, "ColorStop": [(0.0, RED), (1.0, BLUE)]}
    return within("square", {"Format": kind, "ColorLine": line, **geometry})


def linear(end, extend):
    return gradient(Paint.PaintLinearGradient, extend, x0=0, y0=0, x1=end, y1=0, x2=0, y2=EM)


def composite(mode):
    source, backdrop = within("left", solid(RED)), within("top", solid(BLUE))
    return {"Format": Paint.PaintComposite, "SourcePaint": source, "CompositeMode": mode, "BackdropPaint": backdrop}


def colr():
    red_left = within("left", solid(RED))
    translucent = within("left", solid(RED, 0.5))
    glyphs = {
        "A": [("square", RED), ("top", TEXT_COLOR)],
        "B": {"Format": Paint.PaintColrLayers, "Layers": [within("square", solid(BLUE)), translucent]},
        "C": linear(EM, "pad"),
        "D": linear(EM // 2, "repeat"),
        "E": linear(EM // 2, "reflect"),
        "F": gradient(Paint.PaintRadialGradient, x0=800, y0=800, r0=200, x1=800, y1=800, r1=800),
        "G": gradient(Paint.PaintSweepGradient, centerX=800, centerY=800, startAngle=0, endAngle=270),
        "H": {"Format": Paint.PaintRotateAroundCenter, "angle": 90, "centerX": 800, "centerY": 800, "Paint": red_left},
        "I": within("top", red_left),
        "J": composite("src_in"),
        "K": composite("plus"),
        "L": within("square", solid(RED)),
        "M": {"Format": Paint.PaintColrGlyph, "Glyph": "I"},
        "N": {"Format": Paint.PaintColrGlyph, "Glyph": "N"},
        "O": {"Format": Paint.PaintTransform, "Transform": (900, 0, 0, 900, 0, 0), "Paint": red_left},
        "P": gradient(Paint.PaintRadialGradient, x0=0, y0=800, r0=400, x1=EM, y1=800, r1=400),
    }
    ids = {glyph: index for index, glyph in enumerate(ORDER)}
    table = buildCOLR(glyphs, glyphMap=ids, clipBoxes={"L": (0, 0, 400, 1200)})
    return {"COLR": table, "CPAL": buildCPAL([[(1, 0, 0, 1), (0, 0, 1, 1)]])}


def png(side):
    """A square whose upper half is red. The rest is clear, and its green must never show."""
    picture = Image.new("RGBA", (side, side), (0, 255, 0, 0))
    picture.paste((255, 0, 0, 255), (0, 0, side, side // 2))
    data = io.BytesIO()
    picture.save(data, "PNG", optimize=True)
    return data.getvalue()


def sbix():
    """A is a picture and B shares it. C is of a kind that is not read, D is 17 ems across, and E is cut short."""
    records = {"A": b"png " + png(32), "B": b"dupe\0\1", "C": b"tiff....", "D": b"png " + png(544)}
    records["E"] = b"png " + png(32)[:50]
    offsets, data = [], b""
    start = 4 + 4 * (len(ORDER) + 1)
    for glyph in ORDER:
        offsets.append(start + len(data))
        data += bytes(4) + records[glyph] if glyph in records else b""
    offsets.append(start + len(data))
    return {"sbix": struct.pack(f">HHIIHH{len(offsets)}I", 1, 1, 1, 12, 32, 72, *offsets) + data}


def strike(tags, version, depth, image_format, image):
    """One strike of 32 texels to the em, which has A alone."""
    record = struct.pack(">BBbbB", 32, 32, 0, 32, 32) + image
    index = struct.pack(">HHIHHIII", 1, 1, 8, 1, image_format, 4, 0, len(record))
    size = struct.pack(">IIII24xHHBBBb", 56, len(index), 1, 0, 1, 1, 32, 32, depth, 1)
    header = struct.pack(">HH", version, 0)
    return {tags[0]: header + struct.pack(">I", 1) + size + index, tags[1]: header + record}


def svg():
    document = b'<svg xmlns="http://www.w3.org/2000/svg"><path id="glyph1" d="M0 0V-1600H1600V0Z"/></svg>'
    return {"SVG ": struct.pack(">HIIHHHII", 0, 10, 0, 1, 1, ORDER.index("space"), 14, len(document)) + document}


save("colr.ttf", colr())
save("sbix.ttf", sbix())
save("cbdt.ttf", strike(["CBLC", "CBDT"], 3, 32, 17, struct.pack(">I", len(png(32))) + png(32)), outlines=False)
save("ebdt.ttf", strike(["EBLC", "EBDT"], 2, 1, 1, b"\xff" * 64 + bytes(64)), outlines=False)
save("svg.ttf", svg())
save("fallback.ttf", colr(), characters={ord("日"): "left", ord("a"): "top", 0x3099: "top", ord("😀"): "A"})
