# Joints alone, without bones and frame differences.
_base_ = ["../ffgcan_s_tennis_mocap6.py"]
model = dict(backbone=dict(features=["joint"]))
