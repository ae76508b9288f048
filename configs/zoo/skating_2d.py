# Trained on every skater. Its score is that of: mmtennis crossval skating_2d --folds 4
_base_ = ["../skating_2d.py"]
train_dataloader = dict(dataset=dict(subset="all"))
