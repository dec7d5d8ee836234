# Shared by the scripts: moves to the checkout's root and installs what is missing.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

build_packages=(g++ binutils meson ninja-build pkg-config libeigen3-dev libprotobuf-dev protobuf-compiler libonnx-dev
  zlib1g-dev libcli11-dev nlohmann-json3-dev libpng-dev libjpeg-dev)
test_packages=(locales doctest-dev libprotozero-dev dataset-fashion-mnist)

# Installs those of the given Debian packages that are missing.
install_packages() {
  if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian; expecting the equivalents of: $*" >&2
    return
  fi
  local package missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || as_root=(sudo)
  echo "Installing ${missing[*]}" >&2
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# configure FOLDER [MESON OPTION...]
configure() {
  local folder=$1
  shift
  if [[ -f $folder/build.ninja ]]; then
    (($# == 0)) || meson configure "$folder" "$@" >/dev/null
  else
    meson setup "$folder" "$@"
  fi
}

# Compiles each target as one file. That is several times quicker from nothing, and slower after a small change.
unity=(-Dunity=on -Dunity_size=1000)

conda_tool() { command -v micromamba || command -v mamba || command -v conda; }

# The Python package has ONNX Runtime's library but not the header that the tests check gradcast's declarations against.
install_onnxruntime_headers() {
  local folder=$1 tool
  [[ -z ${GRADCAST_ONNXRUNTIME_HEADERS:-} && ! -d $folder/include/onnxruntime ]] || return 0
  tool=$(conda_tool) || return 0
  "$tool" create -y -q -p "$folder" --no-deps --override-channels -c conda-forge 'onnxruntime-cpp=*=*cpu*' >&2
}

# Sets `judges` to an environment with PyTorch, ONNX, ONNX Runtime and the Python linters, creating it if need be.
install_judges() {
  judges=${GRADCAST_JUDGES:-${XDG_CACHE_HOME:-$HOME/.cache}/gradcast/judges}
  install_onnxruntime_headers "$judges-headers"
  local shared=(safetensors numpy pytest ruff mypy) tool
  local from_conda=(python=3.12 pytorch-cpu onnx=1.21 'onnxruntime=*=*cpu*' onnxscript 'torchvision=*=*cpu*'
    "${shared[@]}")
  [[ $(cat "$judges/gradcast-packages" 2>/dev/null) != "${from_conda[*]}" ]] || return 0
  echo "Installing the Python judges into $judges" >&2
  if tool=$(conda_tool); then
    local action=create
    [[ ! -d $judges/conda-meta ]] || action=install
    "$tool" "$action" -y -q -p "$judges" --override-channels -c conda-forge "${from_conda[@]}"
  else
    install_packages python3-venv
    python3 -m venv "$judges"
    "$judges/bin/pip" install -q torch torchvision 'onnx==1.21.*' onnxruntime onnxscript "${shared[@]}"
  fi
  echo "${from_conda[*]}" >"$judges/gradcast-packages"
}

# Exports GRADCAST_JAX, an environment with JAX, creating it if need be. JAX and the judges need different libraries.
install_jax() {
  export GRADCAST_JAX=${GRADCAST_JAX:-${XDG_CACHE_HOME:-$HOME/.cache}/gradcast/jax}
  compgen -G "$GRADCAST_JAX/lib/python3*/site-packages/jax" >/dev/null && return 0
  echo "Installing JAX into $GRADCAST_JAX" >&2
  local tool
  if tool=$(conda_tool); then
    "$tool" create -y -q -p "$GRADCAST_JAX" --override-channels -c conda-forge python=3.12 jax 'jaxlib=*=*cpu*' >&2
  else
    install_packages python3-venv
    python3 -m venv "$GRADCAST_JAX"
    "$GRADCAST_JAX/bin/pip" install -q jax
  fi
}

# Puts Emscripten on the path, with the libraries that the core needs, creating its environments if need be.
install_emscripten() {
  local home=${GRADCAST_EMSCRIPTEN:-${XDG_CACHE_HOME:-$HOME/.cache}/gradcast/emscripten} tool
  local packages=(emscripten=4.0.9 eigen=5 nlohmann_json doctest)
  install_packages meson ninja-build pkg-config libprotozero-dev
  if [[ $(cat "$home/gradcast-packages" 2>/dev/null) != "${packages[*]}" ]]; then
    tool=$(conda_tool) || { echo "Emscripten comes from conda-forge: install micromamba, mamba or conda" >&2; exit 1; }
    echo "Installing Emscripten into $home" >&2
    "$tool" create -y -q -p "$home" --override-channels -c conda-forge "${packages[@]}" >&2
    # The package pins a binaryen that is too old for its own optimiser flags.
    "$tool" create -y -q -p "$home/binaryen" --override-channels -c conda-forge binaryen=121 >&2
    ln -sf "$home/lib/pkgconfig/doctest.pc" "$home/share/pkgconfig"
    mkdir -p "$home/path"
    for tool in em++ emar em-config emstrip; do
      printf '#!/bin/sh\nPATH="%s:$PATH" EM_BINARYEN_ROOT="%s" exec "%s" "$@"\n' \
        "$home/bin" "$home/binaryen" "$home/bin/$tool" >"$home/path/$tool"
      chmod +x "$home/path/$tool"
    done
    # The first run makes the folder of headers.
    "$home/path/em++" -c -x c++ /dev/null -o "$home/empty.o" >&2
    ln -sfn /usr/include/protozero "$("$home/path/em-config" CACHE)/sysroot/include/protozero"
    echo "${packages[*]}" >"$home/gradcast-packages"
  fi
  PATH=$home/path:$PATH
  ! command -v ccache >/dev/null || export EM_COMPILER_WRAPPER=ccache
  wasm_pkgconfig=$home/share/pkgconfig
}

install_node_modules() {
  command -v npm >/dev/null || install_packages nodejs npm
  [[ node_modules/.package-lock.json -nt package-lock.json ]] || npm ci --no-audit --no-fund --ignore-scripts >&2
}

project_version() { sed -n "s/^  version: '\(.*\)',$/\1/p" meson.build; }
