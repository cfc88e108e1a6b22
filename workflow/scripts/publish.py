import shutil
from pathlib import Path

from ldfa._suite.jobs import begin_job, say_aloud
from ldfa._suite.publishing.outputs import publish

job = begin_job(snakemake)
for target, table_job in job["tables"].items():
    say_aloud(publish(target, table_job, Path(job["folder"])))
for census in snakemake.input.census:
    shutil.copy(census, job["folder"])
