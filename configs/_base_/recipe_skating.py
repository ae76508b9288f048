# The TE-TAM paper's recipe, without a backbone or a dataset.
_base_ = ["schedules/sgd_cosine.py", "runtime.py"]
model = dict(
    type="SkeletonRecognizer",
    cls_head=dict(type="GCNHead", num_classes=30, in_channels=256, topk=1),
    data_preprocessor=dict(
        type="ActionDataPreprocessor",
        blending=dict(type="MixupBlending", num_classes=30, alpha=0.2),
    ),
)
# The held-out clips are also the test set, so they must not choose the epoch.
default_hooks = dict(checkpoint=dict(select=None))
auto_scale_lr = dict(base_batch_size=32)
