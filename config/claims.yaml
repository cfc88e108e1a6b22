# The papers' claims, as comparisons: `higher` minus `lower` is said to exceed `margin` (default 0).
# A margin of -0.02 reads "is enough", -0.01 "doesn't rise", -0.05 "comparable", and 0.05 "sharply" or "much".
# Each is judged in every set-up of choices.yaml. One that calls a method `best` is counted by panel.
# `on_fresh_draws` names the options of the set-up that was kindest to it, which `confirmation` runs again.
claims:
  C1:
    statement: Four or five layers and two dimensions are enough for digits; one layer and two to ten dimensions for faces.
    paper: LDFA
    section: IV-B
    note: >-
      Four layers and ten dimensions stand for those ranges, as they scored best on development draws.
      A structure is enough for a data set only if no other is clearly better.
    by_panel: true
    comparisons:
      - target: fig06
        datasets: &digits [mnist, usps]
        metrics: [purity]
        higher: { method: LDFA, at: { depth: 4, n_components: 2 } }
        lower: { method: LDFA }
        margin: -0.02
      - target: fig06
        datasets: &faces [olivetti, umist]
        metrics: [purity]
        higher: { method: LDFA, at: { depth: 1, n_components: 10 } }
        lower: { method: LDFA }
        margin: -0.02
  C2:
    statement: Purity drops sharply from k = 10 to k = 20.
    paper: LDFA
    section: IV-B
    comparisons:
      - target: fig07
        datasets: *digits
        metrics: [purity]
        higher: { method: LDFA, at: { n_neighbors: 10 } }
        lower: { method: LDFA, at: { n_neighbors: 20 } }
        margin: 0.05
  C3:
    statement: Purity doesn't rise with k, however many classes there are.
    paper: LDFA
    section: IV-B
    comparisons:
      - target: fig08
        datasets: [caltech]
        metrics: [purity]
        higher: { method: LDFA, at: { n_neighbors: 10 } }
        lower: { method: LDFA }
        margin: -0.01
  C4:
    statement: On digits LDFA beats PCA, LTSA, LLC, SAE and SCAE, and loses to t-SNE.
    paper: LDFA
    section: IV-B
    comparisons:
      - &clustering
        target: fig13
        datasets: *digits
        metrics: [purity]
        higher: { method: LDFA }
        lower: { method: [PCA, LTSA, LLC, SAE, SCAE] }
      - { <<: *clustering, higher: { method: t-SNE }, lower: { method: LDFA } }
  C5:
    statement: On both face sets LDFA clusters best.
    best: true
    on_fresh_draws: [plain_descent]
    paper: LDFA
    section: IV-B
    comparisons:
      - { <<: *clustering, datasets: *faces, lower: { method: [PCA, LTSA, LLC, t-SNE, SAE, SCAE] } }
  C6:
    statement: SCAE is worse than SAE on digits, and much better on faces.
    paper: LDFA
    section: IV-B
    comparisons:
      - { <<: *clustering, higher: { method: SAE }, lower: { method: SCAE } }
      - { <<: *clustering, datasets: *faces, higher: { method: SCAE }, lower: { method: SAE }, margin: 0.05 }
  C7:
    statement: LDFA clusters best on all three photo sets.
    best: true
    paper: LDFA
    section: IV-B
    comparisons:
      - &photos
        target: fig15
        datasets: [birds, dogs, caltech]
        metrics: [purity]
        higher: { method: LDFA }
        lower: { method: [LTSA, SAE, SCAE, LLC, t-SNE] }
  C8:
    statement: LDFA beats SAE at equal structure.
    paper: LDFA
    section: IV-C
    comparisons:
      - &structures { target: fig16, datasets: [mnist], metrics: [1-NN], higher: { method: LDFA }, lower: { method: SAE }, matched: true }
  C9:
    statement: LDFA classifies digits and faces best, except with naive Bayes on USPS and UMist.
    best: true
    on_fresh_draws: [plain_descent, interpolated]
    paper: LDFA
    section: IV-C
    comparisons:
      - &classification
        target: fig17
        datasets: [mnist, usps, olivetti, umist]
        metrics: [1-NN, random forest]
        higher: { method: LDFA }
        lower: { method: [LLC, t-SNE, SAE, SCAE] }
      - { <<: *classification, datasets: [mnist, olivetti], metrics: [naive Bayes] }
  C10:
    statement: From LBP, LDFA classifies best, except with a random forest on the dogs.
    best: true
    paper: LDFA
    section: IV-C
    comparisons:
      - { <<: *photos, target: fig18, datasets: [birds], metrics: &five [1-NN, random forest, naive Bayes, AdaBoost, LDA] }
      - { <<: *photos, target: fig19, datasets: [dogs], metrics: [1-NN, naive Bayes, AdaBoost, LDA] }
      - { <<: *photos, target: fig20, datasets: [caltech], metrics: *five }
  C11:
    statement: From HOG, LDFA classifies best, except with AdaBoost and LDA on the dogs.
    best: true
    note: The paper uses four classifiers and names only AdaBoost and LDA, so we run five.
    doubtful_metrics: [1-NN, random forest, naive Bayes]
    paper: LDFA
    section: IV-C
    comparisons:
      - { <<: *photos, target: fig21, datasets: [birds], metrics: *five }
      - { <<: *photos, target: fig22, datasets: [dogs], metrics: [1-NN, random forest, naive Bayes] }
      - { <<: *photos, target: fig23, datasets: [caltech], metrics: *five }
  C12:
    statement: RLGS recognises faces better than its rivals.
    paper: RLGS
    section: RLGS's abstract and introduction
    note: >-
      On UMist, the PCA before NPE and LLTSA keeps only as many axes as they give out. Both then
      merely turn the whitened components, and score alike, so they are counted once.
    comparisons:
      - &recognition
        target: rlgs
        datasets: [olivetti]
        metrics: [1-NN]
        higher: { method: RLGS, study: training }
        lower: { method: [PCA, LPP, NPE, LLTSA], study: training }
        matched: true
      - { <<: *recognition, datasets: [umist], lower: { method: [PCA, LPP, NPE], study: training } }
  C13:
    statement: RLGS is robust to its parameters, where its rivals are sensitive to k.
    paper: RLGS
    section: RLGS's abstract and introduction
    comparisons:
      - target: rlgs
        datasets: *faces
        metrics: [1-NN]
        statistic: range
        higher: { method: [LPP, NPE, LLTSA], study: k }
        lower: { method: RLGS, study: [sigma, mu, gamma] }
  C14:
    statement: SAE's best structure is 784-512-256-128-64.
    paper: LDFA
    section: IV-C
    comparisons:
      - { <<: *structures, higher: { method: SAE, at: { layers: [[512, 256, 128, 64]] } }, matched: false }
  C15:
    statement: LDFA's maps look better than PCA's and LLC's.
    paper: LDFA
    section: IV-B
    note: &by_eye The paper judges by eye. We count how many of a sample's nearest on the map are of its class.
    comparisons:
      - &look
        target: local_structure
        datasets: &all_four [mnist, usps, olivetti, umist]
        metrics: [same class]
        higher: { method: LDFA }
        lower: { method: [PCA, LLC] }
  C16:
    statement: LDFA preserves locality, which one auto-encoder for all the data does not.
    paper: LDFA
    section: I, aspect 1
    note: On the faces, SAE and SCAE have five layers, since one layer of two units saturates at every learning rate that we tried.
    comparisons:
      - { <<: *look, metrics: [neighbours kept], lower: { method: [SAE, SCAE] } }
  C17:
    statement: The contractive penalty helps where a network has few points to learn from.
    paper: LDFA
    section: I, aspect 2
    note: Every neighbourhood has few points, so it is tested at every size of draw.
    negligible_below: 0.03
    comparisons:
      - target: few_samples
        datasets: *all_four
        metrics: [purity, 1-NN]
        higher: { method: LDFA }
        lower: { method: No penalty }
        matched: true
  C18:
    statement: LDFA works well with little data.
    paper: LDFA
    section: I, aspect 4
    note: We take that to mean better than SAE and SCAE, on the smallest draw of each set and in equal dimensions.
    comparisons:
      - &little
        target: few_samples
        datasets: *digits
        metrics: [purity]
        higher: { method: LDFA }
        lower: { method: [SAE, SCAE], at: { per_class: 5 } }
        matched: true
      - { <<: *little, datasets: [olivetti], lower: { method: [SAE, SCAE], at: { per_class: 2 } } }
      - { <<: *little, datasets: [umist], lower: { method: [SAE, SCAE], at: { per_class: 3 } } }
      - &little_to_learn_from
        <<: *little
        metrics: [1-NN]
        lower: { method: [SAE, SCAE], at: { train_per_class: 7 } }
      - { <<: *little_to_learn_from, datasets: [olivetti], lower: { method: [SAE, SCAE], at: { train_per_class: 2 } } }
      - { <<: *little_to_learn_from, datasets: [umist], lower: { method: [SAE, SCAE], at: { train_per_class: 4 } } }
  C19:
    statement: LDFA's maps look comparable with t-SNE's.
    paper: LDFA
    section: IV-B
    note: *by_eye
    comparisons:
      - { <<: *look, lower: { method: t-SNE }, margin: -0.05 }
