# The FFGCAN paper's schedule.
train_cfg = dict(type="EpochBasedTrainLoop", max_epochs=60, val_interval=1)
optim_wrapper = dict(optimizer=dict(type="Adam", lr=0.001))
param_scheduler = [
    dict(type="LinearLR", start_factor=0.1, end=5, convert_to_iter_based=True),
    dict(type="MultiStepLR", milestones=[40], gamma=0.1),
]
