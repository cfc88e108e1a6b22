from pathlib import Path

from ldfa._suite.data.downloads import paths_to_read
from ldfa._suite.data.features import write_features
from ldfa._suite.jobs import begin_job
from ldfa._suite.sources import find_source

job = begin_job(snakemake)
source = find_source(job["source"])
paths = paths_to_read(source, Path(snakemake.config["data_dir"]))
write_features(source, paths, job, *snakemake.output, n_jobs=snakemake.threads)
