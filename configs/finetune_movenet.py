# The MoveNet clips, listed by tools/studies/movenet.py with each video as a player.
_base_ = ["own_2d.py"]
train_dataloader = val_dataloader = test_dataloader = dict(
    dataset=dict(
        root="data/movenet/clips.csv",
        read=dict(fps=30),
        classes=["forehand", "backhand", "neutral"],
    )
)
model = dict(cls_head=dict(num_classes=3))
train_cfg = dict(max_epochs=8)
load_from = "mmtennis://tennis_2d"
