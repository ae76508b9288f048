_dataset = dict(
    classes=[
        'forehand',
        'backhand',
        'forehand_volley',
        'backhand_volley',
    ],
    clip=dict(frames=64, layout='body15'),
    split=dict(seed=0, test=0.15, val=0.15))
_split = dict(
    test=[
        'amateur_p5',
        'amateur_p6',
        'amateur_p11',
        'amateur_p12',
        'amateur_p13',
        'amateur_p28',
        'expert_p17',
        'expert_p19',
    ],
    val=[
        'amateur_p2',
        'amateur_p4',
        'amateur_p8',
        'amateur_p10',
        'amateur_p20',
        'amateur_p30',
        'expert_p5',
        'expert_p7',
    ])
auto_scale_lr = dict(base_batch_size=64, enable=False)
custom_imports = dict(imports=[
    'mmtennis.plugin',
])
default_hooks = dict(
    checkpoint=dict(type='BestCheckpointHook'),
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
        acam=dict(type='ACAM'),
        graph_cfg=dict(layout='body15', mode='spatial'),
        gsa=dict(type='GSA'),
        num_frames=64,
        tcn=dict(type='MultiScaleTCN'),
        type='FFGCAN'),
    cls_head=dict(in_channels=256, num_classes=4, topk=1, type='GCNHead'),
    type='SkeletonRecognizer')
optim_wrapper = dict(optimizer=dict(lr=0.001, type='Adam'))
param_scheduler = [
    dict(convert_to_iter_based=True, end=5, start_factor=0.1, type='LinearLR'),
    dict(gamma=0.1, milestones=[
        40,
    ], type='MultiStepLR'),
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
        ],
        clip=dict(frames=64, layout='body15'),
        split=dict(
            test=[
                'thetis/amateur_p11',
                'thetis/amateur_p12',
                'thetis/amateur_p13',
                'thetis/amateur_p28',
                'thetis/amateur_p5',
                'thetis/amateur_p6',
                'thetis/expert_p17',
                'thetis/expert_p19',
            ],
            val=[
                'thetis/amateur_p10',
                'thetis/amateur_p2',
                'thetis/amateur_p20',
                'thetis/amateur_p30',
                'thetis/amateur_p4',
                'thetis/amateur_p8',
                'thetis/expert_p5',
                'thetis/expert_p7',
            ]),
        subset='test',
        test_mode=True,
        type='THETISDataset'),
    sampler=dict(shuffle=False, type='DefaultSampler'))
test_evaluator = dict(per_class=True, type='StrokeMetric')
train_cfg = dict(max_epochs=60, type='EpochBasedTrainLoop', val_interval=1)
train_dataloader = dict(
    batch_size=64,
    dataset=dict(
        classes=[
            'forehand',
            'backhand',
            'forehand_volley',
            'backhand_volley',
        ],
        clip=dict(frames=64, layout='body15'),
        pipeline=[
            dict(prob=0.2, type='RandomMirror'),
        ],
        shift=0.15,
        split=dict(
            test=[
                'thetis/amateur_p11',
                'thetis/amateur_p12',
                'thetis/amateur_p13',
                'thetis/amateur_p28',
                'thetis/amateur_p5',
                'thetis/amateur_p6',
                'thetis/expert_p17',
                'thetis/expert_p19',
            ],
            val=[
                'thetis/amateur_p10',
                'thetis/amateur_p2',
                'thetis/amateur_p20',
                'thetis/amateur_p30',
                'thetis/amateur_p4',
                'thetis/amateur_p8',
                'thetis/expert_p5',
                'thetis/expert_p7',
            ]),
        subset='train',
        type='THETISDataset'),
    sampler=dict(shuffle=True, type='DefaultSampler'))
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
        clip=dict(frames=64, layout='body15'),
        split=dict(
            test=[
                'thetis/amateur_p11',
                'thetis/amateur_p12',
                'thetis/amateur_p13',
                'thetis/amateur_p28',
                'thetis/amateur_p5',
                'thetis/amateur_p6',
                'thetis/expert_p17',
                'thetis/expert_p19',
            ],
            val=[
                'thetis/amateur_p10',
                'thetis/amateur_p2',
                'thetis/amateur_p20',
                'thetis/amateur_p30',
                'thetis/amateur_p4',
                'thetis/amateur_p8',
                'thetis/expert_p5',
                'thetis/expert_p7',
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
