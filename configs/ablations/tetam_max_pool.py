# Row J of the paper's Table 3.
_base_ = ["../ctrgcn_tetam_fsd30.py"]
model = dict(backbone=dict(attention=dict(pool="max")))
