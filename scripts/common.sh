# shellcheck shell=bash
# What the scripts share. Source it; it moves to the root of the repository.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# So that ccache serves any checkout, and any build folder in it.
export CCACHE_BASEDIR=$PWD
# Without these, it caches nothing that uses a precompiled header.
export CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime
# A wheel's build would call the same compiler by another name, which ccache takes for another.
export CXX=${CXX:-c++}

BUILD_PACKAGES=(g++ cmake ninja-build ccache libhwy-dev libtbb-dev libtomlplusplus-dev libcli11-dev
  libfmt-dev libxxhash-dev libassimp-dev libdraco-dev libwebp-dev nlohmann-json3-dev libstb-dev
  libmeshoptimizer-dev libpng-dev libglm-dev libvulkan-dev glslc libfast-float-dev
  libshaderc-dev glslang-dev spirv-tools libutfcpp-dev libzip-dev libzstd-dev zlib1g-dev pkgconf
  libglfw3-dev libimgui-dev libgl-dev)
# What pictures and films need at run time, on a machine with no GPU.
FILM_PACKAGES=(ffmpeg libvulkan1 mesa-vulkan-drivers)
# And what the window needs besides.
WINDOW_PACKAGES=(libgl1 libgl1-mesa-dri fonts-dejavu-core)
# shellcheck disable=SC2034  # the scripts that source this one read it
TEST_PACKAGES=(libgtest-dev libgmock-dev librandom123-dev libembree-dev vulkan-validationlayers
  assimp-utils gltfpack xvfb xdotool xclip libsdl2-dev "${FILM_PACKAGES[@]}" "${WINDOW_PACKAGES[@]}")

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# Installs those of these Debian packages that are missing.
install_packages() {
  if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian, so make sure that you have the equivalents of: $*" >&2
    return
  fi
  local package missing=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
      missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  echo "Installing Debian packages: ${missing[*]}" >&2
  as_root apt-get update -qq >&2
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
    "${missing[@]}" >&2
}

# Installs a requirements file into .venv, unless it is there already.
install_python() {
  local stamp=".venv/${1//\//-}"
  cmp -s "$1" "$stamp" && return
  install_packages python3-venv
  echo "Installing Python packages into .venv: $(xargs <"$1")" >&2
  [[ -x .venv/bin/pip ]] || python3 -m venv .venv
  .venv/bin/pip install --quiet --disable-pip-version-check -r "$1" >&2
  cp "$1" "$stamp"
}

# install_conda FOLDER PACKAGE...
install_conda() {
  [[ -f $1/installed && $(<"$1/installed") == "$*" ]] && return
  if ! command -v micromamba >/dev/null; then
    echo "This needs micromamba (https://mamba.readthedocs.io), to install: ${*:2}" >&2
    exit 1
  fi
  echo "Installing conda-forge packages into $1: ${*:2}" >&2
  rm -rf "$1"
  micromamba create --quiet --yes --prefix "$PWD/$1" --channel conda-forge "${@:2}" >&2
  echo "$*" >"$1/installed"
}

# configure PRESET [CMAKE OPTION...]
configure() {
  install_packages "${BUILD_PACKAGES[@]}"
  local launcher
  launcher=$(command -v ccache || true)
  cmake --preset "$@" -DCMAKE_CXX_COMPILER_LAUNCHER="$launcher" --log-level=WARNING >/dev/null
}

# The same with the Python package, which is then in build/PRESET/python.
configure_with_python() {
  install_packages python3-dev
  install_python python/requirements.txt
  configure "$@" -DSHOAL_PYTHON=ON -DPython_EXECUTABLE="$PWD/.venv/bin/python"
}

# build PRESET [BUILD OPTION...]
build() {
  cmake --build --preset "$@" --parallel "$(nproc)" >&2
}
