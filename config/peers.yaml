# FastLDFA against its rivals, on eighteen sets. Nothing is tuned on the six that are put aside.
datasets: # Prefixed, since a user's set of the same name would inherit these settings.
  peer_fashion: { source: more.FASHION_MNIST, max_rows: 4000 }
  peer_posts: { source: text.RELATHE }
  peer_nouns: { source: text.NOUNS, max_rows: 3000 }
  peer_verbs: { source: text.VERBS, max_rows: 3000 }
  peer_yale: { source: more.YALE_B }
  peer_pie: { source: more.PIE }
  peer_cells: { source: simulated.CELL_COUNTS, max_rows: 3000 }
  peer_genes: { source: more.TOX, standardize: true }
  peer_tumours: { source: more.TUMOURS, standardize: true }
  peer_mammoth: { source: more.MAMMOTH, max_rows: 3000 }
  peer_roll: { source: simulated.SWISS_ROLL, max_rows: 3000 }

methods: # The tuned settings are the best of config/peers-search.yaml.
  UMAP (default): { estimator: ldfa.baselines.UMAP, colour: "#e377c2" }
  UMAP 0.6 (default): { like: UMAP 0.6, colour: "#a8327f" }
  openTSNE (default): { like: openTSNE, colour: "#7b4fb0" }
  PaCMAP (default): { like: PaCMAP, colour: "#637939" }
  LocalMAP (default): { like: LocalMAP, colour: "#3182bd" }
  UMAP (tuned): { like: UMAP (default), colour: "#e377c2", tuned: { n_neighbors: 7 } }
  openTSNE (tuned): { like: openTSNE, colour: "#7b4fb0", tuned: { perplexity: 5 } }
  PaCMAP (tuned): { like: PaCMAP, colour: "#637939", tuned: { n_neighbors: 5 } }
  LocalMAP (tuned): { like: LocalMAP, colour: "#3182bd", tuned: { n_neighbors: 5 } }

targets:
  peers: &peers
    title: FastLDFA and its rivals
    caption: >-
      Not in the paper. Maps in two dimensions. A filled mark is a method at its defaults, and a
      hollow one has its key setting tuned for purity on the sets used for tuning. A shape has
      no classes, and so no purity. Times are on one core, and their means are geometric.
    on_request: true # it downloads two networks
    skips_missing: true
    max_repeats: 3 # the sets differ far more than their draws do
    studies:
      aside: &aside
        title: Sets put aside
        held_out: true
        plot: overview
        datasets: [peer_genes, peer_pie, peer_verbs]
        methods: &defaults [FastLDFA, UMAP (default), UMAP 0.6 (default), openTSNE (default), PaCMAP (default), LocalMAP (default)]
        additions: [UMAP (tuned), openTSNE (tuned), PaCMAP (tuned), LocalMAP (tuned)]
        metrics: [purity, gaps, same class, neighbours kept, global order, seconds]
      aside_photos: { <<: *aside, datasets: [birds, dogs], features: pretrained }
      aside_shapes: { <<: *aside, datasets: [peer_roll], metrics: &unlabelled [neighbours kept, global order, seconds] }
  peers_tuning:
    <<: *peers
    title: FastLDFA and its rivals, on the sets used for tuning
    studies:
      tuning: &tuning
        <<: *aside
        title: Sets used for tuning
        held_out: false
        datasets: [mnist, usps, olivetti, umist, peer_fashion, peer_yale, peer_posts, peer_nouns, peer_cells, peer_tumours]
      tuning_photos: { <<: *tuning, datasets: [caltech], features: pretrained }
      tuning_shapes: { <<: *tuning, datasets: [peer_mammoth], metrics: *unlabelled }
  peer_maps:
    title: Maps by FastLDFA and its rivals
    caption: >-
      Not in the paper. The first draw of four sets, with every method at its defaults. A class, or a
      stretch of the roll, has one colour. The verbs and the roll were put aside.
    on_request: true
    skips_missing: true
    max_repeats: 1
    columns: 6
    studies:
      main:
        plot: maps
        datasets: [peer_fashion, peer_cells, peer_verbs]
        methods: *defaults
        metrics: [purity, neighbours kept]
      shapes:
        plot: maps
        datasets: [peer_roll]
        methods: *defaults
        metrics: [neighbours kept]
