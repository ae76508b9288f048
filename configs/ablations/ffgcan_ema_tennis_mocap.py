# The weights to use are an average over about the last hundred steps.
_base_ = ["../ffgcan_tennis_mocap.py"]
custom_hooks = [dict(type="EMAHook", momentum=0.01, update_buffers=True)]
