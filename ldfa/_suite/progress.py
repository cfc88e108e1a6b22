"""`python -m ldfa._suite.progress ARGUMENTS` runs Snakemake with a progress bar for its log."""

import re
import subprocess
import sys

from tqdm import tqdm

_STEP = re.compile(r"(\d+) of (\d+) steps")


def run_quietly(arguments: list[str]) -> int:
    """Run Snakemake and return its exit status. Its output is shown only if it fails."""
    command = [sys.executable, "-m", "snakemake", *arguments]
    lines = []
    with (
        subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
        ) as run,
        tqdm(desc="Building", unit="job", disable=None) as bar,
    ):
        for line in run.stdout or []:
            lines.append(line)
            if step := _STEP.match(line):
                bar.total = int(step[2])
                bar.update(int(step[1]) - bar.n)
    if run.returncode:
        sys.stderr.writelines(lines)
    return run.returncode


if __name__ == "__main__":
    sys.exit(run_quietly(sys.argv[1:]))
