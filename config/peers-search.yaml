# Each rival's key setting, on development draws of the labelled sets that are used for tuning.
name: peers-search
first_seed: 1000
repeats: 1

targets:
  peers_search:
    title: The rivals' key settings
    caption: The setting with the best mean purity is the one called tuned.
    on_request: true
    skips_missing: true
    columns: 5
    studies:
      umap: &search
        plot: lines
        datasets: [mnist, usps, olivetti, umist, peer_fashion, peer_yale, peer_posts, peer_nouns, peer_cells, peer_tumours]
        methods: [UMAP (default)]
        metrics: [purity]
        sweep: { n_neighbors: [4, 7, 15, 40] }
      tsne: { <<: *search, methods: [openTSNE], sweep: { perplexity: [5, 12, 30, 60] } }
      pacmap: { <<: *search, methods: [PaCMAP, LocalMAP], sweep: { n_neighbors: [3, 5, 10, 25] } }
