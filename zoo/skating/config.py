_dataset = dict(
    classes=[
        'axel',
        'flip',
        'loop',
        'lutz',
        'salchow',
        'toe_loop',
        'no_jump',
    ],
    clip=dict(follow=True, layout='body14', spin=True, window=(
        1.87,
        0.8,
    )),
    split=dict(seed=0, test=[
        'Skater_A',
    ], val=0),
    task=dict(sport='skating'),
    type='PooledDataset')
_jumps = dict(type='FSJump3DDataset')
_taps = [
    (
        -1,
        0,
        1,
    ),
    (
        -2,
        0,
        2,
    ),
    (
        -4,
        0,
        4,
    ),
    (
        -8,
        0,
        3,
    ),
    (
        -12,
        -6,
        0,
    ),
]
auto_scale_lr = dict(base_batch_size=32, enable=False)
custom_imports = dict(imports=[
    'mmtennis.plugin',
])
default_hooks = dict(
    checkpoint=dict(interval=4, select=None, type='BestCheckpointHook'),
    data_guard=dict(type='DataGuardHook'),
    epoch_seed=dict(type='EpochSeedHook'),
    logger=dict(ignore_last=False, interval=200, type='LoggerHook'),
    results=dict(type='ResultsHook'),
    sync_buffers=dict(type='SyncBuffersHook'),
    visualization=dict(type='ClipPictureHook'),
    weights_guard=dict(type='WeightsGuardHook'))
default_scope = 'mmaction'
env_cfg = dict(dist_cfg=dict(backend='nccl'))
model = dict(
    backbone=dict(
        channels=96,
        graph_cfg=dict(layout='body14'),
        taps=[
            (
                -1,
                0,
                1,
            ),
            (
                -2,
                0,
                2,
            ),
            (
                -4,
                0,
                4,
            ),
            (
                -8,
                0,
                3,
            ),
            (
                -12,
                -6,
                0,
            ),
        ],
        type='MomentTCN'),
    cls_head=dict(
        in_channels=96,
        label_smooth_eps=0.05,
        num_classes=7,
        type='MomentHead'),
    type='SkeletonRecognizer')
optim_wrapper = dict(
    optimizer=dict(lr=0.004, type='MuonAdamW', weight_decay=0.1))
param_scheduler = [
    dict(
        convert_to_iter_based=True, end=1, start_factor=0.04, type='LinearLR'),
    dict(begin=1, convert_to_iter_based=True, type='CosineAnnealingLR'),
]
runner_type = 'SkeletonRunner'
temperature = 0.4494
test_cfg = dict(type='TestLoop')
test_dataloader = dict(
    batch_size=64,
    dataset=dict(
        classes=[
            'axel',
            'flip',
            'loop',
            'lutz',
            'salchow',
            'toe_loop',
            'no_jump',
        ],
        clip=dict(
            follow=True, layout='body14', spin=True, window=(
                1.87,
                0.8,
            )),
        datasets=[
            dict(test_mode=True, type='FSJump3DDataset'),
        ],
        split=dict(seed=0, test=[
            'Skater_A',
        ], val=0),
        subset='test',
        task=dict(sport='skating'),
        test_mode=True,
        type='PooledDataset'),
    sampler=dict(shuffle=False, type='DefaultSampler'))
test_evaluator = dict(per_class=True, type='StrokeMetric')
test_pipeline = [
    dict(type='PackRecording'),
]
train_cfg = dict(max_epochs=3, type='EpochBasedTrainLoop', val_interval=8)
train_dataloader = dict(
    batch_size=32,
    dataset=dict(
        classes=[
            'axel',
            'flip',
            'loop',
            'lutz',
            'salchow',
            'toe_loop',
            'no_jump',
        ],
        clip=dict(
            follow=True, layout='body14', spin=True, window=(
                1.87,
                0.8,
            )),
        datasets=[
            dict(type='FSJump3DDataset'),
            dict(as_background=True, type='UTDMHADDataset'),
        ],
        moments=dict(slow_motion=0, splice=0),
        pipeline=[
            dict(brief=0.03, prob=0.15, type='RandomExtent'),
            dict(type='RandomMirror'),
            dict(type='RandomBuild'),
            dict(flail=0, type='RandomNonEvent', whirl=0),
            dict(type='RandomTurning'),
            dict(cropped=0.03, jitter=0.01, patchy=0.1, type='RandomTracker'),
        ],
        shares=[
            88,
            12,
        ],
        shift=1.2,
        speed=0.3,
        split=dict(seed=0, test=[
            'Skater_A',
        ], val=0),
        subset='all',
        task=dict(sport='skating'),
        type='PooledDataset'),
    sampler=dict(epoch_size=6400, shuffle=True, type='MixtureSampler'))
val_cfg = None
val_dataloader = None
val_evaluator = None
visualizer = dict(
    type='Visualizer', vis_backends=[
        dict(type='LocalVisBackend'),
    ])
