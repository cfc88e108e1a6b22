from pathlib import Path

from ldfa._suite.jobs import begin_job
from ldfa._suite.scoring.set_ups import SetUp
from ldfa._suite.scoring.tables import read_table, write_table
from ldfa._suite.scoring.verdicts import judge

job = begin_job(snakemake)
tables = {Path(path).stem: read_table(path) for path in snakemake.input}
set_ups = {name: SetUp(**own) for name, own in job["set_ups"].items()}
for table, path in zip(judge(job["claims"], tables, set_ups), snakemake.output, strict=True):
    write_table(table, path)
