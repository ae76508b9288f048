"""MMAction2's models and pipelines, as its own configs have them."""

from typing import Any

BACKBONES: dict[str, dict[str, Any]] = {
    "ST-GCN": dict(mode="stgcn_spatial"),
    "ST-GCN++": dict(mode="spatial", gcn_adaptive="init", gcn_with_res=True, tcn_type="mstcn"),
}


def model(name: str, layout: str) -> dict[str, Any]:
    settings = dict(BACKBONES[name])
    graph = dict(layout=layout, mode=settings.pop("mode"))
    return dict(
        type="RecognizerGCN",
        backbone=dict(type="STGCN", graph_cfg=graph, **settings),
        cls_head=dict(type="GCNHead", num_classes=4, in_channels=256),
    )


def pipeline(frames: int, test_mode: bool = False) -> list[dict[str, Any]]:
    """With one person and one clip, where the stock configs have two and ten."""
    return [
        dict(type="PreNormalize3D"),
        dict(type="GenSkeFeat", dataset="nturgb+d", feats=["j"]),
        dict(type="UniformSampleFrames", clip_len=frames, test_mode=test_mode),
        dict(type="PoseDecode"),
        dict(type="FormatGCNInput", num_person=1),
        dict(type="PackActionInputs"),
    ]
