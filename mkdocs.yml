site_name: lexkit
use_directory_urls: false  # so that the pages open from the disk, with no server

theme:
  name: material
  font: false  # The theme would fetch its fonts from Google.
  features: [content.code.copy, navigation.footer, navigation.sections]

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

markdown_extensions:
  - attr_list
  - mkdocs-click
  - pymdownx.highlight
  - pymdownx.superfences
  - tables
  - toc:
      permalink: true
      # These are GitHub's anchors, so that one link works there and here.
      slugify: !!python/object/apply:pymdownx.slugs.slugify {kwds: {case: lower}}

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [., recipes, model]
          options:
            extensions: [tools/fence_doctests.py]
            filters: ["!^_", "^__call__$"]
            heading_level: 3
            members_order: source
            merge_init_into_class: true
            preload_modules: [lexkit_recipes, lexkit_model]
            separate_signature: true
            show_overloads: false
            show_root_heading: true
            show_signature_annotations: true
            show_source: false

nav:
  - Start:
      - index.md
      - install.md
      - terms.md
      - results.md
  - Guides:
      - guides/using-tables.md
      - guides/studying-a-corpus.md
      - guides/own-glossary.md
      - guides/reproducing-the-paper.md
      - guides/from-other-tools.md
  - Reference:
      - reference/commands.md
      - reference/api.md
      - Datasets:
          - reference/datasets.md
          - reference/english.md
          - reference/chinese.md
          - reference/languages.md
          - reference/sources.md
          - reference/own-files.md
          - reference/lexicon.md
          - reference/prediction.md
          - reference/sharing.md
      - Text:
          - reference/annotate.md
          - reference/corpus.md
          - reference/pipelines.md
          - reference/senses.md
      - The reverse dictionary:
          - reference/lookup.md
          - reference/server.md
          - reference/training.md
          - reference/evaluation.md
  - Internals:
      - internals/architecture.md
      - internals/extending.md
      - internals/building.md
      - internals/models.md
      - internals/sense-model.md
      - internals/morphemes.md
