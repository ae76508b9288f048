_base_ = [
    "_base_/models/stgcn.py",
    "_base_/datasets/3dtennis.py",
    "_base_/schedules/adam_60e.py",
    "_base_/runtime.py",
]
model = dict(backbone=dict(graph_cfg=dict(layout="body15_racket")))
