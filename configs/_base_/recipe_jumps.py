# The six jumps of FS-Jump3D in short windows, for narrow backbones that a CPU trains in seconds.
_base_ = ["datasets/loaders.py", "runtime.py"]

_dataset = dict(
    type="FSJump3DDataset",
    split=dict(val=0, test=["Skater_A"]),
    clip=dict(layout="body14", frames=24, window=(1.3, 0.25), spin=True),
)
train_dataloader = dict(
    batch_size=16,
    sampler=dict(type="MixtureSampler", epoch_size=1920),
    dataset=dict(
        **_dataset,
        shift=0.1,
        speed=0.2,
        pipeline=[dict(type="RandomPose", turn=10, tilt=4), dict(type="RandomNoise")],
    ),
)
test_dataloader = dict(batch_size=64, dataset=_dataset)
val_dataloader = val_cfg = val_evaluator = None

model = dict(
    type="SkeletonRecognizer",
    cls_head=dict(type="GCNHead", num_classes=6, in_channels=32, topk=1, label_smooth_eps=0.1),
)
train_cfg = dict(type="EpochBasedTrainLoop", max_epochs=2)
optim_wrapper = dict(optimizer=dict(type="AdamW", lr=0.01, weight_decay=0.05, fused=True))
param_scheduler = [
    dict(type="OneCycleLR", eta_max=0.01, pct_start=0.15, convert_to_iter_based=True)
]
default_hooks = dict(checkpoint=dict(select=None, interval=2), logger=dict(interval=80))
auto_scale_lr = dict(base_batch_size=16)
