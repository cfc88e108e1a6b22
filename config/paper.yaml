# The paper's protocol on the paper's data. Other configs are laid over this one.
name: paper
note: ""
data_dir: data
verify_checksums: true
skip: [] # data sets to do without
repeats: 10
extras: false # tuned rivals, the other set-ups, the literal sweeps and our own studies
first_seed: 0 # development draws start at 1000
reuse: nothing # or `published`, for scores whose settings, seed and data match
recompute: [] # methods that are computed even so
only: [] # the targets to `verify` or `publish`
column_width: null # in inches, for bare figures
batch_by: method
hog_components: 500
network: facebook/dinov2-small # for deep_features: a name on the model hub, or a folder

datasets:
  mnist: { source: digits.MNIST, classes: 10, per_class: 100, train_per_class: 70 }
  usps: { source: digits.USPS, classes: 10, per_class: 100, train_per_class: 70 }
  olivetti: { source: faces.OLIVETTI, classes: 40, per_class: 5, train_per_class: 4 }
  umist: { source: faces.UMIST, classes: 20, per_class: 18, train_per_class: 15 }
  birds: { source: photos.NABIRDS, classes: 100, per_class: 30, train_per_class: 20, hog_side: 512, pool: 100 }
  dogs: { source: photos.STANFORD_DOGS, classes: 120, per_class: 30, train_per_class: 20, hog_side: 256 }
  caltech: { source: photos.CALTECH_256, classes: 257, per_class: 50, train_per_class: 30, hog_side: 256 }
  frey: { source: faces.FREY }
  sheet_roll: { source: sheets.ROLL, rows: 1500 }
  sheet_spot: { source: sheets.SPOT, rows: 300 }
  sheet_poses: { source: sheets.UMIST_POSES, rows: 24 }

# Who takes a method's place, in a claim or in a target that is `stated`.
line_ups:
  stated: { t-SNE: t-SNE (stated), LTSA: LTSA (stated), LLC: LLC (stated), LLE: LLE (default) }
  literal: { LDFA: LDFA (literal), No penalty: No penalty (literal) }
  plain_descent: { SAE: SAE (plain descent), SCAE: SCAE (plain descent) }
  together:
    LDFA: LDFA (all rows together)
    t-SNE: t-SNE (all rows together)
    LLC: LLC (all rows together)
    SAE: SAE (all rows together)
    SCAE: SCAE (all rows together)
    PCA: PCA (all rows together)
    LLE: LLE (all rows together)
references: [PCA, LLE] # the additions that the paper's own pictures show too

# A claim is judged in the main set-up, and again with one choice changed at a time.
set_ups:
  main: { choice: the main set-up, line_ups: [stated] }
  literal: { choice: the literal reading, line_ups: [stated, literal] }
  tuned: { choice: tuned rivals, line_ups: [] }
  plain_descent:
    choice: SAE and SCAE by plain descent
    line_ups: [stated, plain_descent]
    targets: [fig13, fig16, fig17, local_structure, few_samples]
  together: # Not few_samples, whose many test rows would leave no method with little data.
    choice: all rows together
    line_ups: [stated, together]
    targets: [fig16, fig17]
  roots: { choice: square roots of LBP, line_ups: [stated], tables: { fig15: lbp_roots } }

