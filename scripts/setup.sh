# shellcheck shell=bash
# What each command needs installed. Sourced by ./dev, in the root of the checkout.

say() { echo "dev: $*" >&2; }
fail() { say "$*"; exit 1; }
have() { command -v "$1" > /dev/null; }
at_least() { printf '%s\n' "$2" "$1" | sort --check=quiet --version-sort; }

# shellcheck source=scripts/apt.sh
source "${BASH_SOURCE[0]%/*}/apt.sh"
# shellcheck source=scripts/conda.sh
source "${BASH_SOURCE[0]%/*}/conda.sh"
# shellcheck source=scripts/toolchain.sh
source "${BASH_SOURCE[0]%/*}/toolchain.sh"

need_build_tools() {
  local missing=()
  have cmake && at_least "$(cmake --version | grep -om1 '[0-9][0-9.]*')" 3.25 || missing+=(cmake)
  have ninja || missing+=(ninja)
  ((${#missing[@]})) || return 0
  need_environment tools "${missing[@]}"
  PATH=$PATH:$PWD/.deps/tools/bin
  [[ ${missing[0]} != cmake ]] || PATH=$PWD/.deps/tools/bin:$PATH
}

need_program_dependencies() {
  need_system_packages ca-certificates g++ libstb-dev python3-glad libgl-dev libegl-dev libopengl-dev
  need_build_tools
  need_cuda
  need_environment_file app environment.yml
}

need_test_dependencies() {
  need_system_packages xvfb xauth xdotool libgl1-mesa-dri libglx-mesa0 libegl-mesa0 \
    libopencv-imgproc-dev ffmpeg python3-opencv python3-pil python3-skimage python3-tifffile \
    chromium chromium-driver python3-pytest python3-selenium python3-websocket
  need_environment_file test environment-test.yml
}
