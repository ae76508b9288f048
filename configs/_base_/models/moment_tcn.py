model = dict(
    type="SkeletonRecognizer",
    backbone=dict(type="MomentTCN", graph_cfg=dict(layout="body14"), channels=128),
    cls_head=dict(type="MomentHead", num_classes=8, in_channels=128, label_smooth_eps=0.05),
)
