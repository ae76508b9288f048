# MMAction2's ST-GCN at full width, under our recipe.
_base_ = ["../ffgcan_s_tennis_mocap.py"]
model = dict(
    backbone=dict(
        _delete_=True, type="AttentiveSTGCN", graph_cfg=dict(layout="body15", mode="stgcn_spatial")
    ),
    cls_head=dict(in_channels=256),
)
