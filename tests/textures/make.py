"""Makes the Basis Universal files of this folder. It needs `pip install alktx2 pillow`."""

import io
import pathlib

import alktx2
from PIL import Image

# Red, green and blue columns of blocks, over a half-transparent row. The size is no multiple of a block's.
picture = Image.new("RGBA", (11, 7))
for y in range(7):
    for x in range(11):
        picture.putpixel((x, y), (*(200 * (x // 4 == channel) for channel in range(3)), 255 if y < 4 else 128))
png = io.BytesIO()
picture.save(png, "png")
for codec in ["etc1s", "uastc"]:
    encoded = alktx2.encode_bytes_to_ktx2(png.getvalue(), mime="image/png", codec=codec, quality=100, mipmaps=True)
    pathlib.Path(__file__).with_name(f"{codec}.ktx2").write_bytes(encoded)
