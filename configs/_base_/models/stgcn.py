model = dict(
    type="SkeletonRecognizer",
    backbone=dict(type="AttentiveSTGCN", graph_cfg=dict(layout="body15", mode="stgcn_spatial")),
    cls_head=dict(type="GCNHead", num_classes=4, in_channels=256, topk=1),
)
