import io

import numpy as np
import pytest
from PIL import Image, ImageOps

from ldfa._io import images

RAMP = np.arange(4096).reshape(64, 64)


def saved(image, kind, **options):
    content = io.BytesIO()
    image.save(content, kind, **options)
    return content.getvalue()


@pytest.mark.parametrize(
    ("pixels", "kind"),
    [
        (RAMP.astype(np.uint16), "TIFF"),
        (RAMP.astype(np.uint16) * 16, "PNG"),
        (RAMP.astype(np.int32) * 10**5 - 10**8, "TIFF"),
    ],
    ids=["12 bits in 16", "16 bits", "int32"],
)
def test_deep_images_keep_every_level(pixels, kind):
    decoded = images.decode_grey(saved(Image.fromarray(pixels), kind), "x")
    np.testing.assert_allclose(images.resized(decoded, (64, 64)), pixels / 65535, rtol=1e-6)
    assert images.lbp(decoded).max() > 0.9  # a ramp has one pattern


def test_further_pages_are_pointed_out():
    page = Image.new("L", (8, 8))
    with pytest.warns(UserWarning, match=r"stack\.tif has 3 pages"):
        images.decode_grey(
            saved(page, "TIFF", save_all=True, append_images=[page] * 2), "stack.tif"
        )


@pytest.mark.parametrize("kind", ["JPEG", "TIFF"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_photograph_is_turned_as_pillow_turns_it(orientation, kind):
    exif = Image.Exif()
    exif[0x0112] = orientation
    content = saved(Image.fromarray((RAMP[:40] // 16).astype(np.uint8)), kind, exif=exif)
    expected = ImageOps.exif_transpose(Image.open(io.BytesIO(content)))
    np.testing.assert_array_equal(images.decode_grey(content, "x"), expected)


def test_a_mistyped_tag_beside_the_orientation_does_no_harm():
    orientation = b"\x01\x12\x00\x03\x00\x00\x00\x01\x00\x06\x00\x00"
    resolution_as_text = b"\x01\x1a\x00\x02\x00\x00\x00\x03" + b"72\x00\x00"
    exif = b"Exif\0\0MM\0*\0\0\0\x08\0\x02" + orientation + resolution_as_text + bytes(4)
    assert images.decode_grey(saved(Image.new("L", (30, 20)), "JPEG", exif=exif), "x").size == (
        20,
        30,
    )
