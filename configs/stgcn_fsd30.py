_base_ = [
    "_base_/models/stgcn.py",
    "_base_/datasets/fsd30.py",
    "_base_/schedules/sgd_cosine.py",
    "_base_/runtime.py",
]
model = dict(
    backbone=dict(graph_cfg=dict(layout="body25")),
    cls_head=dict(num_classes=30),
    data_preprocessor=dict(
        type="ActionDataPreprocessor",
        blending=dict(type="MixupBlending", num_classes=30, alpha=0.2),
    ),
)
# The held-out clips are also the test set, so they must not choose the epoch.
default_hooks = dict(checkpoint=dict(select=None))
auto_scale_lr = dict(base_batch_size=32)
