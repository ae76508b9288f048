# Our recipe for full-size networks: balanced classes, and fewer epochs of smaller batches.
_base_ = ["recipe_four_strokes.py"]
train_dataloader = dict(batch_size=16, sampler=dict(type="BalancedSampler"))
train_cfg = dict(max_epochs=20)
optim_wrapper = dict(optimizer=dict(lr=0.002))
auto_scale_lr = dict(base_batch_size=16)
