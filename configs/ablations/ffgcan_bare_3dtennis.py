# The paper to the letter: 64 frames, its schedule, and ACAM over all frames and joints.
_base_ = [
    "../_base_/models/ffgcan.py",
    "../_base_/datasets/3dtennis.py",
    "../_base_/schedules/adam_60e.py",
    "../_base_/runtime.py",
]
model = dict(backbone=dict(acam=dict(type="ACAM"), graph_cfg=dict(layout="body15_racket")))
