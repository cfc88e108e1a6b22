import pytest


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def tiny_network(tmp_path_factory):
    """Makes a folder with an untrained DINOv2, which needs no download."""
    library = pytest.importorskip("transformers")

    def make(seed=0):
        library.set_seed(seed)
        folder = tmp_path_factory.mktemp("network")
        sizes = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2}
        config = library.Dinov2Config(image_size=28, initializer_range=0.3, **sizes)
        library.Dinov2Model(config).save_pretrained(folder)
        (folder / "preprocessor_config.json").write_text(
            '{"image_processor_type": "BitImageProcessor", "size": {"shortest_edge": 28},'
            ' "crop_size": {"height": 28, "width": 28}}'
        )
        return folder

    return make
