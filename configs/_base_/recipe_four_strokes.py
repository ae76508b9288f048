# Our recipe on the FFGCAN paper's four strokes.
_base_ = ["recipe.py"]
train_dataloader = val_dataloader = test_dataloader = dict(
    dataset=dict(classes=["forehand", "backhand", "forehand_volley", "backhand_volley"])
)
