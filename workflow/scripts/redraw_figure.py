from pathlib import Path

from ldfa._suite.jobs import begin_job
from ldfa._suite.publishing.published import redraw_target

redraw_target(Path(begin_job(snakemake)["root"]), snakemake.wildcards.target)
