# ST-GCN narrowed to what a CPU trains in minutes: four blocks of 32 to 128 channels.
_base_ = ["_base_/models/stgcn_16f.py", "_base_/recipe.py"]
train_dataloader = val_dataloader = test_dataloader = dict(
    dataset=dict(type="THETISDataset", classes=None, clip=dict(frames=32))
)
model = dict(
    backbone=dict(base_channels=32, num_stages=4, inflate_stages=[2, 4], down_stages=[2, 3]),
    cls_head=dict(num_classes=12, in_channels=128),
)
