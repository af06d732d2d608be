# shellcheck shell=bash disable=SC2034
# Sourced by the other scripts: what JetCL needs, from Debian or from conda-forge, and how it is built.

build_packages=(
    g++ meson ninja-build pkgconf python3
    clang-22 libclang-22-dev libclang-cpp22-dev libpolly-22-dev lld-22 llvm-22-dev
    libhwloc-dev libsleef-dev libxxhash-dev libzstd-dev zlib1g-dev
    spirv-headers spirv-tools
    ocl-icd-opencl-dev opencl-c-headers
    check libpng-dev
)
if grep -qsx VERSION_CODENAME=bookworm /etc/os-release; then
    build_packages+=(llvm-spirv-15)
else
    build_packages+=(llvm-spirv-19)
fi
demo_packages=(clinfo)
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

# The same from conda-forge. What is built against its sysroot runs on any glibc from that version on.
oldest_glibc=2.28
conda_platform=linux-$(uname -m | sed s/x86_64/64/)
conda_build_packages=(
    gcc gxx "sysroot_$conda_platform=$oldest_glibc" meson ninja pkg-config
    clangdev=22 lld=22 llvmdev=22
    libhwloc sleef xxhash zlib zstd-static
    spirv-headers spirv-tools=2024
    ocl-icd opencl-headers
    check libpng
)
conda_demo_packages=(clinfo)
conda_lint_packages=(git mypy shellcheck)
conda_test_packages=(graphviz groff openmpi gdb)
ruff_version=0.16.9

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit

tools=
as_root=()
((EUID == 0)) || as_root=(sudo)

# Sets `missing` to those of the given Debian packages that are not installed, and fails if there are none.
find_missing() {
    local package
    missing=()
    for package; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
    done
    ((${#missing[@]}))
}

update_apt() {
    [[ ${apt_is_updated-} ]] || "${as_root[@]}" apt-get update -qq
    apt_is_updated=1
}

install_missing() {
    find_missing "$@" || return 0
    echo "Installing ${missing[*]}"
    update_apt
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}"
}

apt_can_provide() {
    find_missing "$@" || return 0
    command -v apt-get >/dev/null || return
    # Others are not asked for a password that would not help.
    ((EUID == 0)) || { command -v sudo && { id -Gn | grep -wE 'sudo|wheel|admin' || sudo -n true; }; } &>/dev/null || return
    update_apt && apt-get install --simulate --no-install-recommends "${missing[@]}" &>/dev/null
}

# Takes a folder and packages, and sees that an environment there has them.
conda_install() {
    local prefix=$1 wanted
    shift
    wanted=$({ cat "$prefix/wanted" 2>/dev/null || true; printf '%s\n' "$@"; } | sort -u)
    [[ $wanted != "$(cat "$prefix/wanted" 2>/dev/null)" ]] || return 0
    if ! command -v micromamba >/dev/null; then
        echo "This needs micromamba in PATH, to install $*. See docs/guide/installing.md." >&2
        return 1
    fi

    echo "Installing $* into $prefix"
    local verb=install
    [[ -f $prefix/wanted ]] || { verb=create && rm -rf "$prefix"; }
    # shellcheck disable=SC2086 # A package a word. With -q, it would not say why it failed.
    micromamba $verb -y -p "$prefix" --override-channels -c conda-forge $wanted >/dev/null
    echo "$wanted" >"$prefix/wanted"
}

use_conda_tools() {
    tools=$1
    export PATH=$tools/bin:$tools/libexec/llvm:$PATH PKG_CONFIG_PATH=$tools/lib/pkgconfig
    unset CC CXX
    # Or the system's would be taken.
    ln -sf llvm-config "$tools/bin/llvm-config-22"
}

# Takes some of build, demo, lint and test, and installs what they need. It sets `tools` to apt, or to the folder of
# conda-forge's packages. Once build/ is made with those, it keeps to them. JETCL_TOOLS=apt or conda chooses.
provide() {
    local purpose list debian=() conda=() prefix=$PWD/.cache/tools
    for purpose; do
        list="${purpose}_packages[@]" && debian+=("${!list}")
        list=conda_$list && conda+=("${!list}")
    done

    if [[ ${JETCL_TOOLS-} == apt ]] ||
        { [[ ${JETCL_TOOLS-} != conda && $(cat build/tools 2>/dev/null) != "$prefix" ]] &&
            apt_can_provide "${debian[@]}"; }; then
        tools=apt
        install_missing "${debian[@]}"
        return
    fi
    conda_install "$prefix" "${conda[@]}"
    use_conda_tools "$prefix"
    if [[ " $* " == *" test "* ]]; then
        # LLVM 15 does not install beside 22.
        conda_install "$prefix-15" clang-15 llvm-spirv-15
        ln -sf "$prefix-15"/bin/{clang,llvm-spirv}-15 "$prefix/bin"
    fi
}

# Debian 12 has no ruff, so one fixed version is kept inside the checkout.
install_linters() {
    provide lint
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
    [[ ! -x /usr/bin/llvm-spirv-19 ]] || return 0

    echo "Installing llvm-spirv-19 into $prefix"
    rm -rf "$prefix"
    micromamba create -y -q -p "$prefix" -c conda-forge llvm-spirv-19 ||
        echo "Without it, JetCL takes SPIR-V up to 1.3 and reports OpenCL 3.0."
}

# Sets up a build folder with the given options, tests included. Meson looks for packages only when it configures,
# so it does that again if any have been installed since. It never looks for another compiler.
configure() {
    local folder=$1 installed=/var/lib/dpkg/status
    shift
    [[ $tools == apt ]] || installed=$tools/wanted
    [[ $(cat "$folder/tools" 2>/dev/null || echo apt) == "$tools" ]] || rm -rf "$folder"/{build.ninja,meson-private}
    if [[ ! -f $folder/build.ninja ]]; then
        meson setup "$folder" "$@"
    elif [[ $installed -nt $folder/build.ninja || $(cat "$folder/options" 2>/dev/null) != *"$*"* ]] ||
        ! grep -q '^build demo:' "$folder/build.ninja"; then
        meson setup --reconfigure "$folder" -Dtests=true "$@"
    fi
    echo "$tools" >"$folder/tools"
    (($# == 0)) || echo "$*" >"$folder/options"
}

# Builds the given targets in build/, with the options in `build_options`.
build_options=()
build() {
    [[ $tools ]] || provide build
    install_translator
    configure build "${build_options[@]}"
    ninja -C build "$@"
}
