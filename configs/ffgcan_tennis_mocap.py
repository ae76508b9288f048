_base_ = [
    "_base_/models/ffgcan.py",
    "_base_/datasets/tennis_mocap.py",
    "_base_/schedules/adam_60e.py",
    "_base_/runtime.py",
]
