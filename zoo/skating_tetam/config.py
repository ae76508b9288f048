_dataset = dict(
    clip=dict(frames=24, layout='body14', spin=True, window=(
        1.3,
        0.25,
    )),
    split=dict(test=[
        'Skater_A',
    ], val=0),
    type='FSJump3DDataset')
auto_scale_lr = dict(base_batch_size=16, enable=False)
custom_imports = dict(imports=[
    'mmtennis.plugin',
])
default_hooks = dict(
    checkpoint=dict(interval=2, select=None, type='BestCheckpointHook'),
    data_guard=dict(type='DataGuardHook'),
    epoch_seed=dict(type='EpochSeedHook'),
    logger=dict(ignore_last=False, interval=80, type='LoggerHook'),
    results=dict(type='ResultsHook'),
    sync_buffers=dict(type='SyncBuffersHook'),
    visualization=dict(type='ClipPictureHook'),
    weights_guard=dict(type='WeightsGuardHook'))
default_scope = 'mmaction'
env_cfg = dict(dist_cfg=dict(backend='nccl'))
model = dict(
    backbone=dict(
        attention=dict(type='TETAM'),
        channels=[
            16,
            16,
            32,
        ],
        graph_cfg=dict(layout='body14', mode='spatial'),
        num_frames=24,
        strides=[
            1,
            2,
            2,
        ],
        type='CTRGCN'),
    cls_head=dict(
        in_channels=32,
        label_smooth_eps=0.1,
        num_classes=6,
        topk=1,
        type='GCNHead'),
    type='SkeletonRecognizer')
optim_wrapper = dict(
    optimizer=dict(fused=True, lr=0.01, type='AdamW', weight_decay=0.05))
param_scheduler = [
    dict(
        convert_to_iter_based=True,
        eta_max=0.01,
        pct_start=0.15,
        type='OneCycleLR'),
]
runner_type = 'SkeletonRunner'
temperature = 0.3089
test_cfg = dict(type='TestLoop')
test_dataloader = dict(
    batch_size=64,
    dataset=dict(
        clip=dict(frames=24, layout='body14', spin=True, window=(
            1.3,
            0.25,
        )),
        split=dict(test=[
            'Skater_A',
        ], val=0),
        subset='test',
        test_mode=True,
        type='FSJump3DDataset'),
    sampler=dict(shuffle=False, type='DefaultSampler'))
test_evaluator = dict(per_class=True, type='StrokeMetric')
test_pipeline = [
    dict(type='PackRecording'),
]
train_cfg = dict(max_epochs=2, type='EpochBasedTrainLoop')
train_dataloader = dict(
    batch_size=16,
    dataset=dict(
        clip=dict(frames=24, layout='body14', spin=True, window=(
            1.3,
            0.25,
        )),
        pipeline=[
            dict(tilt=4, turn=10, type='RandomPose'),
            dict(type='RandomNoise'),
        ],
        shift=0.1,
        speed=0.2,
        split=dict(test=[
            'Skater_A',
        ], val=0),
        subset='all',
        type='FSJump3DDataset'),
    sampler=dict(epoch_size=1920, shuffle=True, type='MixtureSampler'))
val_cfg = None
val_dataloader = None
val_evaluator = None
visualizer = dict(
    type='Visualizer', vis_backends=[
        dict(type='LocalVisBackend'),
    ])
