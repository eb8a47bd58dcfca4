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
markdown_extensions:
  - footnotes
  - pymdownx.superfences
  - toc: { permalink: true, toc_depth: 2 }
validation:
  links:
    not_found: warn
    anchors: warn
    absolute_links: warn
    unrecognized_links: warn
