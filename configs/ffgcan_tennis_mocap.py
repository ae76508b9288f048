_base_ = ["_base_/models/ffgcan_16f.py", "_base_/recipe_full_size.py"]
train_dataloader = val_dataloader = test_dataloader = dict(dataset=dict(type="TennisMoCapDataset"))
