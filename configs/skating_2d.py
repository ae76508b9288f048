# The jump finder for 2D keypoints and video: the same jumps, filmed by random cameras.
_base_ = ["skating_3d.py"]

_clip = dict(dims=2, spin=False)
train_dataloader = dict(
    dataset=dict(
        clip=_clip,
        pipeline=[
            dict(type="RandomExtent", prob=0.15, brief=0.03),
            dict(type="RandomMirror"),
            dict(type="RandomBuild"),
            dict(type="RandomNonEvent", flail=0, whirl=0),
            dict(type="RandomTurning", drift=0.1),
            dict(type="RandomView", filmed=1, squeezed=0.1),
            dict(type="RandomBlur"),
            dict(type="RandomTracker", confused=0.6, cropped=0.03),
        ],
    )
)
test_dataloader = dict(
    dataset=dict(clip=_clip, pipeline=[dict(type="RandomView", filmed=1, squeezed=0)])
)
train_cfg = dict(max_epochs=5)
