import numpy as np

from ldfa._rlgs import RLGS
from ldfa._suite.jobs import begin_job
from ldfa._suite.plots.face_map import draw_face_map
from ldfa._suite.sources import find_source

job = begin_job(snakemake)
faces = np.load(snakemake.input[0])
points = RLGS(n_jobs=snakemake.threads).fit_transform(faces.reshape(len(faces), -1))
draw_face_map(points, faces, find_source(job["source"]).title, job["note"], snakemake.output)
