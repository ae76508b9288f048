_base_ = ["loaders.py"]

_dataset = dict(
    type="LutzDataset",
    split=dict(val=0.15, test=0.15, seed=0),
    clip=dict(layout="body15", dims=3, confidence=False, frames=32, window=None),
)
train_dataloader = dict(batch_size=32, num_workers=0, dataset=_dataset)
val_dataloader = test_dataloader = dict(dataset=_dataset)
