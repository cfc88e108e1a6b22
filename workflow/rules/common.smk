def for_the_report(files, category):
    """The files, with all but the PDFs marked for `snakemake --report`."""
    return [
        (
            file
            if file.endswith(".pdf")
            else report(file, category=category, labels={"file": Path(file).name})
        )
        for file in files
    ]
