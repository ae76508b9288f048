_base_ = ["ffgcan_s_thetis.py"]
train_dataloader = val_dataloader = test_dataloader = dict(dataset=dict(classes=None))
model = dict(cls_head=dict(num_classes=12))
