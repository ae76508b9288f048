_base_ = ["stgcn_16f_tennis_mocap.py"]
train_dataloader = val_dataloader = test_dataloader = dict(dataset=dict(classes=None))
model = dict(cls_head=dict(num_classes=6))
