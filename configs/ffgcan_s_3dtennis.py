_base_ = ["ffgcan_s_tennis_mocap.py"]
train_dataloader = val_dataloader = test_dataloader = dict(
    dataset=dict(type="Tennis3DDataset", clip=dict(layout="body15_racket"))
)
model = dict(backbone=dict(graph_cfg=dict(layout="body15_racket")))
