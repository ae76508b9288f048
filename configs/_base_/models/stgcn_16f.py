# MMAction2's ST-GCN at full width, with the head of our recipe.
_base_ = ["stgcn.py"]
model = dict(cls_head=dict(dropout=0.2, label_smooth_eps=0.1))
