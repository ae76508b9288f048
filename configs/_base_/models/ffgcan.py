model = dict(
    type="SkeletonRecognizer",
    backbone=dict(
        type="FFGCAN",
        graph_cfg=dict(layout="body15", mode="spatial"),
        num_frames=64,
        gsa=dict(type="GSA"),
        acam=dict(type="PooledACAM"),
        tcn=dict(type="MultiScaleTCN"),
    ),
    cls_head=dict(type="GCNHead", num_classes=4, in_channels=256, topk=1),
)
