# shellcheck shell=bash
# Finds or installs the build and test tools. What it installs goes in the user's cache folder.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
tools=${OFFERSCOPE_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/offerscope}
wasm=wasm32-unknown-unknown
mkdir -p "$tools"

say() { printf 'offerscope: %s\n' "$*" >&2; }
fail() { say "$@"; exit 2; }
have() { command -v "$1" >/dev/null 2>&1; }

from_conda() {
  local prefix=$tools/$1
  shift
  have micromamba || return 1
  say "installing $* in $prefix"
  micromamba create -y -q -p "$prefix" -c conda-forge "$@" >&2 || { rm -rf "$prefix"; return 1; }
}

# System packages are installed only when that needs no password.
from_apt() (
  [ "$(id -u)" = 0 ] && have apt-get || return 1
  say "installing $*"
  # Debian starts the servers that it installs, unless this file forbids it. One that exists is the owner's choice.
  if [ ! -e /usr/sbin/policy-rc.d ]; then
    trap 'rm -f /usr/sbin/policy-rc.d' EXIT
    printf '#!/bin/sh\nexit 101\n' >/usr/sbin/policy-rc.d
    chmod +x /usr/sbin/policy-rc.d
  fi
  { apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"; } >&2
)

need_program() {
  have "$1" || from_apt "$2" || fail "$1 is missing. Install it (Debian and Ubuntu: sudo apt-get install $2)."
}

need_rust() {
  have cargo || fail "Rust is missing. Install it from https://rustup.rs."
  # OpenSSL is built from its source.
  need_program make make
  need_program perl perl
}

# Building OpenSSL takes minutes, and only the release build must have its own.
prefer_system_openssl() {
  if pkg-config --exists 'openssl >= 3, openssl < 4' 2>/dev/null; then export OPENSSL_NO_VENDOR=1; fi
}

# A C compiler that links against glibc 2.17, which CentOS 7 has.
need_old_glibc() {
  old_glibc=$tools/glibc-2.17
  [ -d "$old_glibc" ] || from_conda glibc-2.17 gcc_impl_linux-64 sysroot_linux-64=2.17 ||
    fail "a compiler for glibc 2.17 is missing. It comes from conda-forge, so install micromamba."
}

has_wasm_target() { [ -d "$("$1" --print target-libdir --target "$wasm" 2>/dev/null)" ]; }

# Puts a Rust that can build for the browser first on PATH.
need_wasm_rust() {
  need_rust
  has_wasm_target rustc && return
  if ! has_wasm_target "$tools/rust/bin/rustc"; then
    have rustup && rustup target add "$wasm" >/dev/null 2>&1 && return
    from_conda rust rust=1.96 "rust-std-$wasm=1.96" ||
      fail "Rust's WebAssembly target is missing. Run: rustup target add $wasm"
  fi
  PATH=$tools/rust/bin:$PATH
}

need_wasm_split() {
  local version=0.2.4
  PATH=$tools/wasm-split-$version/bin:$PATH
  have wasm-split-cli && return
  say "building wasm-split-cli $version, which takes a minute"
  CARGO_PROFILE_DEV_DEBUG=false cargo install --debug --locked --features build-binary \
    --root "$tools/wasm-split-$version" "wasm_split_cli_support@$version" ||
    fail "wasm-split-cli is missing. Run: cargo install --features build-binary wasm_split_cli_support@$version"
}

# The command must be of exactly the library's version.
need_wasm_bindgen() {
  local version
  version=$(sed -n '/^name = "wasm-bindgen"$/{n;s/version = "\(.*\)"/\1/p;}' "$root/Cargo.lock")
  PATH=$tools/wasm-bindgen-$version/bin:$PATH
  [ "$(wasm-bindgen --version 2>/dev/null)" = "wasm-bindgen $version" ] && return
  say "building wasm-bindgen $version, which takes a minute or two"
  CARGO_PROFILE_DEV_DEBUG=false cargo install --debug --no-default-features --root "$tools/wasm-bindgen-$version" \
    --bin wasm-bindgen "wasm-bindgen-cli@$version" ||
    fail "wasm-bindgen $version is missing. Run: cargo install wasm-bindgen-cli@$version"
}

need_wasm_opt() {
  PATH=$tools/binaryen/bin:$PATH:$tools/cargo/bin
  have wasm-opt || from_conda binaryen binaryen || cargo install --locked --root "$tools/cargo" wasm-opt ||
    fail "wasm-opt is missing. Install binaryen (Debian and Ubuntu: sudo apt-get install binaryen)."
}

need_node() {
  PATH=$PATH:$tools/node/bin
  have npm || from_conda node 'nodejs>=20' || fail "Node.js 20 or later, with npm, is missing. Install it from https://nodejs.org."
}

# Installs the packages of folder $1's lock file in folder $2, unless they are there.
npm_packages() {
  need_node
  cmp -s "$1/package-lock.json" "$2/node_modules/.installed" && return
  mkdir -p "$2"
  [ "$1" = "$2" ] || cp "$1/package.json" "$1/package-lock.json" "$2"
  (cd "$2" && npm ci --silent --no-audit --no-fund >&2) || fail "npm could not install $1/package.json. Check the network and npm's registry setting."
  cp "$1/package-lock.json" "$2/node_modules/.installed"
}

need_bundlers() {
  npm_packages "$root/style" "$tools/style"
  export NODE_PATH=$tools/style/node_modules
  PATH=$NODE_PATH/.bin:$PATH
}

need_browser() {
  npm_packages "$root" "$root"
  [ -n "${CHROMIUM:-}" ] || have chromium-browser || have google-chrome || need_program chromium chromium
}

need_firefox() {
  have firefox || need_program firefox-esr firefox-esr
}

need_python() {
  need_program python3 python3-venv
  PATH=$tools/venv/bin:$PATH
  cmp -s "$root/tests/requirements.txt" "$tools/venv/.installed" && return
  python3 -c 'import ensurepip' 2>/dev/null || from_apt python3-venv || true
  { python3 -m venv "$tools/venv" && "$tools/venv/bin/pip" install -q -r "$root/tests/requirements.txt"; } >&2 ||
    fail "the Python test tools could not be installed. They need Python 3.11 with venv (Debian: python3-venv)."
  cp "$root/tests/requirements.txt" "$tools/venv/.installed"
}

# The programs that the system tests put in front of, behind and beside offerscope.
need_neighbours() {
  PATH=$PATH:/usr/sbin:/usr/share/zookeeper/bin
  need_program curl curl
  need_program jq jq
  need_program openssl openssl
  need_program htpasswd apache2-utils
  need_program nginx nginx-light
  need_program zkServer.sh zookeeper
  need_program promtool prometheus
  need_program faketime faketime
}
