"""The orders in which tools list joints that they do not name."""

from mmtennis.skeletons.layouts import LAYOUTS, SIDES, LayoutLike, get_layout


def _joints(text: str) -> tuple[str, ...]:
    """Names between spaces, where ``*knee`` stands for the left one and then the right."""
    return tuple(
        name
        for word in text.split()
        for name in ([f"{side}_{word[1:]}" for side in SIDES] if word[0] == "*" else [word])
    )


_COCO, _BODY25 = LAYOUTS["coco17"].joints, LAYOUTS["body25"].joints
_H36M = _joints(
    "pelvis right_hip right_knee right_ankle left_hip left_knee left_ankle spine neck nose head "
    "left_shoulder left_elbow left_wrist right_shoulder right_elbow right_wrist"
)
ORDERS: dict[str, tuple[str, ...]] = {
    "coco17": _COCO,
    "h36m17": _H36M,
    "h36m16": tuple(joint for joint in _H36M if joint != "nose"),
    "mpii16": _joints(
        "right_ankle right_knee right_hip left_hip left_knee left_ankle pelvis neck upper_neck "
        "head right_wrist right_elbow right_shoulder left_shoulder left_elbow left_wrist"
    ),
    "openpose18": (*_BODY25[:8], *_BODY25[9:19]),
    "body25": _BODY25,
    "ntu25": LAYOUTS["ntu25"].joints,
    "wholebody23": (*_COCO, *_BODY25[19:]),
    "halpe26": (*_COCO, *_joints("head neck pelvis *big_toe *small_toe *heel")),
    "smpl22": _joints(
        "pelvis *hip spine1 *knee spine2 *ankle spine3 *foot neck *collar head *shoulder *elbow "
        "*wrist"
    ),
    "mediapipe33": _joints(
        "nose left_eye_inner left_eye left_eye_outer right_eye_inner right_eye right_eye_outer "
        "*ear mouth_left mouth_right *shoulder *elbow *wrist *pinky *index *thumb *hip *knee "
        "*ankle *heel *foot_index"
    ),
}
_WITH_HANDS_OR_FACE = {
    "wholebody23": (133,),
    "halpe26": (136,),
    "smpl22": (24, 45, 52, 55, 127, 144),
    "mediapipe33": (75, 501, 543),
}
"""The numbers of points in models that add more of them after the body's."""


def orders_of(count: int) -> list[str]:
    """The orders that ``count`` joints may follow, the commonest first."""
    return [
        order
        for order, joints in ORDERS.items()
        if count in (len(joints), *_WITH_HANDS_OR_FACE.get(order, ()))
    ]


def joints_in(order: LayoutLike, count: int) -> tuple[str, ...]:
    """The names of ``count`` joints in one of ``ORDERS``, or in the order of any layout."""
    if not (isinstance(order, str) and order in ORDERS):
        return get_layout(order).joints
    joints = ORDERS[order]
    more = range(len(joints), count) if order in orders_of(count) else ()
    return (*joints, *(f"point_{index}" for index in more))
