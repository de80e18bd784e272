title: Entropy in Legal Language
author: the Entropy in Legal Language contributors
copyright: "2027"
only_build_toc_files: true
exclude_patterns: [_build, .venv, results, dist, "**.ipynb_checkpoints"]

execute:
  # `legal-entropy build` executes the notebooks side by side first, and switches this off.
  execute_notebooks: force
  # papermill has run these already.
  exclude_patterns: ["notebooks/corpora/*"]
  timeout: 300
  stderr_output: error

bibtex_bibfiles: [book/references.bib]

parse:
  myst_enable_extensions: [amsmath, colon_fence, deflist, dollarmath]

sphinx:
  extra_extensions:
    - legal_entropy_utils.publish.site
    - sphinx.ext.autodoc
    - sphinx_exercise
    - sphinx-mathjax-offline
  config:
    autodoc_typehints: none
    default_role: literal
    add_module_names: false
    bibtex_reference_style: author_year
    bibtex_default_style: plain
    html_static_path: [book/static]
    html_css_files: [book.css]
    html_favicon: book/static/favicon.svg
    myst_heading_anchors: 3
    nb_execution_raise_on_error: true
    nb_merge_streams: true
    html_theme_options:
      use_download_button: true
      use_fullscreen_button: false
      navigation_with_keys: false
