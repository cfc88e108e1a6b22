from pathlib import Path

from ldfa._io.pretrained import fetch_network
from ldfa._suite.data.checksums import current_checksums
from ldfa._suite.data.downloads import obtain
from ldfa._suite.data.receipts import write_receipt
from ldfa._suite.jobs import begin_job
from ldfa._suite.sources import find_source

job = begin_job(snakemake)
source = find_source(job["source"])
data_dir = Path(snakemake.config["data_dir"])
receipt = snakemake.output[0]
try:
    obtain(source, data_dir, snakemake.config["verify_checksums"])
except FileNotFoundError as error:
    way_round = f"To build everything else, add --config skip={snakemake.wildcards.dataset}"
    raise SystemExit(f"{error}\n{way_round}") from None
if source.network:  # a cluster's nodes may have no connection
    fetch_network(source.network)
write_receipt(current_checksums(source, data_dir, receipt), receipt)
