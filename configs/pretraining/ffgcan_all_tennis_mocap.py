# The same on Tennis-MoCap.
_base_ = ["ffgcan_all_thetis.py"]
train_dataloader = dict(dataset=dict(type="TennisMoCapDataset"))
model = dict(cls_head=dict(num_classes=6))
