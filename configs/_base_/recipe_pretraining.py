# Our recipe on every player and class of a dataset, for weights to use as load_from on another.
_base_ = ["recipe_full_size.py"]
train_dataloader = dict(dataset=dict(classes=None, subset="all"))
val_dataloader = val_cfg = val_evaluator = test_dataloader = test_cfg = test_evaluator = None
train_cfg = dict(max_epochs=12)
