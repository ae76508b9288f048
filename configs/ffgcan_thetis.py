_base_ = ["_base_/models/ffgcan_16f.py", "_base_/recipe_full_size.py"]
train_dataloader = val_dataloader = test_dataloader = dict(dataset=dict(type="THETISDataset"))
train_cfg = dict(max_epochs=15)  # as many steps as on Tennis-MoCap
