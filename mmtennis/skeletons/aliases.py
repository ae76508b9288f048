"""What other rigs and marker sets call our joints.

Each string lists alternatives, best first, so joint centres come before skin markers. ``a+b`` is
the mean of whichever of the two are there, and ``a&b`` needs both. Names are in lower case and
without separators. ``|`` marks where the side's letter goes, if not at either end.
"""

# Joints with a side, which a file may spell LeftKnee, LKnee, KneeLeft or Knee_L.
SIDED = {
    "shoulder": "sjc hup clo shoulder sho shldr acromion acromium acr ac sat shouldertop",
    "elbow": "ejc huo elbow elb+melb elbowlat+elbowmed lelbow+melbow elbowout le+me hle+hme",
    "wrist": "wjc rao wrist wra+wrb wristlat+wristmed lwrist+mwrist wristin+wristout wri wrt wr "
    "wradius+wulna rsp+usp lw+mw",
    "hip": "hjc fep hip gtr trochanter ftc lh asi+psi asis+psis fwt+bwt ias+ips "
    "waist|front+waist|back waistfront+waistback",
    "knee": "kjc feo knee+mknee kne+knm kneelat+kneemed kneeout lk+mk fle+fme "
    "thighfront&thighrear&shankupper&shankfront",  # OpenSim's gait trials have only clusters
    "ankle": "ajc tio ankle+mankle ank+med anklelat+anklemed ankleout la+ma fal+tam "
    "heel&midfootsup",
    "hand": "hand hno fin",
    "hand_tip": "handtip",
    "thumb": "thumb handthumb1",
    "foot": "foot toebase toe bigtoe toetip toes footindex",
    "big_toe": "bigtoe toe toetip toebase footindex toes",
    "small_toe": "smalltoe mt5 toelat",
    "heel": "heel hee",
    "eye": "eye",
    "ear": "ear",
}

# Animation rigs name a joint after the segment that starts there.
SEGMENTS = {
    "shoulder": "upperarm uparm armupper humerus uarm arm",
    "elbow": "forearm lowerarm lowarm armlower radius farm larm",
    "wrist": "hand",
    "hip": "upleg upperleg legupper thigh femur leg",
    "knee": "lowerleg lowleg leglower shin calf shank tibia leg",
    "ankle": "foot",
}

CENTRAL = {
    "head": "head lfhd+rfhd+lbhd+rbhd hedo nose leftear+rightear lear+rear earleft+earright "
    "ltemple+rtemple headfront tophead headtop",
    "nose": "nose",
    "neck": "spineshoulder shouldercenter neck",
    "upper_neck": "upperneck neck",
    "torso": "torso",
    "spine_mid": "spinemid",
    "pelvis": "pelvis midhip spinebase hipcenter",
    "racket": "racket racquet rh1+rh2+rh3+rh4+rh5",
}

# Joints that follow from others, as weights. Neck and torso are defined as the Kinect has them.
DERIVED = {
    "neck": {"left_shoulder": 0.5, "right_shoulder": 0.5},
    "pelvis": {"left_hip": 0.5, "right_hip": 0.5},
    "torso": {"left_shoulder": 0.25, "right_shoulder": 0.25, "left_hip": 0.25, "right_hip": 0.25},
    "spine_mid": {"neck": 0.5, "pelvis": 0.5},
    "upper_neck": {"neck": 0.5, "head": 0.5},
    "head": {"left_shoulder": 0.7, "right_shoulder": 0.7, "left_hip": -0.2, "right_hip": -0.2},
}
