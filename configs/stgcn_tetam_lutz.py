# The FSD-30 pipeline on 3D Lutz jumps, with the network narrowed to suit 231 clips.
_base_ = ["stgcn_tetam_fsd30.py"]

_dataset = dict(
    type="LutzDataset",
    split=dict(val=0.15, test=0.15),
    clip=dict(layout="body15", dims=3, confidence=False, frames=32),
)
train_dataloader = dict(num_workers=0, dataset=_dataset)
val_dataloader = test_dataloader = dict(dataset=_dataset)
model = dict(
    backbone=dict(
        graph_cfg=dict(layout="body15"),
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
