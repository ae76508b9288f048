custom_imports = dict(imports=["mmtennis.plugin"])
default_scope = "mmaction"
runner_type = "SkeletonRunner"

default_hooks = dict(
    logger=dict(type="LoggerHook", interval=50, ignore_last=False),
    checkpoint=dict(type="BestCheckpointHook"),
    sync_buffers=dict(type="SyncBuffersHook"),
    data_guard=dict(type="DataGuardHook"),
    weights_guard=dict(type="WeightsGuardHook"),
    epoch_seed=dict(type="EpochSeedHook"),
    results=dict(type="ResultsHook"),
    visualization=dict(type="ClipPictureHook"),
)
env_cfg = dict(dist_cfg=dict(backend="nccl"))  # gloo is used where there is no GPU
visualizer = dict(type="Visualizer", vis_backends=[dict(type="LocalVisBackend")])

val_cfg = dict(type="ValLoop")
test_cfg = dict(type="TestLoop")
val_evaluator = dict(type="StrokeMetric")
test_evaluator = dict(type="StrokeMetric", per_class=True)
auto_scale_lr = dict(enable=False, base_batch_size=64)
