# The small FFGCAN with TE-TAM in place of the temporal convolution. Its clips are of one length,
# so it can be scored on them, and cannot run over a whole recording.
_base_ = ["../_base_/recipe_court.py"]
train_dataloader = val_dataloader = test_dataloader = dict(
    dataset=dict(shares=[33, 35, 10, 4, 6, 4, 2, 6])  # those of moments_3d
)
model = dict(
    backbone=dict(
        _delete_=True,
        type="FFGCAN",
        graph_cfg=dict(layout="body14", mode="spatial"),
        in_channels=4,
        num_frames=80,
        channels=(32, 64, 96),
        strides=(2, 1, 1),
        acam=dict(type="PooledACAM"),
        acam_per_head=False,
        embed_pose=True,
        attention=dict(type="TETAM"),
    ),
    cls_head=dict(in_channels=96),
)
optim_wrapper = dict(optimizer=dict(type="AdamW"))
