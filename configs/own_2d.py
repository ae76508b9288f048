# The same for 2D keypoints and videos, and for fine-tuning "mmtennis://tennis_2d".
_base_ = ["own.py"]
train_dataloader = val_dataloader = test_dataloader = dict(dataset=dict(clip=dict(dims=2)))
