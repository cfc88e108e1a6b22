# Lay this over quick.yaml to run the smoke test on tiny subsets of the real files.
name: quick-real
note: "Smoke run on tiny subsets: these are not the paper's results."

datasets:
  mnist: { source: digits.MNIST }
  usps: { source: digits.USPS }
  olivetti: { source: faces.OLIVETTI }
  umist: { source: faces.UMIST }
  birds: { source: stand_ins.CUB, pool: 8 }
  dogs: { source: stand_ins.CROPPED_DOGS, pool: 8 }
  caltech: { source: stand_ins.CALTECH_101, pool: 8 }
  frey: { source: faces.FREY }

methods: # a real face has 10,000 pixels, and this run checks the reading of them
  LDFA: { parameters: { n_steps: 5 } }
  Ten times the steps: { parameters: { n_steps: 50 } }
