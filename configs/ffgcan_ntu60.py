# FFGCAN on MMAction2's own NTU RGB+D pickle, dataset class and pipeline, with both people.
_base_ = ["_base_/models/ffgcan.py", "_base_/schedules/adam_60e.py", "_base_/runtime.py"]

_pipeline = [
    dict(type="PreNormalize3D"),
    dict(type="UniformSampleFrames", clip_len=64),
    dict(type="PoseDecode"),
    dict(type="FormatGCNInput", num_person=2),
    dict(type="PackActionInputs"),
]
test_pipeline = [_pipeline[0], dict(_pipeline[1], test_mode=True), *_pipeline[2:]]
_dataset = dict(type="PoseDataset", ann_file="data/skeleton/ntu60_3d.pkl")
train_dataloader = dict(
    batch_size=64,
    num_workers=2,
    sampler=dict(type="DefaultSampler", shuffle=True),
    dataset=dict(_dataset, split="xsub_train", pipeline=_pipeline),
)
val_dataloader = test_dataloader = dict(
    batch_size=16,
    num_workers=2,
    sampler=dict(type="DefaultSampler", shuffle=False),
    dataset=dict(_dataset, split="xsub_val", pipeline=test_pipeline, test_mode=True),
)
model = dict(backbone=dict(graph_cfg=dict(layout="ntu25")), cls_head=dict(num_classes=60))
default_hooks = dict(checkpoint=dict(select=None))  # xsub_val is also the test set
