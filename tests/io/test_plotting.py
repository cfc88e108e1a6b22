import numpy as np
from matplotlib.figure import Figure

from ldfa._io.plotting import abridged, class_legend, house_style, save_figure, scatter_classes

POINTS = np.random.default_rng(0).random((3000, 2))


def test_thousands_of_labels_share_a_few_dozen_styles():
    axes = Figure().add_subplot()
    scatter_classes(axes, POINTS, np.arange(3000).astype(str))
    assert len(axes.collections) == 61
    assert sum(len(drawn.get_offsets()) for drawn in axes.collections) == 3000


def test_long_names_leave_the_legend_beside_the_map():
    labels = np.char.add((np.arange(3000) % 20).astype(str), " of many words" * 20)
    with house_style():
        figure = Figure(figsize=(8, 6.5))
        axes = figure.add_subplot()
        class_legend(figure, scatter_classes(axes, POINTS, labels), "How do you feel? " * 20)
        figure.draw_without_rendering()
    drawn = axes.get_window_extent()
    assert figure.bbox.width / 2 < drawn.x1 < figure.legends[0].get_window_extent().x0


def test_long_names_keep_what_tells_them_apart():
    parts = ["price", "delivery", "配送"]
    names = [
        f"How happy were you with the {part} of our service in the last year?" for part in parts
    ]
    short = abridged([*names, "Other"], 30)
    assert short.pop("Other") == "Other"
    for part, text in zip(parts, short.values(), strict=True):
        assert text.startswith("How …")
        assert part in text
        assert len(text) <= 30
    reordered = ["a b c d e f g h i j k", "a c b d e f g h i j k"]
    assert list(abridged(reordered, 8).values()) == reordered


def test_classes_are_drawn_in_shuffled_order_each_in_its_own_colour():
    labels, axes = np.repeat(["a", "b"], 1500), Figure().add_subplot()
    handles = scatter_classes(axes, np.c_[np.arange(3000), np.zeros(3000)], labels)
    dots = axes.collections[0]
    is_b = (dots.get_facecolor()[:, :3] == handles["b"].get_facecolor()[0, :3]).all(axis=1)
    np.testing.assert_array_equal(is_b, dots.get_offsets()[:, 0] >= 1500)
    assert 0.4 < is_b[-300:].mean() < 0.6


def test_rounding_in_the_layout_does_not_reach_the_file(tmp_path):
    paths = {noise: tmp_path / f"{noise}.pdf" for noise in (0, 1e-11)}
    with house_style():
        for noise, path in paths.items():
            figure = Figure(figsize=(4, 4))
            figure.get_layout_engine().set(rect=(noise, 0, 1, 1))
            figure.add_subplot().scatter(*POINTS[:50].T)
            save_figure(figure, [path])
    assert len({path.read_bytes() for path in paths.values()}) == 1
