"""Decoding images, and the paper's two descriptors of them."""

import base64
import warnings
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
from PIL import ExifTags, Image
from scipy import ndimage
from skimage import feature

from ldfa._types import Array
from ldfa._warnings import ReadingWarning

LBP_BINS = 59
SKETCH_SIDE = 16
HOG_CELL, HOG_BLOCK, HOG_ORIENTATIONS = 8, 2, 9
# By the value of the EXIF orientation.
_TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}


def _warn_of_losses(image: Any, name: str) -> None:
    if image.format != "MPO" and getattr(image, "n_frames", 1) > 1:  # MPO: a phone's previews
        warnings.warn(
            f"{name} has {image.n_frames} pages. Only the first is read.",
            ReadingWarning,
            stacklevel=2,
        )
    if image.mode in ("RGB", "RGBA") and any(";16" in str(tile[3]) for tile in image.tile):
        warnings.warn(
            "Colour images of 16 bits a channel are cut to 8 bits. Grey images keep all 16.",
            ReadingWarning,
            stacklevel=2,
        )


def _upright(image: Image.Image) -> Image.Image:
    # Pillow's own function also rewrites the other tags, and fails on one that is mistyped.
    image.load()
    turn = _TURNS.get(image.getexif().get(ExifTags.Base.Orientation, 1))
    return image if turn is None else image.transpose(turn)


def _decode(content: bytes, name: str, mode: str) -> Image.Image:
    try:
        image: Image.Image = Image.open(BytesIO(content))
        _warn_of_losses(image, name)
        image = _upright(image)
        if image.mode.startswith("I"):
            return Image.fromarray(np.asarray(image).astype(np.int32))
        if image.mode == "F":
            raise ValueError("its pixels are floating-point numbers, with no fixed range")
        if image.has_transparency_data:
            white = Image.new("RGBA", image.size, "white")
            image = Image.alpha_composite(white, image.convert("RGBA"))
        return image.convert(mode)
    except Image.UnidentifiedImageError:
        raise ValueError(f"Cannot read the image {name}: it is in no known format.") from None
    except MemoryError:
        raise
    except Exception as error:  # each of Pillow's decoders has its own kinds of error
        raise ValueError(f"Cannot read the image {name}: {error}.") from None


def decode_grey(content: bytes, name: str) -> Image.Image:
    """An upright grey image, whatever the file's format: 8-bit, or integers if it has more."""
    return _decode(content, name, "L")


def decode_colour(content: bytes, name: str) -> Image.Image:
    """An upright image in 8-bit RGB. One of more bits is scaled to its own brightest pixel."""
    image = _decode(content, name, "RGB")
    if image.mode == "RGB":
        return image
    levels = np.asarray(image).clip(0)
    return Image.fromarray((levels * (255 / max(levels.max(), 1))).astype(np.uint8)).convert("RGB")


def resized(image: Image.Image, size: tuple[int, int]) -> Array:
    """Pixels at `size` (width, height), where 1 is the white of 8 bits, or of 16 if it has more."""
    source, white = (image.convert("F"), 65535) if image.mode == "I" else (image, 255)
    return np.asarray(source.resize(size, Image.Resampling.BILINEAR), np.float32) / white


def lbp(image: Image.Image) -> Array:
    """The share of pixels with each uniform local binary pattern, at the image's own size."""
    patterns = feature.local_binary_pattern(np.asarray(image), 8, 1, "nri_uniform")
    return np.bincount(patterns.astype(np.uint8).ravel(), minlength=LBP_BINS) / patterns.size


def hog(image: Image.Image, size: tuple[int, int]) -> Array:
    cell, block = (HOG_CELL, HOG_CELL), (HOG_BLOCK, HOG_BLOCK)
    return feature.hog(resized(image, size), HOG_ORIENTATIONS, cell, block)


def hog_length(side: int) -> int:
    return (side // HOG_CELL - HOG_BLOCK + 1) ** 2 * HOG_BLOCK**2 * HOG_ORIENTATIONS


def sketch(image: Image.Image) -> Array:
    """A picture's coarse pattern, whatever its size, brightness, contrast or compression."""
    small = image.convert("F").resize((SKETCH_SIDE,) * 2, Image.Resampling.BICUBIC)
    pattern = np.ravel(small - ndimage.gaussian_filter(small, 2))
    # A flat picture has only rounding for a pattern.
    return np.round(127 * pattern / max(abs(pattern).max(), 1e-2)).astype(np.int8)


def thumbnail(path: Path, side: int) -> str:
    """A small JPEG of the file, without its metadata, in base 64."""
    image = decode_colour(path.read_bytes(), str(path))
    image.thumbnail((side, side))
    image.info.clear()
    packed = BytesIO()
    image.save(packed, "JPEG", quality=70, optimize=True)
    return base64.b64encode(packed.getvalue()).decode()
