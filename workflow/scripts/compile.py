from ldfa._suite.compiling import compile_method
from ldfa._suite.jobs import begin_job

compile_method(begin_job(snakemake)["method"])
