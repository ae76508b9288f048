# The paper names both Adam at 0.001 and SGD at 0.1.
_base_ = ["ffgcan_bare_tennis_mocap.py"]
optim_wrapper = dict(optimizer=dict(type="SGD", lr=0.1, momentum=0.9))
