# The paper's stop after five epochs without a gain.
_base_ = ["ffgcan_bare_tennis_mocap.py"]
custom_hooks = [dict(type="EarlyStoppingHook", monitor="stroke/top1", patience=5, min_delta=1e-6)]
