_base_ = ["../_base_/recipe_jumps.py"]
model = dict(
    backbone=dict(
        type="AttentiveSTGCN",
        graph_cfg=dict(layout="body14", mode="stgcn_spatial"),
        base_channels=16,
        num_stages=3,
        inflate_stages=[3],
        down_stages=[2, 3],
    )
)
