# Train on all of Tennis-MoCap (markers), and test on all of THETIS (Kinect).
_base_ = ["ffgcan_s_tennis_mocap.py"]
train_dataloader = dict(dataset=dict(subset="all", shift=0.5, speed=0.4))
val_dataloader = val_cfg = val_evaluator = None
test_dataloader = dict(dataset=dict(type="THETISDataset", subset="all"))
