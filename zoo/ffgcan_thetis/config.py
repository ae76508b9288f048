_dataset = dict(
    clip=dict(frames=16, layout='body15'),
    split=dict(seed=0, test=0.15, val=0.15))
auto_scale_lr = dict(base_batch_size=16, enable=False)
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
    visualization=dict(type='ClipPictureHook'),
    weights_guard=dict(type='WeightsGuardHook'))
default_scope = 'mmaction'
env_cfg = dict(dist_cfg=dict(backend='nccl'))
model = dict(
    backbone=dict(
        acam=dict(type='PooledACAM'),
        graph_cfg=dict(layout='body15', mode='spatial'),
        gsa=dict(type='GSA'),
        num_frames=16,
        tcn=dict(type='MultiScaleTCN'),
        type='FFGCAN'),
    cls_head=dict(
        dropout=0.2,
        in_channels=256,
        label_smooth_eps=0.1,
        num_classes=4,
        topk=1,
        type='GCNHead'),
    type='SkeletonRecognizer')
optim_wrapper = dict(
    optimizer=dict(fused=True, lr=0.002, type='AdamW', weight_decay=0.05))
param_scheduler = [
    dict(
        convert_to_iter_based=True, end=2, start_factor=0.05, type='LinearLR'),
    dict(begin=2, convert_to_iter_based=True, type='CosineAnnealingLR'),
]
runner_type = 'SkeletonRunner'
temperature = 1.0
test_cfg = dict(type='TestLoop')
test_dataloader = dict(
    batch_size=16,
    dataset=dict(
        classes=[
            'forehand',
            'backhand',
            'forehand_volley',
            'backhand_volley',
        ],
        clip=dict(frames=16, layout='body15'),
        split=dict(
            test=[
                'thetis/amateur_p13',
                'thetis/amateur_p17',
                'thetis/amateur_p24',
                'thetis/amateur_p7',
                'thetis/amateur_p9',
                'thetis/expert_p20',
                'thetis/expert_p27',
                'thetis/expert_p6',
                'thetis/expert_p7',
            ],
            val=[
                'thetis/amateur_p11',
                'thetis/amateur_p19',
                'thetis/amateur_p2',
                'thetis/amateur_p28',
                'thetis/amateur_p30',
                'thetis/expert_p12',
                'thetis/expert_p15',
                'thetis/expert_p2',
                'thetis/expert_p25',
            ]),
        subset='test',
        test_mode=True,
        type='THETISDataset'),
    sampler=dict(shuffle=False, type='DefaultSampler'))
test_evaluator = dict(per_class=True, type='StrokeMetric')
test_pipeline = [
    dict(type='PackRecording'),
]
train_cfg = dict(max_epochs=15, type='EpochBasedTrainLoop', val_interval=5)
train_dataloader = dict(
    batch_size=16,
    dataset=dict(
        classes=[
            'forehand',
            'backhand',
            'forehand_volley',
            'backhand_volley',
        ],
        clip=dict(frames=16, layout='body15'),
        pipeline=[
            dict(prob=0.2, type='RandomMirror'),
            dict(tilt=10, turn=30, type='RandomPose'),
            dict(type='RandomNoise'),
        ],
        shift=0.3,
        speed=0.2,
        split=dict(
            test=[
                'thetis/amateur_p13',
                'thetis/amateur_p17',
                'thetis/amateur_p24',
                'thetis/amateur_p7',
                'thetis/amateur_p9',
                'thetis/expert_p20',
                'thetis/expert_p27',
                'thetis/expert_p6',
                'thetis/expert_p7',
            ],
            val=[
                'thetis/amateur_p11',
                'thetis/amateur_p19',
                'thetis/amateur_p2',
                'thetis/amateur_p28',
                'thetis/amateur_p30',
                'thetis/expert_p12',
                'thetis/expert_p15',
                'thetis/expert_p2',
                'thetis/expert_p25',
            ]),
        subset='train',
        type='THETISDataset'),
    sampler=dict(shuffle=True, type='BalancedSampler'))
val_cfg = dict(type='ValLoop')
val_dataloader = dict(
    batch_size=16,
    dataset=dict(
        classes=[
            'forehand',
            'backhand',
            'forehand_volley',
            'backhand_volley',
        ],
        clip=dict(frames=16, layout='body15'),
        split=dict(
            test=[
                'thetis/amateur_p13',
                'thetis/amateur_p17',
                'thetis/amateur_p24',
                'thetis/amateur_p7',
                'thetis/amateur_p9',
                'thetis/expert_p20',
                'thetis/expert_p27',
                'thetis/expert_p6',
                'thetis/expert_p7',
            ],
            val=[
                'thetis/amateur_p11',
                'thetis/amateur_p19',
                'thetis/amateur_p2',
                'thetis/amateur_p28',
                'thetis/amateur_p30',
                'thetis/expert_p12',
                'thetis/expert_p15',
                'thetis/expert_p2',
                'thetis/expert_p25',
            ]),
        subset='val',
        test_mode=True,
        type='THETISDataset'),
    sampler=dict(shuffle=False, type='DefaultSampler'))
val_evaluator = dict(type='StrokeMetric')
visualizer = dict(
    type='Visualizer', vis_backends=[
        dict(type='LocalVisBackend'),
    ])
