# One second of 12 joints (the neck and torso follow from them), filmed by random cameras.
_base_ = ["ffgcan_s_pooled.py"]

_clip = dict(layout="body14", dims=2, window=(0.5, 0.5))
train_dataloader = dict(
    dataset=dict(
        clip=_clip,
        shift=0.25,
        speed=0.3,
        pipeline=[
            dict(type="RandomMirror"),  # the racket hand cannot be read from a second of 2D
            dict(type="RandomPose", turn=0, tilt=10),
            dict(type="RandomNoise", jitter=0),
            dict(type="RandomCamera"),
        ],
    )
)
val_dataloader = test_dataloader = dict(
    dataset=dict(clip=_clip, pipeline=[dict(type="RandomCamera")])
)
model = dict(backbone=dict(in_channels=2, graph_cfg=dict(layout="body14")))
train_cfg = dict(max_epochs=35)
