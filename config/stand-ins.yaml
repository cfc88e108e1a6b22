# The full protocol, with smaller photo sets in place of the paper's three.
name: stand-ins

datasets:
  birds: { source: stand_ins.CUB }
  dogs: { source: stand_ins.CROPPED_DOGS }
  caltech: { source: stand_ins.CALTECH_101, classes: 67 } # those with 50 images

targets:
  fig08:
    caption: >-
      LBP features, 20 images a class, 59-30-10-2. These are two of the paper's four panels: Caltech-101
      has too few classes for those of 150 and 200.
    studies: { classes150: { datasets: [] }, classes200: { datasets: [] } }
