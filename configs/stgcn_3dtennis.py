_base_ = ["_base_/models/stgcn_16f.py", "_base_/recipe_full_size.py"]
train_dataloader = val_dataloader = test_dataloader = dict(
    dataset=dict(type="Tennis3DDataset", clip=dict(layout="body15_racket"))
)
model = dict(backbone=dict(graph_cfg=dict(layout="body15_racket")))
