_base_ = ["_base_/datasets/fsd30.py", "_base_/recipe_skating.py"]
model = dict(backbone=dict(type="CTRGCN", graph_cfg=dict(layout="body25", mode="spatial")))
train_cfg = dict(max_epochs=65)
param_scheduler = [
    dict(type="LinearLR", start_factor=0.1, end=10, convert_to_iter_based=True),
    dict(type="CosineAnnealingLR", begin=10, convert_to_iter_based=True),
]
