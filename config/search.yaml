# The search behind the `tuned` settings in paper.yaml: see docs/checks.md.
# Laid over that, it also hands each winner to any figure that is asked for.
name: search
note: Development draws.
repeats: 3
first_seed: 1000

methods:
  LDFA:
    least_gain: 1 # so that it keeps its defaults: a strong penalty stops its networks from learning
    search:
      contraction: [0.01, 0.1, 0.3, 1]
      learning_rate: [1, 8]
      n_steps: [10, 100]
      init_scale: [0.3, 3]
  SAE:
    search: &training { learning_rate: [0.001, 0.003], n_steps: [50, 150, 1000] }
  SCAE:
    search: { <<: *training, contraction: [0.0002, 0.02] }
  LTSA (literal):
    searched_on: [search_purity] # it is in no classification of these sets
    search: { n_neighbors: [5, 8, 20, 40] }
  LLE:
    search: { n_neighbors: [5, 8, 20, 40], ridge: [0.0001, 0.01, 0.1, 1] }
  LLC:
    search: { n_neighbors: [5, 8, 20, 40], n_models: [5, 10, 40] }
  t-SNE:
    search: { perplexity: [2, 3, 5, 10, 20, 50] }
  UMAP:
    search: { n_neighbors: [3, 5, 10, 30], min_dist: [0, 0.5] }
  RLGS:
    searched_on: [search_recognition]
    search: { sigma_scale: [0.25, 0.5, 2], mu: [0.01, 0.1, 10], gamma: [0.01, 0.1, 10] }
  LPP: &linear_rival
    searched_on: [search_recognition]
    search: { n_neighbors: [2, 3, 10, 20, 40], variance: [0.8, 0.85, 0.95, 0.98] }
  NPE: *linear_rival
  LLTSA: *linear_rival

targets:
  search_enough:
    title: The search, among the structures that C1 calls enough
    caption: Each data set's best mean over both readings stands for the claim.
    studies:
      digits: &enough
        plot: grid
        datasets: [mnist, usps]
        methods: [LDFA, LDFA (literal)]
        structure: depths
        metrics: [purity]
        sweep: { depth: [4, 5], n_components: [2] }
        overrides: # nothing is left to the searches above
          LDFA: &defaults { contraction: 0.001, learning_rate: 4.0, n_steps: auto, init_scale: 1.0 }
          LDFA (literal): *defaults
      faces: { <<: *enough, datasets: [olivetti, umist], sweep: { n_components: [2, 5, 10], depth: [1] } }
