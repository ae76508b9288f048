# The same for 2D keypoints.
_base_ = ["own_windows.py"]

_clip = dict(layout="body14", dims=2, window=(0.5, 0.5))
train_dataloader = dict(
    dataset=dict(
        clip=_clip,
        shift=0.1,
        pipeline=[dict(type="RandomMirror"), dict(type="RandomPose"), dict(type="RandomNoise")],
    )
)
val_dataloader = test_dataloader = dict(dataset=dict(clip=_clip))
model = dict(backbone=dict(in_channels=2, graph_cfg=dict(layout="body14")))
