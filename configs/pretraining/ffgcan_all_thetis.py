# The full FFGCAN on every player and class of THETIS, as load_from for another dataset.
_base_ = ["../_base_/models/ffgcan_16f.py", "../_base_/recipe_full_size.py"]
train_dataloader = dict(dataset=dict(type="THETISDataset", classes=None, subset="all"))
val_dataloader = val_cfg = val_evaluator = test_dataloader = test_cfg = test_evaluator = None
model = dict(cls_head=dict(num_classes=12))
train_cfg = dict(max_epochs=12)
