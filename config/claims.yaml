# The papers' claims, as comparisons: `higher` minus `lower` is said to exceed `margin` (default 0).
# A margin of -0.02 reads "is enough", -0.01 "doesn't rise", and 0.05 "sharply" or "much".
claims:
  C1:
    statement: Four or five layers and two dimensions are enough for digits; one layer and two to ten dimensions for faces.
    section: IV-B
    comparisons:
      - target: fig06
        datasets: &digits [mnist, usps]
        metrics: [purity]
        higher: { method: LDFA, at: { depth: [4, 5], n_components: 2 } }
        lower: { method: LDFA }
        margin: -0.02
      - target: fig06
        datasets: &faces [olivetti, umist]
        metrics: [purity]
        higher: { method: LDFA, at: { depth: 1, n_components: [2, 5, 10] } }
        lower: { method: LDFA }
        margin: -0.02
  C2:
    statement: Purity drops sharply from k = 10 to k = 20.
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
    section: IV-B
    comparisons:
      - { <<: *clustering, datasets: *faces, lower: { method: [PCA, LTSA, LLC, t-SNE, SAE, SCAE] } }
  C6:
    statement: SCAE is worse than SAE on digits, and much better on faces.
    section: IV-B
    comparisons:
      - { <<: *clustering, higher: { method: SAE }, lower: { method: SCAE } }
      - { <<: *clustering, datasets: *faces, higher: { method: SCAE }, lower: { method: SAE }, margin: 0.05 }
  C7:
    statement: LDFA clusters best on all three photo sets.
    section: IV-B
    comparisons:
      - &photos
        target: fig15
        datasets: [birds, dogs, caltech]
        metrics: [purity]
        higher: { method: LDFA }
        lower: { method: [LTSA, SAE, SCAE, LLC, t-SNE] }
  C8:
    statement: LDFA beats SAE at equal structure, and SAE's best is 784-512-256-128-64.
    section: IV-C
    comparisons:
      - &structures { target: fig16, datasets: [mnist], metrics: [1-NN], higher: { method: LDFA }, lower: { method: SAE }, matched: true }
      - { <<: *structures, higher: { method: SAE, at: { layers: [[512, 256, 128, 64]] } }, matched: false }
  C9:
    statement: LDFA classifies digits and faces best, except with naive Bayes on USPS and UMist.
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
    section: IV-C
    comparisons:
      - { <<: *photos, target: fig18, datasets: [birds], metrics: &five [1-NN, random forest, naive Bayes, AdaBoost, LDA] }
      - { <<: *photos, target: fig19, datasets: [dogs], metrics: [1-NN, naive Bayes, AdaBoost, LDA] }
      - { <<: *photos, target: fig20, datasets: [caltech], metrics: *five }
  C11:
    statement: From HOG, LDFA classifies best, except with AdaBoost and LDA on the dogs.
    section: IV-C
    comparisons:
      - { <<: *photos, target: fig21, datasets: [birds], metrics: *five }
      - { <<: *photos, target: fig22, datasets: [dogs], metrics: [1-NN, random forest, naive Bayes] }
      - { <<: *photos, target: fig23, datasets: [caltech], metrics: *five }
  C12:
    statement: RLGS recognises faces better than its rivals.
    section: RLGS's abstract and introduction
    comparisons:
      - target: rlgs
        datasets: *faces
        metrics: [1-NN]
        higher: { method: RLGS, study: training }
        lower: { method: [PCA, LPP, NPE, LLTSA], study: training }
        matched: true
  C13:
    statement: RLGS is robust to its parameters, where its rivals are sensitive to k.
    section: RLGS's abstract and introduction
    comparisons:
      - target: rlgs
        datasets: *faces
        metrics: [1-NN]
        statistic: range
        higher: { method: [LPP, NPE, LLTSA], study: k }
        lower: { method: RLGS, study: [sigma, mu, gamma] }
