_base_ = ["../_base_/recipe_jumps.py"]
model = dict(
    backbone=dict(
        type="AttentiveAAGCN",
        graph_cfg=dict(layout="body14", mode="spatial"),
        gcn_attention=False,
        num_person=1,
        base_channels=16,
        num_stages=3,
        inflate_stages=[3],
        down_stages=[2, 3],
    )
)
