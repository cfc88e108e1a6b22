from ldfa._suite.jobs import begin_job
from ldfa._suite.scoring.stored_runs import run_batch

run_batch(begin_job(snakemake), snakemake.threads, snakemake.output[0])
