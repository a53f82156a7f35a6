# shellcheck shell=bash
# Set-up and building, for the other scripts. It prints only to standard error.

top=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
cpus=$(getconf _NPROCESSORS_ONLN)

# A probe is a command, a file, a C header, or a Python module.
is_present() {
    case $1 in
    /*) compgen -G "$1" ;;
    *.h) echo "#include <$1>" | "${CC:-cc}" -E - ;;
    *.py) /usr/bin/python3 -c "import ${1%.py}" ;;
    *) command -v "$1" ;;
    esac >/dev/null 2>&1
}

# require PACKAGE:PROBE...: installs the Debian packages whose probes fail. A package may name
# another architecture, as in libyaml-dev:arm64.
require() {
    local need missing=() as_root=()
    for need in "$@"; do
        is_present "${need##*:}" || missing+=("${need%:*}")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    [ "$(id -u)" = 0 ] || as_root=(sudo)
    if ! is_present apt-get || ! is_present "${as_root[0]:-env}"; then
        echo "Please install these, as Debian names them, and try again: ${missing[*]}" >&2
        exit 2
    fi
    echo "Installing what is missing: ${missing[*]}" >&2
    for need in "${missing[@]}"; do
        [[ $need != *:* ]] || quietly "${as_root[@]}" dpkg --add-architecture "${need#*:}"
    done
    quietly "${as_root[@]}" apt-get update
    quietly "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y --no-remove --no-install-recommends "${missing[@]}"
}

# shellcheck disable=SC2034 # for the scripts that include this
build_needs=(gcc:"${CC:-cc}" libc6-dev:stdio.h make:make autoconf:autoreconf automake:automake
    libtool:libtoolize libyaml-dev:yaml.h)

# Debian has them all. Elsewhere the build goes on without those that are absent.
! is_present apt-get || build_needs+=(libyajl-dev:yajl/yajl_parse.h libisal-dev:isa-l/igzip_lib.h
    libzstd-dev:zstd.h libgeos-dev:geos_c.h)

# shellcheck disable=SC2034 # for the scripts that include this
clang_needs=(clang:clang 'libclang-rt-dev:/usr/lib/llvm-*/lib/clang/*/lib/linux/libclang_rt.fuzzer*')

# A compiler for 64-bit Arm, and its C library's headers.
# shellcheck disable=SC2034 # for the scripts that include this
arm_needs=(gcc-aarch64-linux-gnu:aarch64-linux-gnu-gcc
    libc6-dev-arm64-cross:/usr/aarch64-linux-gnu/include/stdio.h)

# Shows a command's output only if it fails. It leaves standard input for the program.
quietly() {
    local log
    log=$("$@" 2>&1 </dev/null) || {
        printf '%s\n%s failed\n' "$log" "$*" >&2
        exit 2
    }
}

# Whether a header that this folder was configured without has been installed since.
has_gained_a_header() {
    local headers header
    read -ra headers <<<"$(sed -n 's/^MISSING_HEADERS =//p' Makefile)"
    for header in "${headers[@]}"; do
        ! is_present "$header" || return 0
    done
    return 1
}

# build FOLDER [CONFIGURE ARGUMENT]...: the arguments, and any in CONFIGURE_FLAGS, count when the
# folder is first configured.
build() (
    [ -x "$top/configure" ] || quietly "$top/autogen.sh"
    mkdir -p "$top/$1"
    cd "$top/$1" || exit 2
    if [ ! -e Makefile ]; then
        echo "Building in $1/" >&2
        # shellcheck disable=SC2086 # it is a list of words
        quietly ../configure ${CONFIGURE_FLAGS:-} "${@:2}"
    elif has_gained_a_header; then
        quietly ./config.status --recheck
    fi
    quietly make -j "$cpus"
)

# Older sanitizers cannot cope with the address randomisation of newer kernels. They also guess
# where a loaded library has its thread-local data, and the leak check crashes on a wrong guess.
under_sanitizer() {
    local options=exitcode=99:halt_on_error=1 fixed=(setarch "$(uname -m)" -R)
    "${fixed[@]}" true 2>/dev/null || fixed=()
    ASAN_OPTIONS=$options:intercept_tls_get_addr=0 UBSAN_OPTIONS=$options:print_stacktrace=1 TSAN_OPTIONS=$options \
        "${fixed[@]}" "$@"
}
