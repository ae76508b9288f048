import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mmtennis import InputError, Motion
from mmtennis.motion.retarget import retarget
from mmtennis.skeletons import LAYOUTS
from mmtennis.skeletons.layouts import LIMB_JOINTS, SIDES

BODY15 = LAYOUTS["body15"]
MIXAMO = "{S}Arm {S}ForeArm {S}Hand {S}UpLeg {S}Leg {S}Foot"
PLUG_IN_GAIT = "{L}SHO {L}ELB {L}WRA+{L}WRB {L}ASI+{L}PSI {L}KNE {L}ANK"
# The points that make the six limb joints, then others that must not be taken for them.
RIGS = {
    "motive": ("{S}Shoulder {S}Elbow {S}Wrist {S}Hip {S}Knee {S}Ankle", "{S}Collar"),
    "mixamo": (MIXAMO, "{S}Shoulder {S}ToeBase {L}HipJoint"),
    "motive 2": ("{L}UArm {L}FArm {L}Hand {L}Thigh {L}Shin {L}Foot", "{L}Shoulder"),
    "xsens": ("{S}UpperArm {S}ForeArm {S}Hand {S}UpperLeg {S}LowerLeg {S}Foot", "{S}Shoulder"),
    "blender": ("upper_arm.{L} forearm.{L} hand.{L} thigh.{L} shin.{L} foot.{L}", "shoulder.{L}"),
    "leg is thigh": ("{S}Arm {S}ForeArm {S}Hand {S}Leg {S}Shin {S}Foot", "{S}Shoulder"),
    "kinect": ("Shoulder{S} Elbow{S} Wrist{S} Hip{S} Knee{S} Ankle{S}", "Hand{S} Foot{S}"),
    "azure": ("SHOULDER_{S} ELBOW_{S} WRIST_{S} HIP_{S} KNEE_{S} ANKLE_{S}", "CLAVICLE_{S}"),
    "markers": (PLUG_IN_GAIT, "{L}UPA {L}FRM {L}THI {L}TIB {L}FIN"),
    "centres": ("{L}SJC {L}EJC {L}WJC {L}HJC {L}KJC {L}AJC", "{L}SHO {L}ELB {L}ASI {L}KNE"),
    "bones": ("{L}HUP {L}HUO {L}RAO {L}FEP {L}FEO {L}TIO", "{L}SHO {L}TIP {L}KneeAngles"),
    "opensim": (
        "{L}.Acromium {L}.Elbow {L}.Wrist.Med+{L}.Wrist.Lat {L}.ASIS {L}.Knee.Lat {L}.Ankle.Lat",
        "{L}.Thigh {L}.Shank {L}.Heel {L}.UpperArm",
    ),
    "clusters": (
        "{L}.Acromium {L}.Elbow {L}.Wrist.Lat {L}.ASIS "
        "{L}.Thigh.Front+{L}.Thigh.Rear+{L}.Shank.Upper+{L}.Shank.Front {L}.Heel+{L}.Midfoot.Sup",
        "{L}.Thigh.Upper {L}.Bicep",
    ),
    "pose2sim": ("{L}Shoulder {L}Elbow {L}Wrist {L}Hip {L}Knee {L}Ankle", "{L}BigToe"),
}


def spell(text, side):
    return text.format(S=side.title(), L=side[0].upper())


def both(text):
    return [name for side in SIDES for name in spell(text, side).replace("+", " ").split()]


def make(names, **fields):
    points = np.random.default_rng(0).normal(size=(4, len(names), 3))
    return Motion(points, names, 30, **fields)


def mean(motion, *names):
    return motion.keypoints[:, [motion.joint_names.index(name) for name in names]].mean(axis=1)


def same(a, b):
    np.testing.assert_allclose(a, b, atol=1e-5)


@pytest.mark.parametrize("prefix", ["", "Ann Lee:", "Skeleton_01_"])
@pytest.mark.parametrize("rig", RIGS)
def test_limbs_of_each_rig(rig, prefix):
    limbs, others = RIGS[rig]
    motion = make([prefix + name for name in both(f"{others} {limbs}")])
    result = retarget(motion, BODY15)
    for side in SIDES:
        for part, names in zip(LIMB_JOINTS, spell(limbs, side).split(), strict=True):
            same(
                mean(result, f"{side}_{part}"),
                mean(motion, *(prefix + n for n in names.split("+"))),
            )


@pytest.mark.parametrize(
    ("chain", "shoulder", "elbow"),
    [
        ("Shoulder Arm Hand", "Shoulder", "Arm"),
        ("Shoulder Arm ArmRoll Elbow ElbowTwist Hand", "Arm", "Elbow"),
        ("Collar Shoulder ForeArm Hand", "Shoulder", "ForeArm"),
    ],
)
def test_the_hierarchy_settles_ambiguous_names(chain, shoulder, elbow):
    names, parents = [], []
    for side in ("Left", "Right"):
        for limb in (chain, "Hip Leg Knee Foot"):
            for depth, part in enumerate(limb.split()):
                parents.append(len(names) - 1 if depth else -1)
                names.append(side + part)
    motion = make(names, parents=parents)
    result = retarget(motion, BODY15)
    same(mean(result, "left_shoulder"), mean(motion, "Left" + shoulder))
    same(mean(result, "right_elbow"), mean(motion, "Right" + elbow))
    same(mean(result, "left_hip"), mean(motion, "LeftLeg"))


