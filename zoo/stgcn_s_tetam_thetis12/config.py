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
        attention=dict(type='TETAM'),
        base_channels=32,
        down_stages=[
            2,
            3,
        ],
        graph_cfg=dict(layout='body15', mode='stgcn_spatial'),
        inflate_stages=[
            2,
            4,
        ],
        num_frames=32,
        num_stages=4,
        type='AttentiveSTGCN'),
    cls_head=dict(
        dropout=0.2,
        in_channels=128,
        label_smooth_eps=0.1,
        num_classes=12,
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
        classes=None,
        clip=dict(frames=32, layout='body15'),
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
train_cfg = dict(max_epochs=30, type='EpochBasedTrainLoop', val_interval=5)
train_dataloader = dict(
    batch_size=32,
    dataset=dict(
        classes=None,
        clip=dict(frames=32, layout='body15'),
        pipeline=[
            dict(prob=0.2, type='RandomMirror'),
            dict(tilt=10, turn=30, type='RandomPose'),
            dict(type='RandomNoise'),
        ],
        shift=0.3,
        speed=0.2,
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
        classes=None,
        clip=dict(frames=32, layout='body15'),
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
