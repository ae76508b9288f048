_base_ = ["ffgcan.py"]
model = dict(
    backbone=dict(
        num_frames=16,
        channels=(32, 64, 96),
        strides=(2, 2, 1),
        acam_per_head=False,
        embed_pose=True,
        acam=dict(type="ACAM", normalise=True),
    ),
    cls_head=dict(in_channels=96, dropout=0.2, label_smooth_eps=0.1),
)
