# Your own recordings under a window model, the small FFGCAN, as the papers' configs are.
_base_ = ["_base_/models/ffgcan_s.py", "_base_/recipe.py"]
train_dataloader = val_dataloader = test_dataloader = dict(dataset=dict(type="OwnDataset"))
optim_wrapper = dict(optimizer=dict(lr=0.002))
