# The reproduction. `snakemake` builds the paper, `snakemake fig13` one figure.

from snakemake.utils import min_version, update_config, validate

from ldfa._suite.fingerprints import code_fingerprint
from ldfa._suite.planning import job_settings as jobs
from ldfa._suite.planning.announcements import extras_notice, left_out_notice, time_notice
from ldfa._suite.planning.config import from_the_command_line, with_exponents_read
from ldfa._suite.planning.plan import Plan, group_name
from ldfa._suite.planning.report_plan import report_inputs, report_job
from ldfa._suite.planning.requests import REQUEST_VARIABLE, requested_names
from ldfa._suite.publishing.agreement import compare_with_published
from ldfa._suite.sittings import Sitting

min_version("9.27")


configfile: Path(workflow.basedir, "config/paper.yaml")
configfile: Path(workflow.basedir, "config/claims.yaml")
configfile: Path(workflow.basedir, "config/choices.yaml")
configfile: Path(workflow.basedir, "config/extras.yaml")
configfile: Path(workflow.basedir, "config/peers.yaml")


update_config(config, with_exponents_read(config))
update_config(config, from_the_command_line(workflow.config_settings.config))
validate(config, "workflow/schemas/config.schema.yaml")
plan = Plan(config, requested_names(workflow.remote_exec), Path(workflow.basedir))
ENVIRONMENT = Path(workflow.basedir, "environment.yml")


report: "workflow/report/workflow.rst"


envvars:
    REQUEST_VARIABLE,


pathvars:
    results=plan.results,


wildcard_constraints:
    dataset=r"\w+",
    features="pixels|lbp|hog|pretrained",
    seed=r"\d+",


rule all:
    default_target: True
    input:
        f"{plan.results}/report.html",
        [plan.target_files(name) for name in plan.targets if name not in plan.on_request],
        [plan.figure_files(name) for name in plan.pictures],


include: "workflow/rules/common.smk"
include: "workflow/rules/start.smk"
include: "workflow/rules/data.smk"
include: "workflow/rules/experiments.smk"
include: "workflow/rules/figures.smk"
include: "workflow/rules/verdicts.smk"
include: "workflow/rules/published.smk"
include: "workflow/rules/targets.smk"
