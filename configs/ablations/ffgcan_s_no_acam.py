# No ACAM.
_base_ = ["../ffgcan_s_tennis_mocap6.py"]
model = dict(backbone=dict(acam=None))
