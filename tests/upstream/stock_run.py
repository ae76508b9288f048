"""Train and resume a stock config, import the plugin, do it again, and write down what differs."""

import json
import pickle
import sys
import warnings
from pathlib import Path
from types import ModuleType

import numpy as np
import torch
from mmengine.config import Config, ConfigDict
from mmengine.registry import Registry
from mmengine.runner import CheckpointLoader, Runner

for name in ("drn", "drn.drn"):  # the one repair that a user without the plugin needs too
    sys.modules[f"mmaction.models.localizers.{name}"] = module = ModuleType(name)
    module.DRN = None
__import__("mmaction.utils").utils.register_all_modules()

clips = np.random.default_rng(0).normal(size=(4, 1, 8, 17, 3)).astype("f4")
samples = [dict(keypoint=clip, label=n % 2, total_frames=8) for n, clip in enumerate(clips)]
Path("data.pkl").write_bytes(pickle.dumps(samples))
BACKBONE = dict(type="STGCN", graph_cfg=dict(layout="coco"), base_channels=4, num_stages=1)
PIPELINE = [dict(type="FormatGCNInput", num_person=1), dict(type="PackActionInputs")]
STOCK = dict(
    default_scope="mmaction",
    model=dict(
        type="RecognizerGCN",
        backbone=BACKBONE,
        cls_head=dict(type="GCNHead", num_classes=2, in_channels=4),
    ),
    train_dataloader=dict(
        batch_size=2,
        sampler=dict(type="InfiniteSampler"),
        dataset=dict(type="PoseDataset", ann_file="data.pkl", pipeline=PIPELINE),
    ),
    train_cfg=dict(by_epoch=False, max_iters=3),
    optim_wrapper=dict(optimizer=dict(type="SGD", lr=0.1)),
    default_hooks=dict(checkpoint=dict(type="CheckpointHook", by_epoch=False, interval=1)),
    randomness=dict(seed=0),
    log_level="ERROR",
)


def behaviour(folder):
    first = Runner.from_cfg(Config(dict(STOCK, work_dir=folder, experiment_name=folder)))
    first.train()
    first.save_checkpoint(folder, "epoch_1.pth", meta=dict(iter=1, extra=ConfigDict(a=1)))
    second = Runner.from_cfg(
        Config(dict(STOCK, work_dir=folder, experiment_name=f"{folder}2", resume=True))
    )
    second.call_hook(fn_name="before_run")
    second.load_or_resume()
    return dict(
        runner=type(second) is Runner,
        resumed_at=second.iter,
        weights=second.model.cls_head.fc.weight.tolist(),
        config_dict=CheckpointLoader.load_checkpoint(f"{folder}/epoch_1.pth")["meta"]["extra"],
        files=sorted(p.name for p in Path(folder).iterdir() if not p.name[0].isdigit()),
        safe_globals=sorted(map(str, torch.serialization.get_safe_globals())),
        filters=[str(entry) for entry in warnings.filters if "Deformable" in str(entry)],
    )


def definitions():
    """Every function and class of OpenMMLab: in modules, in classes and in registries."""
    found = {("schemes", key): value for key, value in CheckpointLoader._schemes.items()}
    for name, module in list(sys.modules.items()):
        if name.partition(".")[0] in ("mmengine", "mmaction", "mmcv"):
            for key, value in vars(module).items():
                found[name, key] = value
                if isinstance(value, Registry | type):
                    members = value.module_dict if isinstance(value, Registry) else vars(value)
                    found |= {(name, key, member): item for member, item in members.items()}
    return {key: value for key, value in found.items() if callable(value)}


seen = {"without": behaviour("without")}
before = definitions()
__import__("mmtennis.plugin")
__import__("mmtennis").load_model("ffgcan_tennis_mocap", backend="torch")
after = definitions()
seen["with"] = behaviour("with")
seen["replaced"] = [key for key, value in before.items() if after.get(key) is not value]
seen["new_schemes"] = [key[1] for key in after.keys() - before.keys() if key[0] == "schemes"]
Path("seen.json").write_text(json.dumps(seen))
