_base_ = ["../_base_/models/ffgcan_16f.py", "../_base_/recipe_pretraining.py"]
train_dataloader = dict(dataset=dict(type="TennisMoCapDataset"))
model = dict(cls_head=dict(num_classes=6))
