# The TE-TAM paper's recipe on 3D Lutz jumps, with the network narrowed to suit 231 clips.
_base_ = ["_base_/datasets/lutz.py", "_base_/recipe_skating.py"]
model = dict(
    backbone=dict(
        type="AttentiveSTGCN",
        graph_cfg=dict(layout="body15", mode="stgcn_spatial"),
        attention=dict(type="TETAM"),
        num_frames=32,
        base_channels=32,
        num_stages=4,
        inflate_stages=[2, 4],
        down_stages=[2, 3],
    ),
    cls_head=dict(num_classes=2, in_channels=128),
    data_preprocessor=dict(blending=dict(num_classes=2)),
)
train_cfg = dict(max_epochs=40, val_interval=10)
default_hooks = dict(checkpoint=dict(interval=10))
