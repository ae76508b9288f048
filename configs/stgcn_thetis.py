_base_ = [
    "_base_/models/stgcn.py",
    "_base_/datasets/thetis.py",
    "_base_/schedules/adam_60e.py",
    "_base_/runtime.py",
]
