_base_ = ["strokes.py"]
train_dataloader = val_dataloader = test_dataloader = dict(dataset=dict(type="TennisMoCapDataset"))
