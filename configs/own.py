# A base for your own recordings. Set the datasets' root and the head's num_classes.
# With load_from = "mmtennis://tennis" it fine-tunes the default model.
_base_ = ["_base_/models/ffgcan_s.py", "_base_/recipe.py"]
train_dataloader = val_dataloader = test_dataloader = dict(dataset=dict(type="OwnDataset"))
optim_wrapper = dict(optimizer=dict(lr=0.002))
