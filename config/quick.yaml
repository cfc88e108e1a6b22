# Every rule in minutes, on small data that needs no download. Its numbers mean nothing.
name: quick
note: "Smoke run on toy data: these are not the paper's results."
repeats: 1
first_seed: 1000
batch_by: dataset # a job for each method would take longer to start than to do
hog_components: 20

datasets:
  mnist: { source: generated.DIGITS_A, per_class: 16, train_per_class: 12 }
  usps: { source: generated.DIGITS_B, per_class: 16, train_per_class: 12 }
  olivetti: { source: generated.BLOBS_A, classes: 12, per_class: 8, train_per_class: 6 }
  umist: { source: generated.BLOBS_B, classes: 12, per_class: 8, train_per_class: 6 }
  birds: { source: generated.STRIPES_A, classes: 8, per_class: 12, train_per_class: 8, hog_side: 32, pool: 10 }
  dogs: { source: generated.STRIPES_B, classes: 8, per_class: 12, train_per_class: 8, hog_side: 32 }
  caltech: { source: generated.STRIPES_C, classes: 8, per_class: 12, train_per_class: 8, hog_side: 32 }
  frey: { source: generated.BLOBS_C }

methods:
  LDFA: { parameters: { n_steps: 10 } }
  SAE: { parameters: { n_steps: 20 } }
  SCAE: { parameters: { n_steps: 20 } }
  t-SNE: { parameters: { max_iter: 350 } }
  t-SNE (stated): { parameters: { max_iter: 300 } }
  SAE (plain descent): { parameters: { n_steps: 20 } }
  SCAE (plain descent): { parameters: { n_steps: 20 } }
  Ten times the steps: { parameters: { n_steps: 30 } }
  No rank cap, k > d: { parameters: { n_neighbors: 20 } }

structures:
  maps: { mnist: [32, 16, 2], usps: [32, 16, 2] }
  depths: { mnist: [32, 16, 2], usps: [32, 16, 2], olivetti: [16, 12, 2], umist: [16, 12, 2] }
  deep_faces: { olivetti: [12, 2], umist: [12, 2] }
  classification: { mnist: [32, 24, 16, 12], usps: [24, 12], olivetti: [12], umist: [12] }
  hog: { birds: [6], dogs: [6], caltech: [6] }
  one_wide_layer: { mnist: [12], usps: [12], olivetti: [12], umist: [12] }
  recognition: { olivetti: [10], umist: [10] }
  sensitivity: { olivetti: [5], umist: [5] }

targets:
  fig06: { studies: { main: { sweep: { depth: [1, 2, 3], n_components: [2, 5] } } } }
  fig07: { caption: The structures of Fig. 13., studies: { main: { sweep: { n_neighbors: [10, 20, 30] } } } }
  # A caption that gives the full run's sizes is replaced.
  fig08:
    caption: LBP features, 59-30-10-2.
    studies:
      classes50: { title: 4 classes, draw: { classes: 4 }, sweep: &few { n_neighbors: [10, 20, 40] } }
      classes100: { title: 8 classes, draw: { classes: 8 }, sweep: *few }
      classes150: { datasets: [] }
      classes200: { datasets: [] }
  fig16:
    caption: Two four-layer structures.
    studies: { main: { sweep: { layers: [[24, 16, 12, 8], [32, 24, 16, 12]] } } }
  # UMAP is left out, because it compiles for a minute in every process.
  fig09: &maps_without_umap { studies: { main: { additions: [LDFA (literal), LLE, FastLDFA] } } }
  fig10: *maps_without_umap
  fig11: *maps_without_umap
  fig12: *maps_without_umap
  fig13: { studies: { main: { additions: [LDFA (literal), LLE, FastLDFA, Unreduced] } } }
  fig15: &without_umap { studies: { main: { additions: [PCA, LLE, FastLDFA, Unreduced] } } }
  lbp_roots: { studies: { main: { datasets: [birds], methods: [LDFA], additions: [PCA] } } }
  deep_features: *without_umap
  # The forests take longest, and the birds' figures run them.
  fig19: &without_forests
    studies: { main: { additions: [PCA, LLE, FastLDFA, Unreduced], metrics: [1-NN, naive Bayes] } }
  fig17: { <<: *without_forests, caption: 12 output dimensions. }
  fig18: *without_umap
  fig20: *without_forests
  fig21: { <<: *without_umap, caption: &hog HOG through PCA to 20 and then to 6. }
  fig22: { <<: *without_forests, caption: *hog }
  fig23: { <<: *without_forests, caption: *hog }
  local_structure: { studies: { main: &one_set { datasets: [olivetti] } } }
  confirmation: { studies: { clustering: *one_set, nearest_neighbour: *one_set, random_forest: *one_set, naive_bayes: *one_set } }
  audit:
    studies:
      networks_to_classify: &once { <<: *one_set, times_the_repeats: 1 }
      literal_networks_to_cluster: *once
      literal_networks_to_classify: *once
      many_outputs: { <<: *one_set, title: 12 outputs }
      unsaid_clustering: *one_set
      unsaid_classification: *one_set
  sheets:
    studies:
      roll_sizes: &no_sheet { datasets: [] }
      roll_noise: *no_sheet
      spot_sizes:
        methods: [LDFA, LTSA, LLE, Isomap, FastLDFA]
        controls: [Untrained networks, No networks]
        sweep: { rows: [30, 60] }
      spot_noise: *no_sheet
      pose_sizes: *no_sheet
      pose_noise: *no_sheet
  few_samples:
    studies:
      digit_purity: { datasets: [mnist], sweep: { per_class: [5, 16] } }
      olivetti_purity: { sweep: { per_class: [3, 8] } }
      umist_purity: { datasets: [] }
      digit_accuracy: { datasets: [mnist], sweep: { train_per_class: [7, 12] } }
      olivetti_accuracy: { datasets: [] }
      umist_accuracy: { datasets: [] }
  peers:
    studies:
      aside: { datasets: [peer_roll], methods: [FastLDFA, PCA], additions: [] }
      aside_photos: &unused { datasets: [] }
      aside_shapes: *unused
  peers_tuning:
    studies:
      tuning: { datasets: [peer_tumours], methods: [FastLDFA, PCA], additions: [] }
      tuning_photos: *unused
      tuning_shapes: *unused
  peer_maps: { studies: { main: { datasets: [peer_tumours], methods: [FastLDFA, PCA] }, shapes: { methods: [FastLDFA, PCA] } } }
  rlgs:
    caption: "Unless swept: four training images a person, and 10 dimensions in the first row but 5 below."
    studies: { dimensions: { sweep: { n_components: [2, 5, 10, 20] } } }