methods: # A known name needs no `estimator`. docs/search.md found the `tuned` settings.
  LDFA:
    parameters: { device: cpu }
    description: LDFA is the paper's method under our best reading of its text.
  LDFA (literal):
    like: LDFA
    colour: "#ea9394"
    description: LDFA (literal) reads the paper word for word, with exactly k neighbours and orthonormal axes.
    parameters: { neighborhoods: nearest, constraint: orthonormal, anchor_map: false }
  LTSA: { tuned: { neighborhoods: union, constraint: degree } }
  LTSA (literal): { like: LTSA, colour: "#8bdee7", parameters: { neighborhoods: nearest, constraint: orthonormal } }
  LLE: { tuned: { ridge: 0.1 } }
  LLE (default): { estimator: ldfa.baselines.LLE, colour: "#9edae5" }
  t-SNE: { tuned: { perplexity: 5 } }
  UMAP: { tuned: { n_neighbors: 5 } }
  NPE: { tuned: { n_neighbors: 20 } }
  LLTSA: { tuned: { n_neighbors: 2 } }
  t-SNE (stated): &stated
    description: A stated rival is at the defaults of the toolbox that the paper links to.
  LTSA (stated): { <<: *stated }
  LLC (stated): { <<: *stated }
  SAE (plain descent): &plain_descent
    estimator: ldfa._suite.controls.plain_descent.PlainDescentSAE
    colour: "#dbdb8d"
    description: Plain descent has uncentred layers, and takes 100 full-batch steps a stage.
  SCAE (plain descent):
    <<: *plain_descent
    estimator: ldfa._suite.controls.plain_descent.PlainDescentSCAE
    colour: "#c49c94"
  LDFA (all rows together): &together
    like: LDFA
    colour: "#d62728"
    fits_test_rows: true
    description: With all rows together, the test rows are embedded with the training rows, without their labels.
  t-SNE (all rows together): { <<: *together, like: t-SNE (stated), colour: "#9467bd" }
  LLC (all rows together): { <<: *together, like: LLC (stated), colour: "#2ca02c" }
  SAE (all rows together): { <<: *together, like: SAE, colour: "#bcbd22" }
  SCAE (all rows together): { <<: *together, like: SCAE, colour: "#8c564b" }
  PCA (all rows together): { <<: *together, like: PCA, colour: "#1f77b4" }
  LLE (all rows together): { <<: *together, like: LLE (default), colour: "#9edae5" }
  Unreduced: { description: Unreduced is the features as they are. }
  # The audit's controls
  Untrained networks: { like: LDFA, parameters: { n_steps: 0 } }
  No networks: { like: LDFA, colour: "#c9c9c9", parameters: { n_steps: 0, local_rank: 0, hidden_layers: [] } }
  Local PCA codes: { like: LTSA, parameters: { n_neighbors: 10, neighborhoods: mutual } }
  A tenth of the steps: { like: LDFA, parameters: { n_steps: 3 } }
  Ten times the steps: { like: LDFA, max_repeats: 3, parameters: { n_steps: 300 } }
  No penalty: { like: LDFA, parameters: { contraction: 0 } }
  No penalty (literal): { like: LDFA (literal), parameters: { contraction: 0 } }
  Strong penalty: { like: LDFA, parameters: { contraction: 0.1 } }
  Centred codes: { like: LDFA, parameters: { center_codes: true } }
  Degree constraint: { like: LDFA (literal), parameters: { constraint: degree } }
  Orthonormal axes: { like: LDFA, parameters: { constraint: orthonormal } }
  No rank cap (Phi = 0): { like: LDFA (literal), estimator: ldfa._suite.controls.paper.UncappedLDFA }
  No rank cap, k > d: { like: LDFA (literal), parameters: { n_neighbors: 80, local_rank: 64 } }
  Later axes shrunk: { like: LDFA, estimator: ldfa._suite.controls.paper.TaperedLDFA }
  Ten outputs: { like: LDFA, parameters: { n_components: 10 } }
  Never a sheet: { like: LDFA, parameters: { neighborhoods: mutual } }
  Always a sheet:
    like: LDFA
    parameters: { neighborhoods: union, center_codes: true, n_steps: 200, input_radius: 0.02 }
  Always a sheet, no penalty: { like: Always a sheet, parameters: { contraction: 0 } }
  Always a sheet, strong penalty: { like: Always a sheet, parameters: { contraction: 0.1 } }
  t-SNE (interpolated): { like: t-SNE (stated), parameters: { placement: interpolated } }
  t-SNE (placed as FastLDFA): { like: t-SNE (stated), parameters: { placement: FastLDFA } }
  t-SNE (at the nearest row): { like: t-SNE (stated), parameters: { placement: nearest } }
  LLC (at the nearest row): { like: LLC (stated), parameters: { placement: nearest } }
  LTSA (sample left out): { like: LTSA (stated), parameters: { includes_sample: false } }
  Rebuilding weights alone: { like: FastLDFA, estimator: ldfa._suite.controls.fast.ConvexWeights }
  Plain rank weights: { like: FastLDFA, estimator: ldfa._suite.controls.fast.RankWeights }
  Spectral layout: { like: FastLDFA, estimator: ldfa._suite.controls.fast.SpectralLayout }

