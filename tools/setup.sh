# shellcheck shell=bash
# Set-up shared by the scripts in tools/, for Debian and Ubuntu. Each step does nothing when its
# work is already done, and writes to standard error only.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
cache=${XDG_CACHE_HOME:-$HOME/.cache}/throng
target_dir=${CARGO_TARGET_DIR:-$root/target}
throng=$target_dir/release/throng

say() { echo "throng set-up: $*" >&2; }

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

apt_install() {
    say "installing with apt: $*"
    as_root apt-get update -qq >&2 || say "some package lists could not be refreshed"
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >&2
}

# Installs those of the named packages that are missing. Other systems bring their own.
need_packages() {
    command -v dpkg-query >/dev/null || return 0
    local package missing=()
    for package in "$@"; do
        [ "$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null)" = installed ] || missing+=("$package")
    done
    [ ${#missing[@]} = 0 ] || apt_install "${missing[@]}"
}

# Installs conda-forge's packages $3… into the folder $1, unless the file $2 is in it already. Fails without micromamba.
need_conda() {
    local prefix=$1 proof=$2
    [ ! -e "$prefix/$proof" ] || return 0
    command -v micromamba >/dev/null || return 1
    say "installing with micromamba, into $prefix: ${*:3}"
    micromamba create -y -q -p "$prefix" -c conda-forge "${@:3}" >&2
}

add_library_path() { export LD_LIBRARY_PATH=$1${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}; }

# Takes conda-forge's shaderc where it can be had, since building one takes minutes.
need_shaderc() {
    [ -z "${SHADERC_LIB_DIR:-}" ] || return 0
    if need_conda "$cache/shaderc" lib/libshaderc.so.1 shaderc; then
        export SHADERC_LIB_DIR=$cache/shaderc/lib
        # shaderc-sys links to the library by the name that it has in the Vulkan SDK.
        [ -e "$SHADERC_LIB_DIR/libshaderc_shared.so" ] || ln -s libshaderc.so.1 "$SHADERC_LIB_DIR/libshaderc_shared.so"
        # The shader compiler and doc tests need this. throng's own programs get an rpath from the build script.
        add_library_path "$SHADERC_LIB_DIR"
    else
        build_shaderc
    fi
}

# Builds the shaderc that the shaderc-sys crate carries, once for every checkout and profile.
build_shaderc() {
    local version source work
    version=$(sed -n '/^name = "shaderc-sys"/{n;s/version = "\(.*\)"/\1/p}' "$root/Cargo.lock")
    export SHADERC_LIB_DIR=$cache/shaderc-$version
    [ ! -f "$SHADERC_LIB_DIR/libshaderc_combined.a" ] || return 0

    need_packages cmake ninja-build python3 git
    say "building shaderc into $SHADERC_LIB_DIR (once; about 12 CPU-minutes)"
    source=$(cargo metadata --locked --format-version 1 --manifest-path "$root/Cargo.toml" |
        grep -o '"manifest_path":"[^"]*/shaderc-sys[^"/]*' | cut -d '"' -f 4)
    work=$SHADERC_LIB_DIR/build
    cmake -S "$source/build" -B "$work" -G Ninja -Wno-dev --log-level=ERROR \
        -DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_FLAGS_RELEASE='-O1 -DNDEBUG' \
        -DCMAKE_POSITION_INDEPENDENT_CODE=ON -DSHADERC_SKIP_TESTS=ON -DSPIRV_SKIP_EXECUTABLES=ON \
        -DSPIRV_WERROR=OFF -DENABLE_SPVREMAPPER=OFF -DENABLE_GLSLANG_BINARIES=OFF >&2
    cmake --build "$work" --target shaderc_combined --parallel "$(nproc)" >&2
    mv "$work/shaderc/libshaderc/libshaderc_combined.a" "$SHADERC_LIB_DIR"
    rm -rf "$work"
}

build_release() {
    need_packages g++ libvulkan1
    need_shaderc
    cargo build --release --locked --manifest-path "$root/Cargo.toml" >&2
}

# Adds this Debian release's backports, from the mirror that the machine already uses.
add_backports() {
    local suite=$1 mirror
    # shellcheck disable=SC2016 # apt expands these, not the shell.
    apt-get indextargets --format '$(RELEASE)' | grep -x "$suite-backports" >/dev/null && return 0
    # shellcheck disable=SC2016
    mirror=$(apt-get indextargets --format '$(REPO_URI)' "Release: $suite" "Origin: Debian" | sed -n 1p)
    [ -n "$mirror" ] || { say "apt has no Debian source to take $suite-backports from"; return 1; }
    say "adding $suite-backports to apt's sources (/etc/apt/sources.list.d/throng-backports.list)"
    echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $suite-backports main" |
        as_root tee /etc/apt/sources.list.d/throng-backports.list >/dev/null
}

# Installs Mesa's drivers, among them the software one, unless there is a usable device whose name contains $1.
need_driver() {
    local wanted=$1
    has_device() { "$throng" devices --device "$wanted" >/dev/null 2>&1; }
    has_device && return 0
    need_packages mesa-vulkan-drivers
    has_device && return 0

    # Debian 12's own Mesa predates bindless textures in the software driver.
    local system
    # shellcheck source=/dev/null
    system=$(. /etc/os-release && echo "$ID ${VERSION_CODENAME:-}")
    if [ "$system" = "debian bookworm" ]; then
        as_root apt-get update -qq >&2 || true
        add_backports bookworm
        apt_install -t bookworm-backports mesa-vulkan-drivers
    fi
    has_device || "$throng" devices --device "$wanted" >&2
}

# conda-forge's validation layer checks more than the distributions', so it is used where it can be had.
need_validation() {
    local prefix=$cache/validation
    if need_conda "$prefix" share/vulkan/explicit_layer.d vulkan-validation-layers; then
        export VK_LAYER_PATH=$prefix/share/vulkan/explicit_layer.d
        add_library_path "$prefix/lib"
    else
        need_packages vulkan-validationlayers
    fi
}

# What winit loads to open a window under X11 or Wayland.
need_window_libraries() {
    need_packages libx11-xcb1 libxcursor1 libxi6 libxkbcommon-x11-0 libwayland-client0
}

# Adds the rustup component $2 unless `cargo $1` runs.
need_rust_tool() {
    cargo "$1" --version >/dev/null 2>&1 && return 0
    say "installing with rustup: $2"
    rustup component add "$2" >&2
}
