#!/usr/bin/env bash
# Runs a Windows program under Wine 10, with no network but loopback.
#
#   with-wine.sh PREFIX PROGRAM [ARGUMENT…]      for example: with-wine.sh /tmp/prefix node -p process.platform
#
# PREFIX is a scratch folder that becomes drive C:, and `node` and `npm` are Windows builds. Wine and Node are downloaded once into
# a folder under /tmp, and nothing is installed. It needs root on Debian, for the namespaces and for apt, and micromamba.
set -euo pipefail
downloads=${TMPDIR:-/tmp}/ccmuster-wine
node_version=22.22.2

# Debian 12's Wine 8 can load neither libsql nor claude.exe. This unpacks Debian 13's, with the C library that it needs.
download_wine() {
	local mirror
	mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
	[ -n "$mirror" ] || { echo 'No Debian mirror is known. Run `apt-get update` first.' >&2; exit 2; }
	mkdir -p lists/partial archives/partial
	touch status
	echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror trixie main" > sources.list
	local private=(-qq -o Dir::Etc::sourcelist="$PWD/sources.list" -o Dir::Etc::sourceparts=- -o Dir::State::lists="$PWD/lists"
		-o Dir::State::status="$PWD/status" -o Dir::Cache="$PWD" -o APT::Sandbox::User=root)
	apt-get "${private[@]}" update
	apt-get "${private[@]}" download wine64 libwine libz-mingw-w64 libc6 libgcc-s1 libunwind8 liblzma5
	for package in *.deb; do
		dpkg-deb -x "$package" .
	done
	rm -r ./*.deb lists

	# The package's install script would copy zlib among Wine's own libraries, and mark it as one of them.
	local zlib=usr/lib/x86_64-linux-gnu/wine/x86_64-windows/zlib1.dll
	cp usr/x86_64-w64-mingw32/lib/zlib1.dll $zlib
	printf 'Wine builtin DLL\0' | dd of=$zlib bs=1 seek=64 conv=notrunc status=none
}

download_node() {
	MAMBA_ROOT_PREFIX=$PWD/mamba micromamba create -qy -p "$PWD/bin" -c conda-forge --platform win-64 --no-deps "nodejs=$node_version"
}

# once FOLDER FUNCTION: runs the function in a fresh folder, unless it has already succeeded there.
once() {
	[ -e "$1/done" ] || (rm -rf "$1"; mkdir -p "$1"; cd "$1"; "$2" >&2; touch "done")
}

if [ "$1" != --inside ]; then
	once "$downloads/wine" download_wine
	once "$downloads/node-$node_version" download_node
	prefix=$(realpath -m "$1")
	shift
	mkdir -p "$prefix"
	mapfile -t passed < <(env | grep -E '^(CCMUSTER_|CI=|NO_COLOR=|TMPDIR=|npm_config_(offline|cache|registry)=)')
	exec unshare --net --mount env -i "${passed[@]}" PATH=/usr/bin:/usr/sbin HOME="$prefix" USER=dev LANG=C.UTF-8 \
		WINEPREFIX="$prefix" WINEDEBUG=-all WINEPATH="Z:${downloads//\//\\}\\node-$node_version\\bin" \
		WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe,winedbg.exe=' bash "$(realpath "$0")" --inside "$@"
fi

shift
ip link set lo up
# Only this mount namespace sees the overlay.
mount -t overlay overlay -o "lowerdir=$downloads/wine/usr:/usr" /usr
wine=/usr/lib/wine/wine64
output=$(mktemp)
trap '/usr/lib/wine/wineserver64 -k; rm -f "$output"' EXIT
/usr/lib/wine/wineserver64 -p </dev/null &>/dev/null
[ -d "$WINEPREFIX/drive_c/users/dev" ] || $wine wineboot -i </dev/null &>/dev/null

# Windows Node cannot write to a Linux pipe, so its output goes through a file.
$wine "$@" </dev/null >"$output" 2>&1 &
program=$!
tail -n +1 -f --pid=$program "$output"
wait $program
