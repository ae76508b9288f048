_base_ = ["loaders.py"]

# The paper's four strokes and its 70/15/15 split of the players. It names no augmentation; this
# is the least that keeps a model from leaning on the exact peak and the inferred racket hand.
_dataset = dict(
    classes=["forehand", "backhand", "forehand_volley", "backhand_volley"],
    split=dict(val=0.15, test=0.15, seed=0),
    clip=dict(layout="body15", frames=64),
)
train_dataloader = dict(
    dataset=dict(**_dataset, shift=0.15, pipeline=[dict(type="RandomMirror", prob=0.2)])
)
val_dataloader = test_dataloader = dict(dataset=_dataset)
