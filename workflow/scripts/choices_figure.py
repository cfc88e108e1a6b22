from ldfa._suite.jobs import begin_job
from ldfa._suite.plots.choices import draw_choices
from ldfa._suite.scoring.tables import read_table

job = begin_job(snakemake)
draw_choices(*map(read_table, snakemake.input), job, snakemake.output)