# Layer widths after the input. The last is the output dimension, for every method.
structures:
  maps: { mnist: [300, 200, 150, 2], usps: [300, 250, 200, 150, 2], olivetti: [2], umist: [2] }
  depths: # a depth of L takes the first L - 1 hidden layers
    mnist: [300, 200, 150, 100, 2]
    usps: [300, 250, 200, 150, 2]
    olivetti: [64, 48, 40, 32, 2]
    umist: [64, 48, 40, 32, 2]
  # Two sigmoid units straight on a face's pixels saturate, and leave a map of a dozen points.
  deep_faces: { olivetti: [64, 48, 40, 32, 2], umist: [64, 48, 40, 32, 2] }
  classification: { mnist: [512, 256, 128, 64], usps: [64, 30], olivetti: [64], umist: [64] }
  lbp: { birds: [30, 10, 2], dogs: [30, 10, 2], caltech: [30, 10, 2] }
  hog: { birds: [30], dogs: [30], caltech: [30] }
  one_wide_layer: { mnist: [30], usps: [30], olivetti: [30], umist: [30] }
  sheets: { sheet_roll: [2], sheet_spot: [2], sheet_poses: [1] }
  recognition: { olivetti: [40], umist: [40] }
  # At 40, the rivals' PCA leaves nothing to choose from on UMist, so k could not matter.
  sensitivity: { olivetti: [20], umist: [20] }

metrics: {} # beyond the built-in ones

# How a method's `search` is scored: see docs/search.md. Each setting in use becomes a target.
search:
  first_seed: 1000
  repeats: 2
  least_gain: 0.01 # two draws can't tell less from noise
  scored_on: [search_purity, search_accuracy]
  settings:
    search_purity:
      title: The search, by purity
      caption: One setting at a time is moved from its default. The structures of Fig. 13.
      datasets: &small_sets [mnist, usps, olivetti, umist]
      structure: maps
      metrics: [purity]
      overrides: &wide_autoencoders
        SAE: &wide { n_components: 30 }
        SCAE: *wide
        SAE (plain descent): *wide
        SCAE (plain descent): *wide
    search_accuracy:
      title: The search, by 1-NN accuracy
      caption: One setting at a time is moved from its default. The structures of Fig. 17.
      datasets: *small_sets
      structure: classification
      metrics: [1-NN]
    search_recognition:
      title: The search, by face recognition
      caption: One setting at a time is moved from its default. Four training images a person, 40 dimensions.
      datasets: [olivetti, umist]
      structure: recognition
      metrics: [1-NN]
      draw: { train_per_class: 4, per_class: 10 }

pictures:
  fig14:
    dataset: birds
    title: Fig. 14. Sample birds
    caption: A species a row. The photographs are under their data set's terms, so keep this copy local.
  frey:
    dataset: frey
    part_of: rlgs
    title: RLGS's map of the Frey faces
    caption: The faces are those of the marked points along the map's four edges. Keep this copy local.

