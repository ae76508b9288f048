_base_ = ["ffgcan_s_tennis_mocap.py"]
train_dataloader = val_dataloader = test_dataloader = dict(dataset=dict(type="THETISDataset"))
