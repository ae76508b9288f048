# The full FFGCAN, with the clip length and the head of our recipe.
_base_ = ["ffgcan.py"]
model = dict(backbone=dict(num_frames=16), cls_head=dict(dropout=0.2, label_smooth_eps=0.1))
