_base_ = ["../_base_/recipe_jumps.py"]
model = dict(
    backbone=dict(
        type="CTRGCN",
        graph_cfg=dict(layout="body14", mode="spatial"),
        channels=[16, 16, 32],
        strides=[1, 2, 2],
    )
)
