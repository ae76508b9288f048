_base_ = ["stgcn_s_thetis12.py"]

# The players that the zoo's weights never saw.
_split = dict(
    val=[f"amateur_p{n}" for n in (2, 4, 8, 10, 20, 30)] + ["expert_p5", "expert_p7"],
    test=[f"amateur_p{n}" for n in (5, 6, 11, 12, 13, 28)] + ["expert_p17", "expert_p19"],
)
train_dataloader = val_dataloader = test_dataloader = dict(dataset=dict(split=_split))
model = dict(backbone=dict(num_frames=32, attention=dict(type="TETAM")))
