# The paper's protocol on the paper's data. README.md says how the other configs add to it.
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

datasets:
  mnist: { source: digits.MNIST, classes: 10, per_class: 100, train_per_class: 70 }
  usps: { source: digits.USPS, classes: 10, per_class: 100, train_per_class: 70 }
  olivetti: { source: faces.OLIVETTI, classes: 40, per_class: 5, train_per_class: 4 }
  umist: { source: faces.UMIST, classes: 20, per_class: 18, train_per_class: 15 }
  birds: { source: photos.NABIRDS, classes: 100, per_class: 30, train_per_class: 20, hog_side: 512, pool: 100 }
  dogs: { source: photos.STANFORD_DOGS, classes: 120, per_class: 30, train_per_class: 20, hog_side: 256 }
  caltech: { source: photos.CALTECH_256, classes: 257, per_class: 50, train_per_class: 30, hog_side: 256 }
  frey: { source: faces.FREY }

references: [PCA, LLE] # the additions that the paper's own pictures show too

methods: # A known name needs no `estimator`.
  LDFA:
    parameters: { device: cpu }
    description: LDFA is the paper's method under our best reading of its text.
  LDFA (literal):
    like: LDFA
    colour: "#ea9394"
    description: LDFA (literal) reads the paper word for word, with exactly k neighbours and orthonormal axes.
    parameters: { neighborhoods: nearest, constraint: orthonormal, anchor_map: false }
  # A target that is `stated` runs these in place of t-SNE, LTSA, LLC and LLE: see choices.yaml.
  t-SNE (stated): &stated
    description: A stated rival is at the defaults of the toolbox that the paper links to.
  LTSA (stated): { <<: *stated }
  LLC (stated): { <<: *stated }
  LLE (default): { estimator: ldfa.baselines.LLE, colour: "#9edae5" }
  # RLGS's rivals. docs/checks.md found their settings.
  NPE: { tuned: { n_neighbors: 20 } }
  LLTSA: { tuned: { n_neighbors: 2 } }

# Layer widths after the input. The last is the output dimension, for every method.
structures:
  maps: { mnist: [300, 200, 150, 2], usps: [300, 250, 200, 150, 2], olivetti: [2], umist: [2] }
  depths: # a depth of L takes the first L - 1 hidden layers
    mnist: [300, 200, 150, 100, 2]
    usps: [300, 250, 200, 150, 2]
    olivetti: [64, 48, 40, 32, 2]
    umist: [64, 48, 40, 32, 2]
  classification: { mnist: [512, 256, 128, 64], usps: [64, 30], olivetti: [64], umist: [64] }
  lbp: { birds: [30, 10, 2], dogs: [30, 10, 2], caltech: [30, 10, 2] }
  hog: { birds: [30], dogs: [30], caltech: [30] }
  recognition: { olivetti: [40], umist: [40] }
  # At 40, the rivals' PCA leaves nothing to choose from on UMist, so k could not matter.
  sensitivity: { olivetti: [20], umist: [20] }

metrics: {} # beyond the built-in ones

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
        datasets: &small_sets [mnist, usps, olivetti, umist]
        methods: [LDFA]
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
        additions: [LDFA (literal), LLE]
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
        additions: [LDFA (literal), LLE]
        structure: maps
        metrics: [purity]
        overrides:
          SAE: &wide { n_components: 30 }
          SCAE: *wide
          SAE (plain descent): *wide
          SCAE (plain descent): *wide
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
        additions: [LDFA (literal), PCA, LLE]
        structure: lbp
        metrics: [purity]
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
    panel_inches: [4.3, 2.7]
    shared_scale: [dataset]
    studies:
      main:
        plot: comparison
        datasets: *small_sets
        methods: [LLC, t-SNE, SAE, SCAE, LDFA]
        additions: [LDFA (literal), PCA, LLE]
        structure: classification
        metrics: [1-NN, random forest, naive Bayes]
  fig18: &lbp_figure
    title: Fig. 18. Classification of birds from LBP
    caption: Two output dimensions, 59-30-10-2. Everything is fitted on the training rows.
    stated: true
    columns: 3
    shared_scale: [dataset]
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
      HOG through PCA to 500, then to 30 with one layer. Everything is fitted on the training rows.
      The paper uses four classifiers, and names AdaBoost and LDA.
    stated: true
    columns: 3
    shared_scale: [dataset]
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
