from pathlib import Path

from ldfa._suite.jobs import begin_job
from ldfa._suite.publishing.published import redraw_findings

redraw_findings(Path(begin_job(snakemake)["root"]))
