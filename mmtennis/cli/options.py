"""Options that several commands share."""

from typing import Annotated, Any

from typer import Argument, Option

from mmtennis.utils.errors import InputError

_READING = "Reading (overrides the file)"

Config = Annotated[str, Argument(help="A config file, or the name of a shipped one.")]
Settings = Annotated[
    list[str] | None,
    Option("--set", help="KEY=VALUE, as in --cfg-options. dataset.KEY sets all three datasets."),
]
Model = Annotated[
    str | None,
    Option(help="A zoo name, such as tennis (the default) or skating, a checkpoint or ONNX file."),
]
Hand = Annotated[
    str | None,
    Option(
        "--hand",
        "--direction",
        help="left or right. For skating, anticlockwise or clockwise.",
        rich_help_panel=_READING,
    ),
]
Fps = Annotated[
    float | None,
    Option(
        help="Frames per second. Of several recordings, only for those that store none.",
        rich_help_panel=_READING,
    ),
]
Units = Annotated[str | None, Option(help="mm, cm, dm, m, in or ft.", rich_help_panel=_READING)]
Up = Annotated[str | None, Option(help="x, y, z, -x, -y or -z.", rich_help_panel=_READING)]
Axes = Annotated[
    str | None, Option(help="right, or left for Unity's and Unreal's.", rich_help_panel=_READING)
]
Person = Annotated[
    str | None,
    Option(help="Only this one: a name, an id, or an index from 0.", rich_help_panel=_READING),
]
Layout = Annotated[
    str | None,
    Option(help="The order of unnamed joints, such as body25.", rich_help_panel=_READING),
]
Dims = Annotated[
    int | None, Option(help="2 if a third channel is confidence, or 3.", rich_help_panel=_READING)
]
Joints = Annotated[
    list[str] | None, Option(help="JOINT=NAME, once per joint.", rich_help_panel=_READING)
]
MinConfidence = Annotated[
    float, Option(help="Keypoints that score less are missing.", rich_help_panel=_READING)
]


def reading_options(given: dict[str, Any]) -> dict[str, Any]:
    """The arguments of ``load_motion`` among a command's parameters."""
    pairs = [text.partition("=") for text in given["joint"] or ()]
    for joint, equals, _ in pairs:
        if not equals:
            raise InputError(f"--joint {joint}: write it as JOINT=NAME, like right_wrist=RWRA.")
    keys = ("fps", "units", "up", "axes", "person", "layout", "dims", "min_confidence")
    joint_map = {joint.strip(): name.strip() for joint, _, name in pairs}
    return {key: given.get(key) for key in keys} | {"joint_map": joint_map}
