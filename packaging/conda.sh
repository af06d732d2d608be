# shellcheck shell=bash disable=SC2154
# Sourced by scripts/package: the conda package, in a local channel. rattler-build tests it in a new environment.

grep -qx "  version: \"$version\"" packaging/conda/recipe.yaml ||
    { echo "packaging/conda/recipe.yaml must have the version $version, as meson.build does" >&2 && exit 1; }
conda_install "$PWD/.cache/rattler-build" rattler-build
copy_sources
.cache/rattler-build/bin/rattler-build build --recipe "$tree/packaging/conda" --channel conda-forge \
    --output-dir "$work/channel"

rm -rf "$output/channel"
mkdir "$output/channel"
mv "$work/channel"/{"$conda_platform",noarch} "$output/channel"
ls "$output/channel"/*/*.conda
