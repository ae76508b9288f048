_base_ = ["stgcn_fsd30.py"]
model = dict(backbone=dict(num_frames=350, attention=dict(type="TETAM")))
