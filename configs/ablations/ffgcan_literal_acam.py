# ACAM over all frames and joints, as the paper writes it, under our recipe.
_base_ = ["../ffgcan_thetis.py"]
model = dict(backbone=dict(acam=dict(type="ACAM", normalise=True)))
