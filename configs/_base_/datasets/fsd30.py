_base_ = ["loaders.py"]

# 15% of each class is held out, as in the paper's ablations. The channels are x, y and confidence.
_dataset = dict(
    type="FSD30Dataset",
    split=dict(val=0.15, seed=0),
    clip=dict(layout="body25", dims=2, confidence=True, frames=350, window=None, keep_aspect=True),
)
train_dataloader = dict(batch_size=32, num_workers=2, dataset=_dataset)
val_dataloader = test_dataloader = dict(dataset=_dataset)
