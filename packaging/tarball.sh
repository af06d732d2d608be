# shellcheck shell=bash disable=SC2154
# Sourced by scripts/package: one folder that needs only glibc, wherever it is unpacked.

conda_install "$PWD/.cache/tools" "${conda_build_packages[@]}" clinfo patchelf
use_conda_tools "$PWD/.cache/tools"
translator=$PWD/.cache/tools-19
conda_install "$translator" llvm-spirv-19 llvmdev=19

name=jetcl-$version-$(uname -m)
root=$work/$name
private=$root/lib/jetcl

install_jetcl() {
    meson setup "$work/build" "$tree" --prefix=/ --libdir=lib --includedir=include --datadir=share --mandir=share/man \
        -Dtests=false -Dstatic_libraries=enabled -Ddebug=false -Doptimization=2 -Dpkgconfig.relocatable=true
    meson install -C "$work/build" --destdir "$root"
    # An .icd file holds an absolute path.
    rm -r "${root:?}/etc"
    mkdir -p "$root/share/doc/jetcl/examples"
    cp -r "$tree"/{README.md,CONTRIBUTING.md,LICENSE,docs} "$root/share/doc/jetcl"
    cp "$tree"/examples/*.{c,cl} "$root/share/doc/jetcl/examples"
    install -D -t "$private/lib" "$tools"/lib/{libsleef.so.3,libSPIRV-Tools.so,libstdc++.so.6,libgcc_s.so.1}
}

# The translator uses little of its LLVM, which is 170 MB. So that library is linked anew, from only that part.
add_translator() {
    install -D -t "$private/llvm-spirv/bin" "$translator/bin/llvm-spirv-19"
    install -t "$private/lib" "$translator/lib/libLLVMSPIRVLib.so.19.1"
    local whole=$translator/lib/libLLVM.so.19.1
    names() { nm --dynamic --format=just-symbols --without-symbol-versions "$@" | sort -u; }
    comm -12 <(names --defined-only "$whole") \
        <(names "$private/llvm-spirv/bin/llvm-spirv-19" "$private/lib/libLLVMSPIRVLib.so.19.1") |
        grep -vxE '__bss_start|_edata|_end|_init|_fini' >"$work/used"
    { echo 'LLVM_19.1 { global:' && sed 's/$/;/' "$work/used" && echo 'local: *; };'; } >"$work/exports"
    sed 's/^/--undefined=/' "$work/used" >"$work/roots"
    g++ -shared -fuse-ld=lld -o "$private/lib/libLLVM.so.19.1" -Wl,-soname,libLLVM.so.19.1,-z,defs,--gc-sections \
        -Wl,-Bsymbolic-functions "-Wl,--version-script=$work/exports" "-Wl,@$work/roots" \
        "$translator"/lib/libLLVM*.a -l:libz.a -l:libzstd.a -pthread -ldl -lrt
}

# For machines that have none: jetcl run offers it only there. Programs can be built against it too.
add_loader() {
    install -D -t "$private/loader" "$tools/lib/libOpenCL.so.1"
    ln -s libOpenCL.so.1 "$private/loader/libOpenCL.so"
    cp -rL "$tools/include/CL" "$root/include"
    # conda wrote its own folder of .icd files into it.
    python3 - "$private/loader/libOpenCL.so.1" "$tools" <<'END'
import os, pathlib, sys
loader, prefix, usual = pathlib.Path(sys.argv[1]), os.fsencode(sys.argv[2]), b"/etc/OpenCL/vendors"
loader.write_bytes(loader.read_bytes().replace(prefix + usual, usual + bytes(len(prefix))))
END
    install -t "$private" "$tools/bin/clinfo"
    install -m 755 packaging/clinfo.sh "$root/bin/clinfo"
}

# Takes a folder within lib/jetcl, and the files that look for libraries there. LD_LIBRARY_PATH cannot come before
# that, as it would with another libstdc++ on many clusters.
look_in() {
    local file
    for file in "${@:2}"; do
        strip --strip-unneeded "$file"
        patchelf --force-rpath --set-rpath "\$ORIGIN/$(realpath --relative-to="${file%/*}" "$private/$1")" "$file"
    done
}

add_licences() {
    local folder=$root/share/doc/jetcl/licences
    packaging/licences.py "$folder" "$tools" clangdev clinfo libgcc libstdcxx llvmdev ocl-icd opencl-headers sleef \
        spirv-tools xxhash zlib zstd
    packaging/licences.py "$folder" "$translator" llvm-spirv-19 llvmdev
}

# From another place, and with an empty environment.
try_out() {
    local moved="$work/another place"
    mv "$root" "$moved"
    (
        set -e
        run() { env -i JETCL_CACHE=0 "$moved/bin/$1" "${@:2}"; }
        run jetcl doctor
        run clinfo | grep 'Platform Version *OpenCL 3.1 JetCL'
        cc -O1 -o "$work/spirv" tests/packages/spirv.c "-I$moved/include" "-L$moved/lib/jetcl/loader" -lOpenCL
        spirv-as --target-env spv1.4 -o "$work/squares.spv" tests/packages/squares.spvasm
        run jetcl run "$work/spirv" "$work/squares.spv"
    )
    mv "$moved" "$root"
}

copy_sources
install_jetcl
add_translator
add_loader
look_in lib "$root"/{bin/jetcl,lib/libjetcl.so} "$private"/{jetcl-compile,llvm-spirv/bin/*,lib/*}
look_in loader "$private"/{clinfo,loader/libOpenCL.so.1}
add_licences
packaging/portable.py "$root" "$oldest_glibc"
try_out

# gzip, because a bare system has no other.
tar -C "$work" --sort=name --owner=0 --group=0 --numeric-owner --mode=go=u-w -czf "$output/$name.tar.gz" "$name"
du -sh "$root" "$output/$name.tar.gz" | cut -f 1 | xargs printf '%s unpacked, and %s in '
echo "$output/$name.tar.gz"
