schema_version: 1

context:
  version: "0.1.0"
  llvm: "22"
  translator: "19"

package:
  name: jetcl
  version: ${{ version }}

# For conda-forge, name a release's url and sha256 here, and add recipe-maintainers under extra.
source:
  path: ../..
  use_gitignore: false

build:
  number: 0
  skip: not linux
  script:
    - meson setup build ${MESON_ARGS} -Doptimization=2 -Dstrip=true -Dtests=false -Dstatic_libraries=enabled
      -Dllvm_config=${PREFIX}/bin/llvm-config
    - meson compile -C build -j ${CPU_COUNT}
    - meson install -C build
    # Programs find the translator here even if the environment is not in PATH.
    - mkdir -p ${PREFIX}/lib/jetcl/llvm-spirv/bin
    - ln -s ../../../../bin/llvm-spirv-${{ translator }} ${PREFIX}/lib/jetcl/llvm-spirv/bin
    - python packaging/licences.py linked ${PREFIX} clangdev llvmdev xxhash zlib

requirements:
  build:
    - ${{ compiler('c') }}
    - ${{ compiler('cxx') }}
    - ${{ stdlib('c') }}
    - meson
    - ninja
    - pkg-config
    - python
  host:
    - clangdev ${{ llvm }}.*
    - lld ${{ llvm }}.*
    - llvmdev ${{ llvm }}.*
    - libhwloc
    - opencl-headers
    - spirv-headers
    # The release that the translator is built with.
    - spirv-tools 2024.*
    - xxhash
    - zlib
    - zstd
  run:
    # It is loaded on demand, and any release serves.
    - libhwloc >=2,<3
    - llvm-spirv-${{ translator }}
    - ocl-icd
    - sleef >=3.5,<4
    - spirv-tools >=2024,<2025
  # Those after the first are linked statically, so that a host program loads no LLVM and starts at once.
  ignore_run_exports:
    from_package:
      - libhwloc
      - clangdev
      - llvmdev
      - xxhash
      - zlib

tests:
  - package_contents:
      files:
        - etc/OpenCL/vendors/jetcl.icd
        - include/jetcl/tools.h
  - script:
      - jetcl doctor
      - python tests/packages/kernels.py
    files:
      source:
        - tests/packages/kernels.py
    requirements:
      run:
        - pyopencl

about:
  summary: An OpenCL 3.1 platform for CPUs
  description: |
    JetCL runs unmodified OpenCL programs on every core of the CPU, with work-items in SIMD lanes. The jetcl command
    profiles and traces programs, checks kernels for bad accesses and races, and says how they are vectorized.
  license: MIT AND Apache-2.0 WITH LLVM-exception AND BSD-2-Clause AND Zlib
  license_file:
    - LICENSE
    - linked/
