# shellcheck shell=bash
# Installs environments from conda-forge into .deps/.

# Sets `conda`.
need_conda() {
  for conda in micromamba mamba conda; do have "$conda" && return; done
  conda=$PWD/.deps/micromamba
  export MAMBA_ROOT_PREFIX=$PWD/.deps/mamba
  [[ -x $conda ]] && return
  have curl || need_system_packages curl
  local platform=64 releases=https://github.com/mamba-org/micromamba-releases/releases
  [[ $(uname -m) == x86_64 ]] || platform=$(uname -m)
  say "fetching micromamba from $releases"
  curl --fail --silent --show-error --location --output "$conda.part" \
    "$releases/latest/download/micromamba-linux-$platform" ||
    fail "could not fetch micromamba; put micromamba, mamba or conda on PATH"
  chmod +x "$conda.part"
  mv "$conda.part" "$conda"
}

# A package's licences stay behind in conda's cache, which people empty.
keep_licences() {
  local record unpacked
  mkdir -p "$1/licenses"
  for record in "$1"/conda-meta/*.json; do
    unpacked=$(sed -n 's/^ *"extracted_package_dir": "\(.*\)".*/\1/p' "$record")
    if [[ -d $unpacked/info/licenses ]]; then
      cp -r "$unpacked/info/licenses" "$1/licenses/$(basename "$record" .json)"
    fi
  done
}

# need_environment NAME PACKAGE... makes .deps/NAME afresh unless it holds just these packages. An
# environment cannot be moved, so its place is part of the record.
need_environment() {
  local prefix=$PWD/.deps/$1 conda
  shift
  [[ -f $prefix/installed && $(< "$prefix/installed") == "$prefix $*" ]] && return
  need_conda
  say "installing from conda-forge into $prefix: $*"
  rm -rf "$prefix"
  # Under --quiet, micromamba does not even say why it fails.
  if ! "$conda" create --yes --prefix "$prefix" --override-channels --channel conda-forge "$@" &> "$prefix.log"; then
    tail -n 20 "$prefix.log" >&2
    fail "$conda could not install them; all that it said is in $prefix.log"
  fi
  keep_licences "$prefix"
  echo "$prefix $*" > "$prefix/installed"
}

need_environment_file() {
  local packages
  mapfile -t packages < <(sed -n '/^dependencies:/,$s/^ *- *\([^ #\r]*\).*/\1/p' "$2")
  need_environment "$1" "${packages[@]}"
}
