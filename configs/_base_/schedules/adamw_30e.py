# Our recipe's schedule. The last epoch is kept: two or three validation players rank epochs badly.
train_cfg = dict(type="EpochBasedTrainLoop", max_epochs=30, val_interval=5)
optim_wrapper = dict(optimizer=dict(type="AdamW", lr=0.003, weight_decay=0.05, fused=True))
param_scheduler = [
    dict(type="LinearLR", start_factor=0.05, end=2, convert_to_iter_based=True),
    dict(type="CosineAnnealingLR", begin=2, convert_to_iter_based=True),
]
