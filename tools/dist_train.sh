#!/usr/bin/env bash
# Train with N processes on this machine: NCCL with GPUs, gloo without.
set -euo pipefail
usage="usage: dist_train.sh CONFIG N [train.py options]"
# yapf renames its grammar cache before it is written, so processes must not race to create it.
"${PYTHON:-python}" -c "import yapf"
exec "${PYTHON:-python}" -m torch.distributed.run --master-addr 127.0.0.1 \
    --master-port "${PORT:-29500}" --nproc-per-node "${2:?$usage}" \
    "$(dirname "$0")/train.py" "$1" --launcher pytorch "${@:3}"
