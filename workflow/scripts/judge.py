from pathlib import Path

from ldfa._suite.jobs import begin_job
from ldfa._suite.scoring.tables import read_table, write_table
from ldfa._suite.scoring.verdicts import judge

job = begin_job(snakemake)
tables = {Path(path).stem: read_table(path) for path in snakemake.input}
for table, path in zip(judge(job["claims"], tables, job["set_ups"]), snakemake.output, strict=True):
    write_table(table, path)
