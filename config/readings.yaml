# The search among LDFA's readings, and its check on fresh draws: see docs/checks.md.
# Lay this over stand-ins.yaml.
name: readings
note: Development draws.
repeats: 5
first_seed: 1000

targets:
  readings_purity: &target
    title: The readings, by purity in Fig. 13's setting
    caption: A row gives the method, its constraint, and whether codes are centred or the local rank.
    panel_inches: [4.5, 2.2]
    studies:
      main: &main
        <<: &purity { plot: grid, datasets: [mnist, usps, olivetti, umist], structure: maps, metrics: [purity] }
        methods: [LDFA]
        sweep:
          neighborhoods: &rules [nearest, adopted, mutual, union]
          constraint: [orthonormal, degree]
          center_codes: [false, true]
      membership: &membership { <<: *main, sweep: { neighborhoods: *rules, constraint: [membership] } }
      rank: &rank { <<: *main, sweep: { neighborhoods: *rules, constraint: [degree], local_rank: [2] } }
      ltsa: &ltsa
        <<: *main
        methods: [LTSA]
        sweep: { neighborhoods: *rules, constraint: [orthonormal, degree, membership] }
      ltsa_rank: &ltsa_rank
        <<: *ltsa
        sweep: { neighborhoods: *rules, constraint: [degree], local_rank: [1, 2] }
  readings_accuracy:
    <<: *target
    title: The readings, by 1-NN accuracy in Fig. 17's setting
    studies:
      main: { <<: [&accuracy { structure: classification, metrics: [1-NN] }, *main] }
      membership: { <<: [*accuracy, *membership] }
      rank: { <<: [*accuracy, *rank] }
      ltsa: { <<: [*accuracy, *ltsa] }
      ltsa_rank: { <<: [*accuracy, *ltsa_rank] }
  readings_lbp:
    <<: *target
    title: The readings, by purity from LBP in Fig. 15's setting
    studies:
      main: { <<: [&lbp { datasets: [caltech], features: lbp, structure: lbp }, *main] }
      membership: { <<: [*lbp, *membership] }
      rank: { <<: [*lbp, *rank] }
      ltsa: { <<: [*lbp, *ltsa] }
      ltsa_rank: { <<: [*lbp, *ltsa_rank] }
  readings_hog:
    <<: *target
    title: The readings, by accuracy from HOG in Fig. 23's setting
    studies:
      main: { <<: [&hog { datasets: [caltech], features: hog, structure: hog, metrics: [1-NN, LDA] }, *main] }
      membership: { <<: [*hog, *membership] }
      rank: { <<: [*hog, *rank] }
      ltsa: { <<: [*hog, *ltsa] }
      ltsa_rank: { <<: [*hog, *ltsa_rank] }
