# shellcheck shell=bash disable=SC2154
# Sourced by scripts/package: the Debian package, which lintian then checks.

install_missing "${build_packages[@]}" build-essential debhelper git lintian
copy_sources
cat >"$tree/debian/changelog" <<END
jetcl ($version) unstable; urgency=medium

  * Version $version.

 -- $(sed -n 's/^Maintainer: //p' debian/control)  $(git log -1 --format=%cD)
END

(cd "$tree" && DEB_BUILD_OPTIONS="noautodbgsym ${DEB_BUILD_OPTIONS-}" dpkg-buildpackage --build=binary --no-sign)
lintian --fail-on error "$work"/*.deb
rm -f "$output"/*.deb
mv "$work"/*.deb "$output"
ls "$output"/*.deb
