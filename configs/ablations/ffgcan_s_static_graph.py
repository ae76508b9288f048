# GSA's adaptive parameter map alone, without the dynamic one.
_base_ = ["../ffgcan_s_tennis_mocap6.py"]
model = dict(backbone=dict(gsa=dict(dynamic=False)))
