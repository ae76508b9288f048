_base_ = ["_base_/models/ffgcan_s.py", "_base_/recipe_four_strokes.py"]
train_dataloader = val_dataloader = test_dataloader = dict(dataset=dict(type="THETISDataset"))
