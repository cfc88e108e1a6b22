import pytest

from ldfa._tool.reading import ReadOptions, read_samples


@pytest.fixture
def read(tmp_path):
    def reader(table, **options):
        table.to_csv(tmp_path / "t.csv", index=False)
        return read_samples(tmp_path / "t.csv", ReadOptions(**options))

    return reader
