# For systems other than Debian: conda env create -f environment.yml && conda activate cyk
name: cyk
channels: [conda-forge]
dependencies:
  # To build
  - cxx-compiler
  - cmake >=3.22
  - ninja
  - cli11
  - fmt
  - libboost-headers
  - libhwy
  - libiconv
  - libutf8proc
  - nlohmann_json
  - pugixml
  - taocpp-pegtl >=3.2,<4
  - tbb-devel
  # To test
  - bison
  - gmock
  - graphviz
  - gtest
  - python >=3.10
  - rapidcheck
