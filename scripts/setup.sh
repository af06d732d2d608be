# shellcheck shell=bash disable=SC2034
# Sourced by the other scripts: what JetCL needs on Debian 12, and how it is built.

build_packages=(
    g++ meson ninja-build pkgconf python3
    clang-22 libclang-22-dev libclang-cpp22-dev libpolly-22-dev lld-22 llvm-22-dev
    libhwloc-dev libsleef-dev libxxhash-dev libzstd-dev zlib1g-dev
    llvm-spirv-15 spirv-headers spirv-tools
    ocl-icd-opencl-dev opencl-c-headers
    check libpng-dev
)
lint_packages=(clang-format-22 clang-tidy-22 git mypy shellcheck)
# FileCheck, another LLVM to share a process with, the source of a locale with a decimal comma, libFuzzer, and
# a Clang whose output llvm-spirv-15 reads.
test_packages=(llvm-22-tools libllvm15 locales libclang-rt-22-dev clang-15)
# To read graphs and the man page.
test_packages+=(graphviz groff-base)
# For the example of several ranks.
test_packages+=(libopenmpi-dev openmpi-bin)
# To stop in kernels.
test_packages+=(gdb)
ruff_version=0.16.9

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit

install_missing() {
    local package missing=() as_root=()
    for package; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0

    echo "Installing ${missing[*]}"
    ((EUID == 0)) || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}"
}

# Debian 12 has no ruff, so one fixed version is kept inside the checkout.
install_linters() {
    install_missing "${lint_packages[@]}"
    local prefix=$PWD/.cache/ruff-$ruff_version
    ruff=$prefix/bin/ruff
    [[ ! -x $ruff ]] || return 0

    echo "Installing ruff $ruff_version into $prefix"
    rm -rf "$prefix"
    if command -v micromamba >/dev/null; then
        micromamba create -y -q --no-deps -p "$prefix" -c conda-forge "ruff=$ruff_version"
    else
        install_missing python3-venv ca-certificates
        python3 -m venv "$prefix"
        "$prefix/bin/pip" install -q "ruff==$ruff_version"
    fi
}

# Debian 12's SPIR-V translator lacks parts of SPIR-V 1.4, which OpenCL 3.1 needs. conda-forge's has them.
install_translator() {
    local prefix=$PWD/.cache/llvm-spirv
    [[ ! -x $prefix/bin/llvm-spirv-19 ]] && command -v micromamba >/dev/null || return 0

    echo "Installing llvm-spirv-19 into $prefix"
    rm -rf "$prefix"
    micromamba create -y -q -p "$prefix" -c conda-forge llvm-spirv-19 ||
        echo "Without it, JetCL takes SPIR-V up to 1.3 and reports OpenCL 3.0."
}

# Sets up a build folder with the given options, tests included. Meson looks for packages only when it configures,
# so it does that again if any have been installed since.
configure() {
    local folder=$1
    shift
    if [[ ! -f $folder/build.ninja ]]; then
        meson setup "$folder" "$@"
    elif [[ /var/lib/dpkg/status -nt $folder/build.ninja ]] || ! grep -q '^build demo:' "$folder/build.ninja"; then
        meson setup --reconfigure "$folder" -Dtests=true "$@"
    fi
}

# Builds the given targets in build/.
build() {
    install_translator
    configure build
    ninja -C build "$@"
}
