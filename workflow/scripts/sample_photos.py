from pathlib import Path

from ldfa._suite.data.downloads import paths_to_read
from ldfa._suite.jobs import begin_job
from ldfa._suite.plots.sample_photos import draw_sample_photos
from ldfa._suite.sources import find_source

job = begin_job(snakemake)
source = find_source(job["source"])
paths = paths_to_read(source, Path(snakemake.config["data_dir"]))
draw_sample_photos(source, paths, job, snakemake.output)
