# The TE-TAM paper's optimiser, with its schedule for ST-GCN.
train_cfg = dict(type="EpochBasedTrainLoop", max_epochs=90, val_interval=1)
optim_wrapper = dict(optimizer=dict(type="SGD", lr=0.05, momentum=0.9, weight_decay=1e-4))
param_scheduler = [dict(type="CosineAnnealingLR", convert_to_iter_based=True)]
