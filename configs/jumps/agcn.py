_base_ = ["stgcn.py"]
model = dict(
    backbone=dict(
        type="AttentiveAAGCN", gcn_attention=False, num_person=1, graph_cfg=dict(mode="spatial")
    )
)
