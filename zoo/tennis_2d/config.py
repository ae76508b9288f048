_clip = dict(
    dims=2, layout='body14', window=(
        0.5,
        0.5,
    ))
_dataset = dict(
    clip=dict(frames=16, layout='body15'),
    split=dict(seed=0, test=0.15, val=0.15))
auto_scale_lr = dict(base_batch_size=32, enable=False)
custom_imports = dict(imports=[
    'mmtennis.plugin',
])
default_hooks = dict(
    checkpoint=dict(interval=5, select=None, type='BestCheckpointHook'),
    data_guard=dict(type='DataGuardHook'),
    epoch_seed=dict(type='EpochSeedHook'),
    logger=dict(ignore_last=False, interval=50, type='LoggerHook'),
    results=dict(type='ResultsHook'),
    sync_buffers=dict(type='SyncBuffersHook'),
    weights_guard=dict(type='WeightsGuardHook'))
default_scope = 'mmaction'
env_cfg = dict(dist_cfg=dict(backend='nccl'))
model = dict(
    backbone=dict(
        acam=dict(normalise=True, type='ACAM'),
        acam_per_head=False,
        channels=(
            32,
            64,
            96,
        ),
        embed_pose=True,
        graph_cfg=dict(layout='body14', mode='spatial'),
        gsa=dict(type='GSA'),
        in_channels=2,
        num_frames=16,
        strides=(
            2,
            2,
            1,
        ),
        tcn=dict(type='MultiScaleTCN'),
        type='FFGCAN'),
    cls_head=dict(
        dropout=0.2,
        in_channels=96,
        label_smooth_eps=0.1,
        num_classes=7,
        topk=1,
        type='GCNHead'),
    type='SkeletonRecognizer')
optim_wrapper = dict(
    optimizer=dict(fused=True, lr=0.003, type='AdamW', weight_decay=0.05))
param_scheduler = [
    dict(
        convert_to_iter_based=True, end=2, start_factor=0.05, type='LinearLR'),
    dict(begin=2, convert_to_iter_based=True, type='CosineAnnealingLR'),
]
test_cfg = dict(type='TestLoop')
test_dataloader = dict(
    batch_size=16,
    dataset=dict(
        classes=[
            'forehand',
            'backhand',
            'forehand_volley',
            'backhand_volley',
            'serve',
            'smash',
            'no_stroke',
        ],
        clip=dict(dims=2, frames=16, layout='body14', window=(
            0.5,
            0.5,
        )),
        datasets=[
            dict(type='TennisMoCapDataset'),
            dict(type='THETISDataset'),
        ],
        pipeline=[
            dict(type='RandomCamera'),
        ],
        repeats=[
            2,
            1,
        ],
        split=dict(seed=0, test=0.15, val=0.15),
        subset='test',
        test_mode=True,
        type='PooledDataset'),
    sampler=dict(shuffle=False, type='DefaultSampler'))
test_evaluator = dict(per_class=True, type='StrokeMetric')
train_cfg = dict(max_epochs=35, type='EpochBasedTrainLoop', val_interval=5)
train_dataloader = dict(
    batch_size=32,
    dataset=dict(
        classes=[
            'forehand',
            'backhand',
            'forehand_volley',
            'backhand_volley',
            'serve',
            'smash',
            'no_stroke',
        ],
        clip=dict(dims=2, frames=16, layout='body14', window=(
            0.5,
            0.5,
        )),
        datasets=[
            dict(type='TennisMoCapDataset'),
            dict(type='THETISDataset'),
        ],
        pipeline=[
            dict(type='RandomMirror'),
            dict(tilt=10, turn=0, type='RandomPose'),
            dict(jitter=0, type='RandomNoise'),
            dict(type='RandomCamera'),
        ],
        repeats=[
            2,
            1,
        ],
        shift=0.25,
        speed=0.3,
        split=dict(seed=0, test=0.15, val=0.15),
        subset='all',
        type='PooledDataset'),
    sampler=dict(shuffle=True, type='DefaultSampler'))
val_cfg = None
val_dataloader = None
val_evaluator = None
visualizer = dict(
    type='Visualizer', vis_backends=[
        dict(type='LocalVisBackend'),
    ])
