# The default model for 2D keypoints and video. Most 3D clips are filmed by random cameras.
_base_ = ["_base_/recipe_court.py"]

_dataset = dict(shares=[22, 11, 7, 22, 9, 10, 10, 11], clip=dict(dims=2))
train_dataloader = dict(
    dataset=dict(
        **_dataset,
        pipeline=[
            dict(type="RandomExtent"),
            dict(type="RandomMirror"),
            dict(type="RandomBuild"),
            dict(type="RandomNonEvent"),
            dict(type="RandomPivot"),
            dict(type="RandomView", filmed=0.9),
            dict(type="RandomTracker"),
        ],
    )
)
val_dataloader = test_dataloader = dict(
    dataset=dict(**_dataset, pipeline=[dict(type="RandomView", filmed=1)])
)
train_cfg = dict(max_epochs=36)