@given(
    st.permutations(BODY15.joints), st.sampled_from([str.upper, str.title]), st.sampled_from(" .-")
)
def test_order_case_and_separators_do_not_matter(order, case, separator):
    motion = make(BODY15.joints)
    points = motion.keypoints[:, [BODY15.joints.index(joint) for joint in order]]
    other = Motion(points, [case(joint).replace("_", separator) for joint in order], 30)
    same(retarget(other, BODY15).keypoints, retarget(motion, BODY15).keypoints)


@pytest.mark.parametrize("name", ["coco17", "body25", "ntu25"])
def test_a_layout_maps_onto_itself(name):
    motion = make(LAYOUTS[name].joints)
    same(retarget(motion, name).keypoints, motion.keypoints)


def test_trunk_is_derived_unless_mapped_or_the_layout_has_its_own():
    names = [*both(MIXAMO), "Neck", "Torso"]
    motion = make(names, units="cm", up="z", source="a.bvh")
    result = retarget(motion, BODY15)
    same(mean(result, "neck"), mean(motion, "LeftArm", "RightArm"))
    same(mean(result, "torso"), mean(motion, *both("{S}Arm {S}UpLeg")))
    same(mean(result, "head"), 1.8 * mean(result, "neck") - 0.8 * mean(result, "torso"))
    assert (result.units, result.up, result.source) == ("cm", "z", "a.bvh")
    same(
        mean(retarget(make(names, joint_map={"neck": "Neck"}), BODY15), "neck"),
        mean(motion, "Neck"),
    )
    body25 = retarget(motion, "body25")
    same(mean(body25, "neck"), mean(motion, "Neck"))
    same(mean(body25, "pelvis"), mean(motion, "LeftUpLeg", "RightUpLeg"))
    assert np.isnan(mean(body25, "left_eye")).all()


def test_kinect_names_fill_ntu25():
    extra = ["SpineBase", "SpineShoulder", "Neck", "Head"]
    motion = make(extra + both(" ".join(RIGS["kinect"])))
    result = retarget(motion, "ntu25")
    pairs = zip(
        ["pelvis", "neck", "upper_neck", "left_hand"], [*extra[:3], "HandLeft"], strict=True
    )
    for ours, theirs in pairs:
        same(mean(result, ours), mean(motion, theirs))


def test_head_comes_from_the_face_and_confidence_is_the_lowest():
    scores = np.random.default_rng(1).random((4, 17))
    motion = make(LAYOUTS["coco17"].joints, confidence=scores)
    result = retarget(motion, BODY15)
    same(mean(result, "head"), mean(motion, "nose"))
    same(result.confidence[:, :2], np.stack([scores[:, 0], scores[:, 5:7].min(axis=1)], 1))
    motion.keypoints[:, 0] = np.nan
    same(mean(retarget(motion, BODY15), "head"), mean(motion, "left_ear", "right_ear"))


def test_racket_is_the_hoop_and_is_missing_when_a_marker_drops_out():
    hoop = [f"Racket:RH{n}" for n in range(1, 6)]
    motion = make([*(f"Ann:{name}" for name in both(PLUG_IN_GAIT)), *hoop, "Racket:RH6"])
    motion.keypoints[2, -2] = np.nan
    racket = mean(retarget(motion, "body15_racket"), "racket")
    same(racket, mean(motion, *hoop))
    assert np.isnan(racket).any(axis=1).tolist() == [False, False, True, False]


def test_one_error_lists_all_that_lack():
    motion = make(both(PLUG_IN_GAIT), source="serve.c3d")
    motion.keypoints[:, motion.joint_names.index("RKNE")] = np.nan
    with pytest.raises(InputError, match=r"serve.c3d: no marker for racket .*--joint"):
        retarget(motion, "body15_racket")


def test_joint_map():
    names = [*both(MIXAMO), "a", "Bob:b"]
    motion = make(names, joint_map={"left_wrist": "a + B", "racket": "a"})
    same(mean(retarget(motion, BODY15), "left_wrist"), mean(motion, "a", "Bob:b"))
    with pytest.raises(InputError, match=r"--joint wrist=.*no such joint"):
        retarget(make(names, joint_map={"wrist": "a"}), BODY15)
    with pytest.raises(InputError, match=r"no point is called 'LeftHnd'.*LeftHand"):
        retarget(make(names, joint_map={"head": "LeftHnd"}), BODY15)


def test_custom_layouts_require_every_joint():
    motion = make([*both(MIXAMO), "Club Head"])
    result = retarget(motion, {"right_wrist": None, "club_head": "right_wrist"})
    same(result.keypoints[:, 0], mean(motion, "RightHand"))
    same(result.keypoints[:, 1], mean(motion, "Club Head"))
    with pytest.raises(InputError, match="no marker for head, ball"):
        retarget(motion, {"head": None, "ball": "head"})


def test_people_and_namesakes_are_never_mixed():
    with pytest.raises(InputError, match=r"several people \(A, B\)"):
        retarget(make([f"{who}:{name}" for who in "AB" for name in both(MIXAMO)]), BODY15)
    names = [*both(MIXAMO), "left_hand"]
    with pytest.raises(InputError, match="LeftHand and left_hand name the same point"):
        retarget(make(names), BODY15)
    motion = make(names, joint_map={"left_wrist": "left_hand"})
    same(mean(retarget(motion, BODY15), "left_wrist"), mean(motion, "left_hand"))
