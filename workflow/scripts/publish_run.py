from pathlib import Path

from ldfa._suite.jobs import begin_job, say_aloud
from ldfa._suite.publishing.whole_run import publish_run

job = begin_job(snakemake)
say_aloud(publish_run(Path(job["results"]), Path(job["folder"]), job["targets"], job["repeats"]))
