# Trained on every player. Its score is that of: mmtennis crossval ffgcan_s_pooled --folds 4
_base_ = ["../ffgcan_s_pooled.py"]
train_dataloader = dict(dataset=dict(subset="all"))
val_dataloader = val_cfg = val_evaluator = None
