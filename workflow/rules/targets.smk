# The short names to ask for: `snakemake fig13`, `snakemake claims`.

TARGET_FILES = {name: plan.figure_files(name) for name in config["pictures"]}
TARGET_FILES |= {name: plan.target_files(name) for name in config["targets"]}
TARGET_FILES["rlgs"] += TARGET_FILES["frey"]
TARGET_FILES["table1"] = rules.census.output
TARGET_FILES["claims"] = rules.judge.output
TARGET_FILES["report"] = rules.page.output

for target_name, target_files in TARGET_FILES.items():

    rule:
        name:
            target_name
        input:
            target_files,
        localrule: True
