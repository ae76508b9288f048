# A base for your own recordings. Set the datasets' root and the head's num_classes.
# With load_from = "mmtennis://tennis" it fine-tunes the default model.
_base_ = ["_base_/recipe_moments.py"]

model = dict(cls_head=dict(pace=True))
_dataset = dict(type="OwnDataset")
train_dataloader = dict(batch_size=32, sampler=dict(epoch_size=1600), dataset=_dataset)
val_dataloader = test_dataloader = dict(dataset=_dataset)
train_cfg = dict(max_epochs=12, val_interval=6)
optim_wrapper = dict(optimizer=dict(lr=0.001, weight_decay=0))
default_hooks = dict(keep_close=dict(type="KeepCloseHook"), logger=dict(interval=50))
auto_scale_lr = dict(base_batch_size=32)
