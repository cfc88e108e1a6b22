"""The package's warnings, as classes that can be filtered."""


class LDFAWarning(UserWarning):
    """Any warning from this package."""


class ReadingWarning(LDFAWarning):
    """A reader left something out of the input, or had to guess what it meant."""


class DataWarning(LDFAWarning):
    """The data holds values, or has a form, that can spoil a map."""


class MapWarning(LDFAWarning):
    """A map may mislead: one row takes an axis, it is in pieces, or it may show only noise."""


class NoveltyWarning(LDFAWarning):
    """New rows are unusually far from the training rows."""
