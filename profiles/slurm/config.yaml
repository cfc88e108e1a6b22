# snakemake --profile profiles/slurm
# Add your site's names with --default-resources slurm_partition=... slurm_account=...
executor: slurm
jobs: 200
latency-wait: 60
cores: 1600 # eight a job, so that this machine's own number does not cap their threads
