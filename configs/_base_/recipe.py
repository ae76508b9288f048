# Our recipe, without a backbone or a dataset: short clips, strong augmentation, AdamW.
_base_ = ["datasets/loaders.py", "schedules/adamw_30e.py", "runtime.py"]

_dataset = dict(split=dict(val=0.15, test=0.15, seed=0), clip=dict(layout="body15", frames=16))
train_dataloader = dict(
    batch_size=32,
    dataset=dict(
        **_dataset,
        shift=0.3,
        speed=0.2,
        pipeline=[
            dict(type="RandomMirror", prob=0.2),
            dict(type="RandomPose", turn=30, tilt=10),
            dict(type="RandomNoise"),
        ],
    ),
)
val_dataloader = test_dataloader = dict(dataset=_dataset)
default_hooks = dict(checkpoint=dict(select=None, interval=5))
auto_scale_lr = dict(base_batch_size=32)
