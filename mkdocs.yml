# There is no nav, so a new digest needs no edit here.
site_name: Research digests
docs_dir: research
theme:
  name: material
  font: false
  features: [navigation.prune, search.highlight, content.code.copy, toc.integrate]
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      toggle: { icon: material/weather-night, name: Switch to dark }
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      toggle: { icon: material/weather-sunny, name: Switch to light }
extra_css: [assets/digests.css]
hooks: [research/assets/digests.py]
plugins:
  # Kernel names are split at their punctuation, so that any part of one can be found.
  - search:
      separator: '(?:&(?:lt|gt|amp|quot);|[\s\-_,:;!=\[\]()<>"`/*&|^''…·]|\.(?!\d))+'
markdown_extensions:
  - footnotes
  - md_in_html
  - pymdownx.superfences
  - toc: { permalink: true, toc_depth: 3 }
validation:
  links:
    not_found: warn
    anchors: warn
    absolute_links: warn
    unrecognized_links: warn
