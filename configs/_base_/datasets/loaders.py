# Batches are cut and augmented in one go, faster than worker processes could hand them over.
train_dataloader = dict(
    batch_size=64,
    sampler=dict(type="DefaultSampler", shuffle=True),
    dataset=dict(subset="train"),
)
val_dataloader = dict(
    batch_size=16,
    sampler=dict(type="DefaultSampler", shuffle=False),
    dataset=dict(subset="val", test_mode=True),
)
test_dataloader = dict(
    batch_size=16,
    sampler=dict(type="DefaultSampler", shuffle=False),
    dataset=dict(subset="test", test_mode=True),
)
test_pipeline = [dict(type="PackRecording")]  # for inference_recognizer and inference_skeleton
