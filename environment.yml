# conda env create --file environment.yml && conda activate siftlab && pip install --no-deps .
name: siftlab
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python >=3.11,<3.14
  - libarchive  # bsdtar, for RAR archives
  - filelock >=3.16
  - jinja2 >=3.1
  - jsonschema >=4.20
  - markupsafe >=2.1
  - matplotlib-base >=3.9
  - networkx >=3.3
  - numba >=0.61
  - numpy >=2.0
  - openpyxl >=3.1
  - pandas >=2.2
  - pillow >=11.3
  - platformdirs >=4.2
  - pyyaml >=6.0
  - requests >=2.32
  - scikit-image >=0.25
  - scikit-learn >=1.6
  - scipy >=1.14
  - threadpoolctl >=3.5
  - tqdm >=4.66
  - pip
  - pip:  # conda-forge has no Snakemake, and its OpenCV is far larger
      - opencv-python-headless>=4.10
      - snakemake[reports]>=9.27,<10
      - snakemake-executor-plugin-slurm>=2.8
