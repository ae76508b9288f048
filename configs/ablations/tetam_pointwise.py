# The base of the paper's Table 1. docs/te-tam.md gives the options for each row.
_base_ = ["../ctrgcn_tetam_fsd30.py"]
model = dict(backbone=dict(attention=dict(kernel=(1, 1))))
