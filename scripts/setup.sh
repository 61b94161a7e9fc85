# shellcheck shell=bash
# Functions that install what the other scripts need. Sourced, not run.
# Everything goes to standard error, which leaves standard output to the caller.

say() {
    echo "setup: $*" >&2
}

has_command() {
    command -v "$1" >/dev/null
}

# Whether a shared library of this name is in the loader's cache.
has_library() {
    grep -q "$1" <<<"$(PATH=$PATH:/sbin:/usr/sbin ldconfig -p 2>/dev/null)"
}

# Whether what a Debian package provides is here, however it was installed.
is_present() {
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$1" 2>/dev/null) == installed ]] && return
    case $1 in
        binutils) has_command readelf || [[ $OSTYPE != linux* ]] ;;
        g++) has_command c++ ;;
        libshaderc-dev)
            [[ -n ${SHADERC_LIB_DIR:-}${VULKAN_SDK:-} ]] || pkg-config --exists shaderc 2>/dev/null
            ;;
        glslang-tools) has_command glslangValidator ;;
        spirv-tools) has_command spirv-val ;;
        libegl1) has_library libEGL.so.1 ;;
        libvulkan1) has_library libvulkan.so.1 ;;
        libegl-mesa0) has_library libEGL_mesa ;;
        libgl1-mesa-dri) ! has_command dpkg && has_library libEGL_mesa ;;
        mesa-vulkan-drivers) has_library libvulkan_lvp ;;
        vulkan-validationlayers) has_library libVkLayer_khronos_validation ;;
        piglit) [[ -n ${PIGLIT_DIR:-} ]] ;;
        *) has_command "$1" ;;
    esac
}

apt_get() {
    local command=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=120 "$@")
    if ((EUID != 0)); then
        command=(sudo "${command[@]}")
    fi
    "${command[@]}" </dev/null >&2
}

# Installs those of the given Debian packages that are missing, or exits with their names.
require_packages() {
    local package missing=()
    for package in "$@"; do
        is_present "$package" || missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0

    if has_command apt-get && { ((EUID == 0)) || has_command sudo; }; then
        say "installing ${missing[*]}"
        # One unreachable source fails the update, though the others may have all we need.
        apt_get update || say "apt-get update failed; trying with the lists at hand"
        apt_get install -y --no-install-recommends "${missing[@]}" && return
    fi
    say "cannot install these Debian packages; install them or their equivalents: ${missing[*]}"
    exit 1
}

require_rust() {
    has_command cargo || PATH=$PATH:${CARGO_HOME:-$HOME/.cargo}/bin
    if ! has_command cargo; then
        say "cargo is missing; install Rust 1.95 or later, for example with rustup"
        exit 1
    fi
}

# Takes a cargo subcommand and the rustup component that provides it.
require_rust_component() {
    cargo "$1" --version >/dev/null 2>&1 && return
    say "installing the Rust component $2"
    if ! rustup component add "$2" >&2; then
        say "cannot install it; add $2 to your Rust toolchain"
        exit 1
    fi
}

# Each of these takes further packages to install in the same go.

set_up_build() {
    require_rust
    # Debian's shaderc is linked with glslang's and SPIRV-Tools' archives: see build.rs.
    require_packages g++ binutils pkg-config libshaderc-dev "$@"
}

set_up_tests() {
    local drivers=(libegl-mesa0 libgl1-mesa-dri mesa-vulkan-drivers vulkan-validationlayers)
    if [[ ${GLSLGEN_TEST_DEVICE:-} == hardware ]]; then
        drivers=()
    fi
    set_up_build glslang-tools spirv-tools chromium libegl1 libvulkan1 "${drivers[@]}" "$@"
}
