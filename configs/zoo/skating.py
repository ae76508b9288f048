# Trained on every skater. Its score is that of: mmtennis crossval skating_3d --folds 4
_base_ = ["../skating_3d.py"]
train_dataloader = dict(dataset=dict(subset="all"))
