_base_ = ["ctrgcn_fsd30.py"]
model = dict(backbone=dict(num_frames=350, attention=dict(type="TETAM")))
