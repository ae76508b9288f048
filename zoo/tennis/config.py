_dataset = dict(
    clip=dict(follow=True, layout='body14', window=(
        1.6,
        1.07,
    )),
    split=dict(seed=0, test=0.15, val=0.15))
auto_scale_lr = dict(base_batch_size=64, enable=False)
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
        channels=128, graph_cfg=dict(layout='body14'), type='MomentTCN'),
    cls_head=dict(
        in_channels=128,
        label_smooth_eps=0.05,
        num_classes=8,
        pace=True,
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
temperature = 0.9855
test_cfg = dict(type='TestLoop')
test_dataloader = dict(
    batch_size=64,
    dataset=dict(
        classes=[
            'forehand',
            'backhand',
            'forehand_volley',
            'backhand_volley',
            'serve',
            'smash',
            'backhand/slice',
            'no_stroke',
        ],
        clip=dict(follow=True, layout='body14', window=(
            1.6,
            1.07,
        )),
        datasets=[
            dict(type='TennisMoCapDataset'),
            dict(type='THETISDataset'),
            dict(type='UTDMHADDataset'),
            dict(type='CourtClipsDataset'),
            dict(lifted=True, type='CourtClipsDataset'),
            dict(type='PickleballDataset'),
            dict(type='MoveNetDataset'),
            dict(type='PennActionDataset'),
        ],
        shares=[
            33,
            35,
            10,
            4,
            6,
            4,
            2,
            6,
        ],
        split=dict(seed=0, test=0.15, val=0.15),
        subset='test',
        test_mode=True,
        type='PooledDataset'),
    sampler=dict(shuffle=False, type='DefaultSampler'))
test_evaluator = dict(per_class=True, type='StrokeMetric')
test_pipeline = [
    dict(type='PackRecording'),
]
train_cfg = dict(max_epochs=20, type='EpochBasedTrainLoop', val_interval=8)
train_dataloader = dict(
    batch_size=64,
    dataset=dict(
        classes=[
            'forehand',
            'backhand',
            'forehand_volley',
            'backhand_volley',
            'serve',
            'smash',
            'backhand/slice',
            'no_stroke',
        ],
        clip=dict(follow=True, layout='body14', window=(
            1.6,
            1.07,
        )),
        datasets=[
            dict(type='TennisMoCapDataset'),
            dict(type='THETISDataset'),
            dict(type='UTDMHADDataset'),
            dict(type='CourtClipsDataset'),
            dict(lifted=True, type='CourtClipsDataset'),
            dict(type='PickleballDataset'),
            dict(type='MoveNetDataset'),
            dict(type='PennActionDataset'),
        ],
        moments=dict(slow_motion=0.1, splice=0.3),
        pipeline=[
            dict(type='RandomExtent'),
            dict(type='RandomMirror'),
            dict(type='RandomBuild'),
            dict(type='RandomNonEvent'),
            dict(prob=0.1, type='RandomPivot'),
            dict(filmed=0.1, type='RandomView'),
            dict(type='RandomTracker'),
        ],
        shares=[
            33,
            35,
            10,
            4,
            6,
            4,
            2,
            6,
        ],
        shift=1.2,
        speed=0.45,
        split=dict(seed=0, test=0.15, val=0.15),
        subset='all',
        type='PooledDataset'),
    sampler=dict(epoch_size=12800, shuffle=True, type='MixtureSampler'))
val_cfg = None
val_dataloader = None
val_evaluator = None
visualizer = dict(
    type='Visualizer', vis_backends=[
        dict(type='LocalVisBackend'),
    ])
