"""Which data sets can be had, and the jobs that fetch them and compute their features."""

from functools import cache, cached_property
from pathlib import Path
from typing import Any
from uuid import uuid4

from ldfa._io.pretrained import REVISIONS
from ldfa._suite.data.checksums import current_checksums
from ldfa._suite.data.downloads import files_to_read, is_genuine, why_unobtainable
from ldfa._suite.data.receipts import read_checksums
from ldfa._suite.fingerprints import code_fingerprint
from ldfa._suite.planning.config import Config, look_up
from ldfa._suite.planning.studies import draw_spec
from ldfa._suite.records import Record
from ldfa._suite.sources import Reference, Source, find_source, source_module


class Datasets:
    """The config's data sets, as they are found in its data folder."""

    def __init__(self, config: Config, results: str) -> None:
        self._config = config
        self._results = results
        self.folder = Path(config["data_dir"])
        self._has_files = cache(self._compare_files)
        for name in config["skip"]:
            look_up(config, "datasets", name)

    def reference(self, name: str) -> Reference:
        described = look_up(self._config, "datasets", name)
        if "path" in described:
            return {"path": described["path"], "read": described.get("read", {})}
        return described["source"]

    def source(self, name: str) -> Source:
        return find_source(self.reference(name))

    @cached_property
    def missing(self) -> dict[str, str]:
        """What the user must supply by hand, by data set. Those skipped are not missed."""
        wanted = (name for name in self._config["datasets"] if name not in self._config["skip"])
        reasons = {name: why_unobtainable(self.source(name), self.folder) for name in wanted}
        return {name: reason for name, reason in reasons.items() if reason}

    @cached_property
    def left_out(self) -> dict[str, str]:
        """The data sets that are missing or skipped, each with the reason."""
        skipped = {name: f"The config's `skip` names {name}." for name in self._config["skip"]}
        return self.missing | skipped

    def description(self, draw: Config) -> dict[str, Any]:
        """What a draw's features are made from, and how, beyond what the draw itself says."""
        name = draw["dataset"]
        settings = self._feature_settings(name, draw["features"])
        if network := settings.get("network", self.source(name).network):
            # A folder's place is nobody else's business.
            shown = Path(network).name if Path(network).is_dir() else network
            settings["network"] = {"name": shown, "revision": REVISIONS.get(network)}
        return {"source": self.source(name).title, "features": settings}

    def is_source_of(self, record: Record, draw: Config) -> bool:
        """Whether the data here is that from which a published record was made."""
        made_from = {"source": record.data.source, "features": record.data.features}
        if made_from != self.description(draw):
            return False
        return self._has_files(draw["dataset"], tuple(record.data.checksums.items()))

    def _checksums(self, name: str) -> dict[str, str]:
        return current_checksums(self.source(name), self.folder, self.receipt(name))

    def _compare_files(self, name: str, checksums: tuple[tuple[str, str], ...]) -> bool:
        """Whether each file has its checksum, is the same data packed anew, or will be fetched."""
        published = dict(checksums)
        found = self._checksums(name)
        for file in files_to_read(self.source(name), self.folder):
            path = self.folder / file.path
            if file.same_as:
                is_right = not path.exists() or file.same_as in found.items()
                matches = is_right and file.same_as in checksums
            elif path.name not in published:
                matches = False
            elif not path.exists() or found[path.name] == published[path.name]:
                matches = True
            else:
                matches = bool(file.digests) and is_genuine(path, file)
            if not matches:
                return False
        return True

    def receipt(self, name: str) -> str:
        return f"{self._results}/sources/{name}.json"

    def change_marker(self, name: str) -> list[str]:
        """A file that is newer than the receipt once the data is not what the receipt describes.

        The data folder's name is no parameter of any job, so respelling it redoes nothing.
        """
        receipt = Path(self.receipt(name))
        marker = receipt.with_suffix(".changed")
        if receipt.is_file():
            has_changed = read_checksums(receipt) != self._checksums(name)
        else:  # Any results that are there may be of other data.
            has_changed = Path(self._results).is_dir()
        if has_changed:
            marker.parent.mkdir(exist_ok=True)
            marker.write_text(uuid4().hex)  # Snakemake ignores a newer file with the same content.
        return [str(marker)] if marker.exists() else []

    def download_job(self, name: str) -> dict[str, Any]:
        digests = [list(file.digests) for choices in self.source(name).needs for file in choices]
        return {"source": self.reference(name), "digests": digests}

    def feature_files(self, name: str, features: str) -> list[str]:
        stem = f"{self._results}/features/{name}.{features}"
        return [f"{stem}.values.npy", f"{stem}.labels.npy", f"{stem}.json"]

    def _feature_settings(self, name: str, features: str) -> dict[str, Any]:
        described = self._config["datasets"][name]
        settings = {}
        if "pool" in described:
            settings["pool"] = {"classes": described["pool"], "least": described["per_class"]}
        if features == "hog":
            settings["hog_side"] = described["hog_side"]
        if features == "pretrained":
            settings["network"] = self._config["network"]
        return settings

    def features_job(self, name: str, features: str) -> dict[str, Any]:
        reference = self.reference(name)
        code = code_fingerprint("ldfa._suite.data.features", source_module(reference))
        job = {"source": reference, "features": features, "code": code}
        return job | self._feature_settings(name, features)

    def threads(self, name: str, wanted: int) -> int:
        """The threads to ask for. Generated data gets one, as it never repays waiting for more."""
        return wanted if self.source(name).needs else 1

    def census_job(self) -> dict[str, Any]:
        """Table 1 covers the labelled data sets that can be had."""
        rows = []
        for name, described in self._config["datasets"].items():
            is_users = "path" in described
            if name in self.left_out or not (is_users or "classes" in described):
                continue
            features = "lbp" if "hog_side" in described else "pixels"
            draw = draw_spec(self._config, name, features, split=True)
            rows.append(
                {
                    "draw": draw,
                    "source": self.source(name).title,
                    "files": self.feature_files(name, draw["features"]),
                    "hog_side": None if is_users else described.get("hog_side"),
                    "unit": "columns" if is_users else "pixels",
                }
            )
        return {"rows": rows, "code": code_fingerprint("ldfa._suite.data.census")}
