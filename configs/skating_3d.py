# The jump finder for 3D recordings. UTD-MHAD adds movement that is no jump.
_base_ = ["_base_/recipe_moments.py"]

_jumps = dict(type="FSJump3DDataset")
_dataset = dict(
    type="PooledDataset",
    classes=["axel", "flip", "loop", "lutz", "salchow", "toe_loop", "no_jump"],
    task=dict(sport="skating"),
    clip=dict(spin=True, window=(1.87, 0.8)),
    split=dict(val=0, test=["Skater_A"]),
)
train_dataloader = dict(
    batch_size=32,
    sampler=dict(epoch_size=6400),
    dataset=dict(
        **_dataset,
        datasets=[_jumps, dict(type="UTDMHADDataset", as_background=True)],
        shares=[88, 12],
        speed=0.3,
        moments=dict(splice=0, slow_motion=0),
        pipeline=[
            dict(type="RandomExtent", prob=0.15, brief=0.03),
            dict(type="RandomMirror"),
            dict(type="RandomBuild"),
            dict(type="RandomNonEvent", flail=0, whirl=0),
            dict(type="RandomTurning"),
            dict(type="RandomTracker", jitter=0.01, cropped=0.03, patchy=0.1),
        ],
    ),
)
test_dataloader = dict(dataset=dict(**_dataset, datasets=[dict(_jumps, test_mode=True)]))
val_dataloader = val_cfg = val_evaluator = None

# The last block looks further back than for tennis: the entry tells a flip from a lutz.
_taps = [(-1, 0, 1), (-2, 0, 2), (-4, 0, 4), (-8, 0, 3), (-12, -6, 0)]
model = dict(backbone=dict(channels=96, taps=_taps), cls_head=dict(num_classes=7, in_channels=96))
train_cfg = dict(max_epochs=3)
auto_scale_lr = dict(base_batch_size=32)
