_base_ = ["ffgcan_s_tennis_mocap.py"]
train_dataloader = val_dataloader = test_dataloader = dict(
    dataset=dict(
        type="PooledDataset",
        datasets=[dict(type="TennisMoCapDataset"), dict(type="THETISDataset")],
        classes=[
            "forehand",
            "backhand",
            "forehand_volley",
            "backhand_volley",
            "serve",
            "smash",
            "no_stroke",
        ],
    )
)
model = dict(cls_head=dict(num_classes=7))
