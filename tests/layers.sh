#!/usr/bin/env bash
# Checks that every folder includes only the layers below it, and that no operation includes another.
set -euo pipefail
cd "$(dirname "$0")/.."

declare -A rank
layers=(gpu/runtime gpu/device gpu/cpu gpu/engine gpu/presentation gpu/gradients gpu/levels
  gpu/components gpu/bands gpu/nearest gpu/tables OPERATIONS gpu/sam gpu/chain app/base app/io
  app/scenes app/code app/trace app/user_kernel app/chain app/recipes app/measure app/batch
  app/live app/serve app/viewer app/cli)
for place in "${!layers[@]}"; do rank[${layers[place]}]=$place; done
rank_of() { echo "${rank[$1]:-${rank[OPERATIONS]}}"; }

status=0
while read -r from to; do
  if [[ $from != "$to" ]] && (($(rank_of "$to") >= $(rank_of "$from"))); then
    echo "$from includes $to, which is not below it"
    status=1
  fi
done < <(grep -rE '^#include "(app|gpu)/[a-z_]+/' app/*/ gpu/*/ |
  sed -E 's|^([a-z]+/[a-z_]+)/.*:#include "([a-z]+/[a-z_]+)/.*|\1 \2|' | sort -u)
exit $status
