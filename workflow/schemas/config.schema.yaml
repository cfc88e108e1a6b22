$schema: https://json-schema.org/draft/2020-12/schema
description: The reproduction's settings. docs/reproducing.md explains the keys.
type: object
additionalProperties: false
properties:
  name: { type: string, pattern: "^[A-Za-z0-9_-]+$", not: { const: published } }
  note: { type: string }
  data_dir: { type: string }
  verify_checksums: { type: boolean }
  skip: &names { type: array, uniqueItems: true, items: { type: string } }
  repeats: &count { type: integer, minimum: 1 }
  first_seed: { type: integer, minimum: 0 }
  extras: { type: boolean }
  batch_by: { enum: [method, dataset] }
  hog_components: *count
  network: { type: string }
  reuse: { enum: [nothing, published] }
  recompute: *names
  only: *names
  column_width: { type: [number, "null"], minimum: 2 }
  metrics:
    type: object
    additionalProperties:
      type: object
      additionalProperties: false
      properties:
        function: { type: string }
        of: { enum: [clusters, map, labelled map, 1-NN, random forest, naive Bayes, AdaBoost, LDA] }
        lower_is_better: { type: boolean }
        add_to: *names
  references: *names
  choices:
    type: object
    propertyNames: &word { pattern: "^[A-Za-z0-9_]+$" }
    additionalProperties:
      type: object
      additionalProperties: false
      required: [options]
      properties:
        bears_on:
          type: object
          additionalProperties: false
          properties:
            stated: { type: boolean }
            classification: { type: boolean }
            features: &features { enum: [pixels, lbp, hog, pretrained] }
            except: *names
        options:
          type: object
          minProperties: 1
          propertyNames: *word
          additionalProperties:
            type: object
            additionalProperties: false
            required: [in_words]
            dependentRequired: { draw: [suffix], fits_test_rows: [suffix] }
            properties:
              in_words: { type: string }
              methods: { type: object, additionalProperties: { type: string } }
              draw: &draw
                type: object
                additionalProperties: false
                properties:
                  classes: *count
                  per_class: *count
                  train_per_class: *count
                  rows: *count
                  noise: &noise { type: number, minimum: 0 }
                  square_root: { type: boolean }
                  pca_on_all_rows: { type: boolean }
              fits_test_rows: { type: boolean }
              suffix: { type: string }
              description: { type: string }
              pictures: *names
  too_costly:
    type: array
    items:
      type: object
      additionalProperties: false
      required: [targets, options]
      properties: { targets: *names, options: *names }
  datasets:
    type: object
    propertyNames: *word
    additionalProperties:
      type: object
      additionalProperties: false
      anyOf: [{ required: [source] }, { required: [path] }]
      dependentRequired: { classes: [per_class, train_per_class] }
      properties:
        source: { type: string }
        path: { type: string }
        read:
          type: object
          additionalProperties: false
          properties:
            label: { type: string }
            id: *names
            use: *names
            decimal: { enum: [point, comma] }
            header: { type: boolean }
            encoding: { type: string }
            array: { type: string }
            transpose: { type: boolean }
            features: { type: string }
            sheet: { type: string }
            missing: { enum: [impute, drop, refuse] }
            size: { type: integer, minimum: 2, maximum: 1024 }
        standardize: { type: boolean }
        max_rows: { type: integer, minimum: 20 }
        add_to: *names
        classes: *count
        per_class: *count
        train_per_class: *count
        rows: *count
        noise: *noise
        pool: *count
        hog_side: { type: integer, minimum: 16 }
  methods:
    type: object
    additionalProperties:
      type: object
      additionalProperties: false
      properties:
        estimator: { type: string }
        like: { type: string }
        max_repeats: *count
        parameters: { type: object }
        tuned: { type: object }
        search:
          type: object
          minProperties: 1
          additionalProperties: { type: array, minItems: 1, uniqueItems: true }
        searched_on: *names
        least_gain: { type: number, minimum: 0 }
        colour: { type: string, pattern: "^#[0-9A-Fa-f]{6}$" }
        description: { type: string }
        fits_test_rows: { type: boolean }
        add_to: *names
  structures:
    type: object
    additionalProperties:
      type: object
      additionalProperties: { type: array, minItems: 1, items: *count }
  targets:
    type: object
    propertyNames: *word
    additionalProperties:
      type: object
      additionalProperties: false
      required: [title, caption, studies]
      properties:
        title: { type: string }
        caption: { type: string }
        columns: *count
        shared_scale: { type: array, items: { enum: [study, dataset, metric] } }
        panel_inches: { type: array, minItems: 2, maxItems: 2, items: { type: number } }
        max_repeats: *count
        first_seed: { type: integer, minimum: 0 }
        extra: { type: boolean }
        stated: { type: boolean }
        on_request: { type: boolean }
        skips_missing: { type: boolean }
        studies:
          type: object
          additionalProperties:
            type: object
            additionalProperties: false
            required: [plot, datasets, methods, metrics]
            if: { properties: { plot: { const: grid } } }
            else: { properties: { sweep: { maxProperties: 2 } } }
            properties:
              title: { type: string }
              plot: { enum: [comparison, sweep, lines, maps, grid, overview, differences] }
              datasets: *names
              features: *features
              methods: *names
              additions: *names
              controls: *names
              held_out: { type: boolean }
              structure: { type: string }
              metrics: { type: array, minItems: 1, uniqueItems: true, items: { type: string } }
              draw: *draw
              times_the_repeats: *count
              overrides: &overrides { type: object, additionalProperties: { type: object } }
              sweep:
                type: object
                additionalProperties: { type: array, minItems: 1, uniqueItems: true }
  search:
    type: object
    additionalProperties: false
    properties:
      first_seed: { type: integer, minimum: 1000 }
      repeats: *count
      least_gain: { type: number, minimum: 0 }
      scored_on: *names
      settings:
        type: object
        propertyNames: *word
        additionalProperties:
          type: object
          additionalProperties: false
          required: [title, caption, datasets, metrics]
          properties:
            title: { type: string }
            caption: { type: string }
            skips_missing: { type: boolean }
            datasets: *names
            features: *features
            structure: { type: string }
            metrics: *names
            draw: *draw
            overrides: *overrides
  pictures:
    type: object
    propertyNames: { enum: [fig14, frey] }
    additionalProperties:
      type: object
      additionalProperties: false
      properties:
        dataset: { type: string }
        part_of: { type: string }
        title: { type: string }
        caption: { type: string }
  claims: &claims
    type: object
    additionalProperties:
      type: object
      additionalProperties: false
      required: [statement, comparisons]
      properties:
        statement: { type: string }
        paper: { type: string }
        section: { type: string }
        note: { type: string }
        best: { type: boolean }
        by_panel: { type: boolean }
        negligible_below: { type: number }
        on_fresh_draws: *names
        doubtful_metrics: *names
        comparisons:
          type: array
          items:
            type: object
            additionalProperties: false
            required: [target, datasets, metrics, higher, lower]
            properties:
              target: { type: string }
              datasets: *names
              metrics: *names
              higher: &side
                type: object
                additionalProperties: false
                required: [method]
                properties:
                  method: &choice { type: [string, array] }
                  study: *choice
                  at: { type: object }
              lower: *side
              margin: { type: number }
              matched: { type: boolean }
              statistic: { enum: [mean, range] }
  own_claims: *claims