targets:
  fig06:
    title: Fig. 6. LDFA's purity by depth and output dimension
    caption: k = 10. We never saw the paper's plot, so the grid is ours. It includes the structures of Fig. 13.
    stated: true
    columns: 2
    panel_inches: [5, 3]
    studies:
      main:
        plot: sweep
        datasets: *small_sets
        methods: [LDFA]
        additions: &literal [LDFA (literal)]
        structure: depths
        metrics: [purity]
        sweep: { depth: [1, 2, 3, 4, 5], n_components: [2, 5, 10, 30] }
  fig07:
    title: Fig. 7. LDFA's purity by neighbourhood size
    caption: >-
      The structures of Fig. 13. LDFA keeps those of a sample's k nearest that choose it back: about 6
      at k = 10, 12 at k = 20, and 58 at k = 100.
    stated: true
    shared_scale: [metric]
    panel_inches: [4.5, 3]
    studies:
      main:
        plot: sweep
        datasets: [mnist, usps]
        methods: [LDFA]
        additions: *literal
        structure: maps
        metrics: [purity]
        sweep: { n_neighbors: [10, 20, 30, 40, 50, 60, 70, 80, 90, 100] }
  fig08:
    title: Fig. 8. LDFA's purity by neighbourhood size and number of classes
    caption: LBP features, 20 images a class, 59-30-10-2.
    stated: true
    shared_scale: [metric]
    columns: 2
    panel_inches: [5, 3]
    studies:
      classes50: &by_classes
        title: 50 classes
        plot: sweep
        datasets: [caltech]
        features: lbp
        methods: [LDFA]
        additions: *literal
        structure: lbp
        metrics: [purity]
        draw: { classes: 50, per_class: 20 }
        sweep: { n_neighbors: [10, 20, 30, 40, 50, 60, 70, 80, 90] }
      classes100:
        <<: *by_classes
        title: 100 classes
        draw: { classes: 100, per_class: 20 }
        sweep: { n_neighbors: [10, 20, 40, 60, 80, 100, 125, 150, 175, 200] }
      classes150:
        <<: *by_classes
        title: 150 classes
        draw: { classes: 150, per_class: 20 }
        sweep: { n_neighbors: [10, 20, 40, 60, 80, 100, 150, 200, 250] }
      classes200:
        <<: *by_classes
        title: 200 classes
        draw: { classes: 200, per_class: 20 }
        sweep: { n_neighbors: [10, 20, 40, 60, 80, 100, 150, 200, 250, 300] }
  fig09: &map_figure
    title: Fig. 9. Two-dimensional maps
    caption: >-
      The first draw of Fig. 13. A class has one colour and marker. The first four panels are the
      paper's, and the rest our additions.
    stated: true
    columns: 4
    max_repeats: 1
    studies:
      main: &maps
        plot: maps
        datasets: [mnist]
        methods: [PCA, t-SNE, LLC, LDFA]
        additions: [LDFA (literal), LLE, UMAP, FastLDFA]
        structure: maps
        metrics: [purity]
  fig10:
    <<: *map_figure
    title: Fig. 10. Two-dimensional maps
    studies: { main: { <<: *maps, datasets: [usps] } }
  fig11:
    <<: *map_figure
    title: Fig. 11. Two-dimensional maps
    studies: { main: { <<: *maps, datasets: [olivetti] } }
  fig12:
    <<: *map_figure
    title: Fig. 12. Two-dimensional maps
    studies: { main: { <<: *maps, datasets: [umist] } }
  fig13:
    title: Fig. 13. Clustering of digits and faces
    caption: Maps in two dimensions, but in 30 for SAE and SCAE, as in the paper.
    stated: true
    shared_scale: [metric]
    columns: 2
    panel_inches: [4.2, 3.1]
    studies:
      main:
        plot: comparison
        datasets: *small_sets
        methods: [PCA, LTSA, LLC, t-SNE, SAE, SCAE, LDFA]
        additions: [LDFA (literal), LLE, UMAP, FastLDFA, Unreduced]
        structure: maps
        metrics: [purity]
        overrides: *wide_autoencoders
  local_structure:
    title: What the two-dimensional maps keep
    caption: >-
      Not in the paper, which judges its maps by eye. Of a sample's ten nearest on the map, the share
      that are of its class, and the share that are among its ten nearest in the data. The structures
      of Fig. 13, with two outputs for every method. On faces, SAE and SCAE have the five layers of Fig. 6.
    extra: true
    stated: true
    shared_scale: [metric]
    studies:
      main:
        plot: comparison
        datasets: *small_sets
        methods: [PCA, LLC, t-SNE, SAE, SCAE, LDFA]
        additions: [LDFA (literal), No networks, LTSA, FastLDFA]
        structure: maps
        metrics: [same class, neighbours kept]
        overrides: &deep_autoencoders
          SAE: &deep { structure: deep_faces }
          SCAE: *deep
          SAE (plain descent): *deep
          SCAE (plain descent): *deep
  fig15:
    title: Fig. 15. Clustering of photographs
    caption: LBP features reduced to two dimensions, 59-30-10-2.
    stated: true
    studies:
      main: &photos
        plot: comparison
        datasets: [birds, dogs, caltech]
        features: lbp
        methods: [LTSA, SAE, SCAE, LLC, t-SNE, LDFA]
        additions: [LDFA (literal), PCA, LLE, UMAP, FastLDFA, Unreduced]
        structure: lbp
        metrics: [purity]
  lbp_roots:
    title: Fig. 15's comparison on the square roots of LBP
    caption: >-
      Not in the paper, which does not say how it scales its histograms. Square roots keep one
      direction from holding most of the variance. Two output dimensions, 59-30-10-2.
    extra: true
    stated: true
    studies:
      main: { <<: *photos, draw: { square_root: true }, additions: [LDFA (literal), PCA, Unreduced] }
  deep_features:
    title: Fig. 15's comparison on pretrained features
    caption: >-
      Not in the paper. A pretrained network's features, reduced to two dimensions
      through layers of 30 and 10.
    on_request: true # it downloads the network
    studies:
      main: { <<: *photos, features: pretrained }
  fig16:
    title: Fig. 16. SAE and LDFA at equal structure
    caption: Nineteen four-layer structures. The paper's text names only 512-256-128-64, and we never saw its plot, so the rest are ours.
    stated: true
    panel_inches: [10, 4.2]
    studies:
      main:
        plot: sweep
        datasets: [mnist]
        methods: [SAE, LDFA]
        additions: *literal
        structure: classification
        metrics: [1-NN]
        sweep:
          layers:
            - [64, 32, 16, 8]
            - [128, 64, 32, 8]
            - [256, 128, 64, 8]
            - [512, 256, 128, 8]
            - [64, 48, 32, 16]
            - [128, 64, 32, 16]
            - [256, 64, 32, 16]
            - [256, 128, 64, 16]
            - [512, 256, 128, 16]
            - [128, 96, 64, 32]
            - [256, 128, 64, 32]
            - [384, 192, 96, 32]
            - [512, 128, 64, 32]
            - [512, 256, 128, 32]
            - [128, 96, 80, 64]
            - [256, 128, 96, 64]
            - [256, 192, 128, 64]
            - [384, 192, 96, 64]
            - [512, 256, 128, 64]
  fig17:
    title: Fig. 17. Classification of digits and faces
    caption: 64 output dimensions, but 30 for USPS. Unless all rows are together, everything is fitted on the training rows.
    stated: true
    columns: 3
    shared_scale: [dataset]
    studies:
      main:
        plot: comparison
        datasets: *small_sets
        methods: [LLC, t-SNE, SAE, SCAE, LDFA]
        additions: [LDFA (literal), PCA, LLE, UMAP, FastLDFA, Unreduced]
        structure: classification
        metrics: [1-NN, random forest, naive Bayes]
  fig18: &lbp_figure
    title: Fig. 18. Classification of birds from LBP
    caption: Two output dimensions, 59-30-10-2. Everything is fitted on the training rows.
    stated: true
    columns: 3
    studies:
      main: &from_lbp
        <<: *photos
        datasets: [birds]
        metrics: [1-NN, random forest, naive Bayes, AdaBoost, LDA]
  fig19:
    <<: *lbp_figure
    title: Fig. 19. Classification of dogs from LBP
    studies: { main: { <<: *from_lbp, datasets: [dogs] } }
  fig20:
    <<: *lbp_figure
    title: Fig. 20. Classification of objects from LBP
    studies: { main: { <<: *from_lbp, datasets: [caltech] } }
  fig21: &hog_figure
    title: Fig. 21. Classification of birds from HOG
    caption: >-
      HOG through PCA to 500 (the unreduced features here), then to 30 with one layer. Everything
      is fitted on the training rows. The paper uses four classifiers, and names AdaBoost and LDA.
    stated: true
    columns: 3
    studies:
      main: &from_hog
        <<: *from_lbp
        features: hog
        structure: hog
  fig22:
    <<: *hog_figure
    title: Fig. 22. Classification of dogs from HOG
    studies: { main: { <<: *from_hog, datasets: [dogs] } }
  fig23:
    <<: *hog_figure
    title: Fig. 23. Classification of objects from HOG
    studies: { main: { <<: *from_hog, datasets: [caltech] } }
  rlgs:
    title: RLGS and its rivals at face recognition
    caption: >-
      Means, with a standard deviation either side. Unless swept: four training images a person,
      and 40 dimensions in the first row but 20 below. The protocol is ours.
    shared_scale: [dataset]
    studies:
      dimensions: &recognition
        plot: lines
        datasets: [olivetti, umist]
        methods: [RLGS, PCA, LPP, NPE, LLTSA]
        structure: recognition
        metrics: [1-NN]
        draw: { train_per_class: 4, per_class: 10 }
        sweep: { n_components: [5, 10, 20, 30, 40, 50, 60, 70] }
      training: { <<: *recognition, sweep: { train_per_class: [3, 4, 5, 6, 7] } }
      sigma: &sensitivity { <<: *recognition, structure: sensitivity, methods: [RLGS], sweep: { sigma_scale: [0.25, 0.5, 1, 2, 4] } }
      mu: { <<: *sensitivity, sweep: { mu: [0.01, 0.1, 1, 10, 100] } }
      gamma: { <<: *sensitivity, sweep: { gamma: [0.01, 0.1, 1, 10, 100] } }
      k: { <<: *sensitivity, methods: [LPP, NPE, LLTSA], sweep: { n_neighbors: [2, 5, 10, 20, 40] } }
  sheets:
    title: Unrolling sheets whose coordinates are known
    caption: >-
      Not in the paper. Recovery is the R squared of the true coordinate that an affine function of the
      map predicts worst. Each cell is a mean over draws. Noise is Gaussian, on every feature: the roll is
      21 high, and the spot has a brightness of 1. The head has one coordinate, its frame's number.
      LTSA has its tuned neighbourhoods, and LTSA (literal) the classical ones. "Never a sheet" and
      "Always a sheet" overrule LDFA's own test for a sheet.
    extra: true
    panel_inches: [4.8, 4]
    studies:
      roll_sizes: &sheet
        plot: grid
        datasets: [sheet_roll]
        methods: [LDFA, LDFA (literal), LTSA, LTSA (literal), LLE, Isomap, t-SNE, UMAP, FastLDFA]
        controls:
          - Untrained networks
          - No networks
          - No penalty
          - Never a sheet
          - Always a sheet
          - Always a sheet, no penalty
          - Always a sheet, strong penalty
        structure: sheets
        metrics: [recovery, neighbours kept]
        overrides: # their defaults, as what was tuned on clusters tears a sheet; and LLE's k for Isomap
          LLE: { ridge: 0.001 }
          t-SNE: { perplexity: 30 }
          UMAP: { n_neighbors: 15 }
          Isomap: { n_neighbors: 12 }
        sweep: { rows: [500, 1000, 1500, 3000] }
      roll_noise: { <<: *sheet, title: "1,500 samples", sweep: { noise: [0.1, 0.2, 0.3, 0.5] } }
      spot_sizes: { <<: *sheet, datasets: [sheet_spot], sweep: { rows: [30, 100, 300, 600] } }
      spot_noise: { <<: *sheet, title: 300 samples, datasets: [sheet_spot], sweep: { noise: [0.1, 0.3, 0.5, 0.8] } }
      pose_sizes: { <<: *sheet, datasets: [sheet_poses], sweep: { rows: [18, 24, 32] } }
      pose_noise: { <<: *sheet, title: 24 samples, datasets: [sheet_poses], sweep: { noise: [0.1, 0.3, 0.5] } }
  few_samples:
    title: Purity and accuracy as the samples a class fall
    caption: >-
      Not in the paper. The settings of Figs 13 and 17, whose sizes are the last on each axis, but for
      purity every method has two outputs, and on faces SAE and SCAE have the five layers of Fig. 6. Means,
      with a standard deviation either side.
    extra: true
    studies:
      digit_purity: &few_to_cluster
        plot: lines
        datasets: [mnist, usps]
        methods: [LDFA, LDFA (literal), SAE, SCAE, t-SNE (stated), LLC (stated), LTSA (stated)]
        controls: [No penalty, No penalty (literal)]
        structure: maps
        metrics: [purity]
        overrides: *deep_autoencoders
        sweep: { per_class: [5, 10, 30, 100] }
      olivetti_purity: { <<: *few_to_cluster, datasets: [olivetti], sweep: { per_class: [2, 3, 5] } }
      umist_purity: { <<: *few_to_cluster, datasets: [umist], sweep: { per_class: [3, 6, 10, 18] } }
      # 64 outputs need more than 64 training rows.
      digit_accuracy: &few_to_classify
        plot: lines
        datasets: [mnist, usps]
        methods: [LDFA, LDFA (literal), SAE, SCAE, t-SNE (stated), LLC (stated)]
        controls: [No penalty, No penalty (literal)]
        structure: classification
        metrics: [1-NN]
        sweep: { train_per_class: [7, 15, 30, 70] }
      olivetti_accuracy: { <<: *few_to_classify, datasets: [olivetti], sweep: { train_per_class: [2, 3, 4] } }
      umist_accuracy: { <<: *few_to_classify, datasets: [umist], sweep: { train_per_class: [4, 8, 15] } }
  audit:
    title: What each ingredient adds
    caption: >-
      Each control changes one thing in the method named on the axis, and is scored on the same draws.
      Green is a clear gain and orange a clear loss. "Degree constraint" and those without the rank
      cap start from the literal reading. The panels on the rivals try other ways to run them, among them
      two habits of the paper's toolbox: leaving the sample out, and placing at the nearest row.
    extra: true
    panel_inches: [3.9, 2.7]
    studies:
      clustering:
        plot: differences
        datasets: *small_sets
        methods: [LDFA]
        controls:
          - Untrained networks
          - No networks
          - Local PCA codes
          - A tenth of the steps
          - Ten times the steps
          - No penalty
          - Strong penalty
          - Centred codes
          - Orthonormal axes
          - LDFA (literal)
          - Degree constraint
        structure: maps
        metrics: [purity]
      classification:
        plot: differences
        datasets: *small_sets
        methods: [LDFA]
        controls: [LDFA (literal), No rank cap (Phi = 0), "No rank cap, k > d"]
        structure: classification
        metrics: [1-NN]
      many_outputs:
        title: 30 outputs
        plot: differences
        datasets: *small_sets
        methods: [LDFA]
        controls: [Ten outputs, Later axes shrunk]
        structure: one_wide_layer
        metrics: [purity]
      unsaid_clustering:
        title: The rivals
        plot: differences
        datasets: *small_sets
        methods: [LDFA]
        controls: [SAE, SAE (plain descent), LTSA (stated), LTSA (sample left out)]
        structure: maps
        metrics: [purity]
        overrides: *wide_autoencoders
      unsaid_classification:
        title: The rivals
        plot: differences
        datasets: *small_sets
        methods: [LDFA]
        controls:
          - t-SNE (stated)
          - t-SNE (at the nearest row)
          - t-SNE (interpolated)
          - t-SNE (placed as FastLDFA)
          - LLC (stated)
          - LLC (at the nearest row)
          - SAE
          - SAE (plain descent)
        structure: classification
        metrics: [1-NN]
      fast:
        plot: differences
        datasets: *small_sets
        methods: [FastLDFA]
        controls: [Rebuilding weights alone, Plain rank weights, Spectral layout]
        structure: maps
        metrics: [purity]
  rounding:
    title: How far rounding alone moves a score
    caption: >-
      Not in the paper. The first draw, three times, with each feature moved by about a millionth of
      itself. The spread gives `verify` its tolerances.
    on_request: true
    max_repeats: 1
    studies:
      maps: &rounded
        plot: grid
        datasets: [usps, olivetti]
        methods: [LDFA, LDFA (literal), PCA, LTSA (stated), LLC (stated), t-SNE (stated), SAE, SCAE, LLE (default)]
        structure: maps
        metrics: [purity, same class, neighbours kept]
        overrides: *wide_autoencoders
        sweep: { rounding: [1, 2, 3] }
      many_outputs: { <<: *rounded, title: 30 outputs, methods: [LDFA, LDFA (literal)], structure: one_wide_layer, metrics: [purity] }
      classification: { <<: *rounded, structure: classification, overrides: {}, metrics: [1-NN, random forest, naive Bayes] }
      hog:
        <<: *rounded
        title: HOG
        datasets: [caltech]
        features: hog
        structure: hog
        metrics: [1-NN, random forest, naive Bayes, AdaBoost, LDA]
