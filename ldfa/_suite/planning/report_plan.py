"""What goes into the report, and from which files."""

from importlib.resources import files
from typing import Any

from ldfa._suite.fingerprints import code_fingerprint, fingerprint
from ldfa._suite.planning.config import Config
from ldfa._suite.planning.job_settings import judgement_files
from ldfa._suite.planning.plan import Plan


def _section(plan: Plan, name: str, described: Config) -> dict[str, Any]:
    settings = [
        {
            "data": plan.data.source(cell.dataset).title,
            "draw": {key: value for key, value in cell.run.draw.items() if key != "dataset"},
            "method": cell.method,
            "parameters": cell.run.parameters or "defaults",
        }
        for cell in plan.cells.get(name, [])
    ]
    drawn = name in (*plan.targets, *plan.pictures)
    files_drawn = plan.picture_files(name) if drawn else []
    missing = " ".join(plan.data.left_out[dataset] for dataset in plan.left_out_of(name))
    if missing:
        missing = f"{'Run in part' if drawn else 'Not run'}. {missing}"
    return {
        "name": name,
        "title": described["title"],
        "caption": described["caption"],
        "missing": missing,
        "pictures": [file for file in files_drawn if file.endswith(".png")],
        "settings": settings,
        "table": f"{plan.results}/{name}.csv" if name in plan.targets else "",
    }


def report_job(plan: Plan) -> dict[str, Any]:
    described = plan.config["targets"] | plan.config["pictures"]
    names = (name for name in described if name not in plan.on_request)
    sections = [_section(plan, name, described[name]) for name in names]
    template = files("ldfa._suite.publishing").joinpath("report.html").read_text(encoding="utf-8")
    return {
        **{key: plan.config[key] for key in ("name", "note", "repeats", "first_seed", "extras")},
        "judgement": judgement_files(plan),
        "picture": plan.figure_files("choices")[1],
        "census": f"{plan.results}/table1.csv",
        "sections": sections,
        "code": [code_fingerprint("ldfa._suite.publishing.report"), fingerprint(template)],
    }


def report_inputs(job: dict[str, Any]) -> list[str]:
    shown = [
        file for section in job["sections"] for file in (*section["pictures"], section["table"])
    ]
    return [*job["judgement"], job["picture"], job["census"], *filter(None, shown)]
