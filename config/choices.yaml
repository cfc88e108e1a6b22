# What the paper leaves open. A set-up takes one option of each choice, and the main set-up the first.
# With the extras, a claim is judged in every set-up that changes one of its methods.
#
# An option puts other `methods` in their place, or changes how every method is run. The tables then
# add its `suffix` to a method's name. The targets in `pictures` are also drawn with it alone changed.
choices:
  reading:
    options:
      best: { in_words: our best reading }
      literal:
        in_words: the literal reading
        methods: { LDFA: LDFA (literal), No penalty: No penalty (literal) }
  rivals:
    bears_on: { stated: true }
    options:
      stated:
        in_words: rivals at their defaults
        methods: { t-SNE: t-SNE (stated), LTSA: LTSA (stated), LLC: LLC (stated), LLE: LLE (default) }
      tuned: { in_words: tuned rivals }
  autoencoders:
    options:
      trained: { in_words: SAE and SCAE trained properly }
      plain_descent:
        in_words: SAE and SCAE by plain descent
        methods: { SAE: SAE (plain descent), SCAE: SCAE (plain descent) }
        pictures: [fig13, fig16, fig17, local_structure, few_samples]
  test_rows:
    # The many test rows of few_samples would leave no method with little data, and RLGS is a linear map.
    bears_on: { classification: true, except: [few_samples, rlgs] }
    options:
      own_model: { in_words: test rows placed by each method }
      interpolated:
        in_words: t-SNE's test rows interpolated
        methods: { t-SNE (stated): t-SNE (interpolated), t-SNE: "t-SNE (tuned, interpolated)" }
      together:
        in_words: all rows together
        fits_test_rows: true
        suffix: all rows together
        description: With all rows together, the test rows are embedded with the training rows, without their labels.
        pictures: [fig16, fig17]
  lbp:
    bears_on: { features: lbp, except: [fig08] } # Fig. 8 has no rival to gain on.
    options:
      histograms: { in_words: LBP as histograms }
      roots: { in_words: square roots of LBP, draw: { square_root: true }, suffix: square roots }
  hog_pca:
    bears_on: { features: hog }
    options:
      training_rows: { in_words: PCA of HOG on the training rows }
      all_rows: { in_words: PCA of HOG on all rows, draw: { pca_on_all_rows: true }, suffix: PCA on all rows }

# In these targets, no set-up is run that has all of these options.
too_costly:
  - { targets: [fig16], options: [literal, together] }
  - { targets: [fig21, fig22, fig23], options: [together] }

methods:
  t-SNE (interpolated):
    like: t-SNE (stated)
    colour: "#9467bd"
    parameters: { placement: interpolated }
    description: An interpolated test row takes the mix of its three nearest training rows that best rebuilds it.
  t-SNE (tuned, interpolated): { like: t-SNE, estimator: ldfa._suite.paper_rivals.interpolated.InterpolatedTSNE }
  SAE (plain descent): &plain_descent
    estimator: ldfa._suite.controls.plain_descent.PlainDescentSAE
    colour: "#dbdb8d"
    description: Plain descent has uncentred layers, and takes 100 full-batch steps a stage.
  SCAE (plain descent):
    <<: *plain_descent
    estimator: ldfa._suite.controls.plain_descent.PlainDescentSCAE
    colour: "#c49c94"
  # The rivals under their plain names are tuned. docs/checks.md found these settings.
  LTSA: { tuned: { neighborhoods: union, constraint: degree } }
  LLE: { tuned: { ridge: 0.1 } }
  t-SNE: { tuned: { perplexity: 5 } }
