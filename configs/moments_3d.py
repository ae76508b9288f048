# The default model for 3D recordings. The 2D sets add what is no stroke, and real rallies.
_base_ = ["_base_/recipe_court.py"]
train_dataloader = val_dataloader = test_dataloader = dict(
    dataset=dict(shares=[33, 35, 10, 4, 6, 4, 2, 6])
)
train_cfg = dict(max_epochs=20)
