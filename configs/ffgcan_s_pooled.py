_base_ = ["_base_/models/ffgcan_s.py", "_base_/recipe.py"]
train_dataloader = val_dataloader = test_dataloader = dict(
    dataset=dict(
        type="PooledDataset",
        datasets=[dict(type="TennisMoCapDataset"), dict(type="THETISDataset")],
        repeats=[2, 1],  # markers and league players teach more than Kinect and beginners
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
train_cfg = dict(max_epochs=20)
