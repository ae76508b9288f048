# Trained on every player. Its score is that of: mmtennis crossval moments_3d --folds 5
_base_ = ["../moments_3d.py"]
train_dataloader = dict(dataset=dict(subset="all"))
val_dataloader = val_cfg = val_evaluator = None
