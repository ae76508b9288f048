_base_ = ["agcn.py"]
model = dict(backbone=dict(num_frames=24, attention=dict(type="TETAM")))
