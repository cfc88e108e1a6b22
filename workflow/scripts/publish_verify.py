from pathlib import Path

from ldfa._suite.jobs import begin_job, say_aloud
from ldfa._suite.publishing.verification import publish_verification

job = begin_job(snakemake)
say_aloud(publish_verification(Path(snakemake.input[0]), Path(job["folder"])))
