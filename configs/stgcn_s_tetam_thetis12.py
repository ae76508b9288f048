_base_ = ["stgcn_s_thetis12.py"]
model = dict(backbone=dict(num_frames=32, attention=dict(type="TETAM")))
