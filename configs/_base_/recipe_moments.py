# The recipe of a model that finds events itself, without a dataset. An epoch is 200 steps.
_base_ = ["models/moment_tcn.py", "datasets/loaders.py", "runtime.py"]

_dataset = dict(
    split=dict(val=0.15, test=0.15, seed=0),
    clip=dict(layout="body14", follow=True, window=(1.6, 1.07)),
)
train_dataloader = dict(
    sampler=dict(type="MixtureSampler", epoch_size=12800),
    dataset=dict(
        **_dataset,
        shift=1.2,
        speed=0.45,
        moments=dict(splice=0.3, slow_motion=0.1),
        pipeline=[
            dict(type="RandomExtent"),
            dict(type="RandomMirror"),
            dict(type="RandomBuild"),
            dict(type="RandomNonEvent"),
            dict(type="RandomPivot", prob=0.1),
            dict(type="RandomView", filmed=0.1),
            dict(type="RandomTracker"),
        ],
    ),
)
val_dataloader = test_dataloader = dict(batch_size=64, dataset=_dataset)

train_cfg = dict(type="EpochBasedTrainLoop", max_epochs=16, val_interval=8)
optim_wrapper = dict(optimizer=dict(type="MuonAdamW", lr=0.004, weight_decay=0.1))
param_scheduler = [
    dict(type="LinearLR", start_factor=0.04, end=1, convert_to_iter_based=True),
    dict(type="CosineAnnealingLR", begin=1, convert_to_iter_based=True),
]
default_hooks = dict(checkpoint=dict(select=None, interval=4), logger=dict(interval=200))
