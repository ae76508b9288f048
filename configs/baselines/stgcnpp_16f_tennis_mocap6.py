_base_ = ["stgcn_16f_tennis_mocap6.py"]
model = dict(
    backbone=dict(
        gcn_adaptive="init", gcn_with_res=True, tcn_type="mstcn", graph_cfg=dict(mode="spatial")
    )
)
