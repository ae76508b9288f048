# Every real set that the default models learn from. Each model gives its own shares, in this order.
_base_ = ["recipe_moments.py"]
model = dict(cls_head=dict(pace=True))
train_dataloader = val_dataloader = test_dataloader = dict(
    dataset=dict(
        type="PooledDataset",
        datasets=[
            dict(type="TennisMoCapDataset"),
            dict(type="THETISDataset"),
            dict(type="UTDMHADDataset"),
            dict(type="CourtClipsDataset"),
            dict(type="CourtClipsDataset", lifted=True),
            dict(type="PickleballDataset"),
            dict(type="MoveNetDataset"),
            dict(type="PennActionDataset"),
        ],
        classes=[
            "forehand",
            "backhand",
            "forehand_volley",
            "backhand_volley",
            "serve",
            "smash",
            "backhand/slice",
            "no_stroke",
        ],
    )
)
