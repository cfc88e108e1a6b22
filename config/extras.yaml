# What we add to the paper: more methods in its figures, our own studies, and the search for settings.
network: facebook/dinov2-small # for deep_features: a name on the model hub, or a folder

datasets:
  sheet_roll: { source: sheets.ROLL, rows: 1500 }
  sheet_spot: { source: sheets.SPOT, rows: 300 }
  sheet_poses: { source: sheets.UMIST_POSES, rows: 24 }

methods:
  UMAP: { tuned: { n_neighbors: 5 } }
  Unreduced: { description: Unreduced is the features as the other methods are given them. }
  LTSA (literal): { like: LTSA, colour: "#8bdee7", parameters: { neighborhoods: nearest, constraint: orthonormal } }
  # The audit's controls
  Untrained networks: { like: LDFA, parameters: { n_steps: 0 } }
  No networks: { like: LDFA, colour: "#c9c9c9", parameters: { n_steps: 0, local_rank: 0, hidden_layers: [] } }
  Untrained networks (literal): { like: LDFA (literal), parameters: { n_steps: 0 } }
  No networks (literal): { like: LDFA (literal), parameters: { n_steps: 0, local_rank: 0, hidden_layers: [] } }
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
  t-SNE (placed as FastLDFA): { like: t-SNE (stated), parameters: { placement: FastLDFA } }
  t-SNE (at the nearest row): { like: t-SNE (stated), parameters: { placement: nearest } }
  LLC (at the nearest row): { like: LLC (stated), parameters: { placement: nearest } }
  LTSA (sample left out): { like: LTSA (stated), parameters: { includes_sample: false } }
  Rebuilding weights alone: { like: FastLDFA, estimator: ldfa._suite.controls.fast.ConvexWeights }
  Plain rank weights: { like: FastLDFA, estimator: ldfa._suite.controls.fast.RankWeights }
  Spectral layout: { like: FastLDFA, estimator: ldfa._suite.controls.fast.SpectralLayout }

structures:
  # Two sigmoid units straight on a face's pixels saturate, and leave a map of a dozen points.
  deep_faces: { olivetti: [64, 48, 40, 32, 2], umist: [64, 48, 40, 32, 2] }
  one_wide_layer: { mnist: [30], usps: [30], olivetti: [30], umist: [30] }
  sheets: { sheet_roll: [2], sheet_spot: [2], sheet_poses: [1] }

# How a method's `search` is scored: see docs/checks.md. Each setting in use becomes a target.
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

targets:
  # What the paper's figures show in their extended pictures.
  fig06: &literal_too { studies: { main: &literal { additions: [LDFA (literal)] } } }
  fig07: *literal_too
  fig08: { studies: { classes50: *literal, classes100: *literal, classes150: *literal, classes200: *literal } }
  fig09: &more_maps { studies: { main: { additions: [LDFA (literal), LLE, UMAP, FastLDFA] } } }
  fig10: *more_maps
  fig11: *more_maps
  fig12: *more_maps
  fig13: { studies: { main: { additions: [LDFA (literal), LLE, UMAP, FastLDFA, Unreduced] } } }
  fig15: &more_methods
    studies: { main: { additions: &with_pca [LDFA (literal), PCA, LLE, UMAP, FastLDFA, Unreduced] } }
  fig16: *literal_too
  fig17: *more_methods
  fig18: *more_methods
  fig19: *more_methods
  fig20: *more_methods
  fig21: *more_methods
  fig22: *more_methods
  fig23: *more_methods

  # Our own studies.
  confirmation:
    title: Fresh draws in the set-ups that are kindest to the paper
    caption: >-
      Figs 13 and 17 on seeds 10 to 19, each in the set-up in which LDFA did best against its rivals
      on seeds 0 to 9.
    extra: true
    first_seed: 10
    panel_inches: [4.2, 2.6]
    studies:
      clustering:
        plot: comparison
        datasets: *small_sets
        methods: [PCA, LTSA (stated), LLC (stated), t-SNE (stated), SAE (plain descent), SCAE (plain descent), LDFA]
        structure: maps
        metrics: [purity]
        overrides: *wide_autoencoders
      nearest_neighbour: &fresh_classification
        plot: comparison
        datasets: *small_sets
        methods: [LLC (stated), t-SNE (interpolated), SAE (plain descent), SCAE (plain descent), LDFA]
        structure: classification
        metrics: [1-NN]
      random_forest: { <<: *fresh_classification, metrics: [random forest] }
      naive_bayes: { <<: *fresh_classification, metrics: [naive Bayes] }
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
  lbp_roots:
    title: Fig. 15's comparison on the square roots of LBP
    caption: >-
      Not in the paper, which does not say how it scales its histograms. Square roots keep one
      direction from holding most of the variance. Two output dimensions, 59-30-10-2.
    extra: true
    stated: true
    studies:
      main: &photos
        plot: comparison
        datasets: [birds, dogs, caltech]
        features: lbp
        draw: { square_root: true }
        methods: [LTSA, SAE, SCAE, LLC, t-SNE, LDFA]
        additions: [LDFA (literal), PCA, Unreduced]
        structure: lbp
        metrics: [purity]
  deep_features:
    title: Fig. 15's comparison on pretrained features
    caption: >-
      Not in the paper. A pretrained network's features, reduced to two dimensions
      through layers of 30 and 10.
    on_request: true # it downloads the network
    studies:
      main: { <<: *photos, features: pretrained, draw: {}, additions: *with_pca }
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
      networks_to_classify:
        title: More draws
        plot: differences
        datasets: *small_sets
        methods: [LDFA]
        controls: [Untrained networks, No networks]
        structure: classification
        metrics: [1-NN]
        times_the_repeats: 2
      # The literal reading's scores vary more, and it takes 30 draws to tell 2 points from none.
      literal_networks_to_cluster: &literal_networks
        title: More draws
        plot: differences
        datasets: *small_sets
        methods: [LDFA (literal)]
        controls: [Untrained networks (literal), No networks (literal)]
        structure: maps
        metrics: [purity]
        times_the_repeats: 3
      literal_networks_to_classify: { <<: *literal_networks, structure: classification, metrics: [1-NN] }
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
      Not in the paper. Each draw as it is (0), and with each feature moved by about a millionth of
      itself (1). The differences give `verify` its tolerances.
    on_request: true
    max_repeats: 4
    studies:
      maps: &rounded
        plot: grid
        datasets: [usps, olivetti, umist]
        methods: [LDFA, LDFA (literal), PCA, LTSA (stated), LLC (stated), t-SNE (stated), SAE, SCAE, LLE (default)]
        structure: maps
        metrics: [purity]
        overrides: *wide_autoencoders
        sweep: { rounding: [0, 1] }
      local_structure:
        <<: *rounded
        methods: [LDFA, LDFA (literal), LLC (stated), t-SNE (stated), SAE]
        metrics: [same class, neighbours kept]
        overrides: *deep_autoencoders
      many_outputs: { <<: *rounded, title: 30 outputs, methods: [LDFA], structure: one_wide_layer }
      classification:
        <<: *rounded
        methods: [LDFA, LDFA (literal), PCA, LLC (stated), t-SNE (stated), SAE, SCAE, LLE (default)]
        structure: classification
        overrides: {}
        metrics: [1-NN, random forest, naive Bayes]
      hog:
        <<: *rounded
        title: HOG
        datasets: [caltech]
        features: hog
        structure: hog
        overrides: {}
        metrics: [1-NN, random forest, naive Bayes, AdaBoost, LDA]
