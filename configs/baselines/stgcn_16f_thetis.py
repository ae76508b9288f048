_base_ = ["stgcn_16f_tennis_mocap.py"]
train_dataloader = val_dataloader = test_dataloader = dict(dataset=dict(type="THETISDataset"))
