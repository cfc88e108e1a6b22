# The short names to ask for: `snakemake fig13`, `snakemake claims`.

NAMES = [*config["pictures"], *plan.declared]
TARGET_FILES = {name: plan.files_when_named(name) for name in NAMES}
TARGET_FILES["search"] = rules.choose.output
TARGET_FILES["table1"] = rules.census.output
TARGET_FILES["claims"] = [*rules.judge.output, *rules.choices_figure.output]
TARGET_FILES["report"] = rules.page.output

for target_name, target_files in TARGET_FILES.items():

    rule:
        name:
            target_name
        input:
            target_files,
        localrule: True
