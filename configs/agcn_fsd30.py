# 2s-AGCN: MMAction2's AAGCN without its own attention. PaddleVideo's "AGCN" is another network.
_base_ = ["_base_/datasets/fsd30.py", "_base_/recipe_skating.py"]
model = dict(
    backbone=dict(
        type="AttentiveAAGCN",
        gcn_attention=False,
        num_person=1,
        graph_cfg=dict(layout="body25", mode="spatial"),
    )
)
train_cfg = dict(max_epochs=100)
param_scheduler = [
    dict(type="LinearLR", start_factor=0.1, end=50, convert_to_iter_based=True),
    dict(type="CosineAnnealingLR", begin=50, convert_to_iter_based=True),
]
