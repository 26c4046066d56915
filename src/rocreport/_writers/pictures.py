"""An embedded image in a form that Word takes."""

import base64
import io

from PIL import Image, ImageOps


def picture_of(address: str) -> bytes | None:
    """Return a data URI's image as a PNG or a plain JPEG, or None if it is no raster image."""
    try:
        content = base64.b64decode(address.partition(";base64,")[2])
        image = Image.open(io.BytesIO(content), formats=("PNG", "JPEG", "GIF", "WEBP", "BMP"))
        image.load()
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        return None
    if image.format == "PNG":
        return content
    # python-docx refuses a JPEG with no JFIF or Exif header, as a CMYK one often is.
    kind, mode = ("JPEG", "RGB") if image.format in ("JPEG", "MPO") else ("PNG", "RGBA")
    dpi = [max(round(each), 72) for each in image.info.get("dpi", (72, 72))]
    upright = ImageOps.exif_transpose(image).convert(mode)
    upright.save(file := io.BytesIO(), kind, quality=95, dpi=dpi)
    return file.getvalue()
