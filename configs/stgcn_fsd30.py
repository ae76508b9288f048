_base_ = ["_base_/datasets/fsd30.py", "_base_/recipe_skating.py"]
model = dict(
    backbone=dict(type="AttentiveSTGCN", graph_cfg=dict(layout="body25", mode="stgcn_spatial"))
)
