# What builds the page. `cargo xtask` installs it with micromamba when the wasm target or Trunk is missing.
channels:
  - conda-forge
dependencies:
  - rust=1.96.0
  - rust-std-wasm32-unknown-unknown=1.96.0
  - trunk=0.21.14
