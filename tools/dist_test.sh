#!/usr/bin/env bash
# Test with N processes on this machine: NCCL with GPUs, gloo without.
set -euo pipefail
usage="usage: dist_test.sh CONFIG CHECKPOINT N [test.py options]"
# yapf renames its grammar cache before it is written, so processes must not race to create it.
"${PYTHON:-python}" -c "import yapf"
exec "${PYTHON:-python}" -m torch.distributed.run --master-addr 127.0.0.1 \
    --master-port "${PORT:-29500}" --nproc-per-node "${3:?$usage}" \
    "$(dirname "$0")/test.py" "$1" "$2" --launcher pytorch "${@:4}"
