"""Follow one person on a crop, from frame to frame, forwards or backwards in time."""

from collections import deque

import numpy as np

from mmtennis.video.estimator import Crop, Estimator, Pose
from mmtennis.video.frame import Frame
from mmtennis.video.sightings import RAISED, Sighting, colour_gap, min_height, pairs

PRESENT = 0.5
PATIENCE = 0.25  # seconds without a pose, after which a person is lost
MIN_CLARITY = 0.2  # over the last moments; a crop that has slipped off its person shows less
SLACK, BYSTANDER_SLACK = 0.008, 0.08
"""The most for a limb's movement from one pose to the next, in body heights, times the seconds
between them. That product bounds the error of a straight line through the skipped frames."""
MAX_STEP = 0.13  # body heights; from there on every frame counts, however high the frame rate
PAUSE, BYSTANDER_PAUSE = 0.2, 0.8  # the most seconds from one pose to the next
GESTURE = 0.08  # body heights from one look to the next that say nothing about playing
JITTER = 2  # pixels by which the poses of someone who stands still differ
SPEED_SPAN = 0.09  # seconds over which speed is taken, since from frame to frame it is jitter
SMALL_PAUSE = 0.13  # seconds between poses of someone too small to analyse
CLOTHES_EVERY = 0.3  # seconds
LIMB_WEIGHTS = (1, 1, 0.25, 0.25)  # a wrist matters more than an ankle
ACTIVE = 0.2  # the ``Track.travel`` of someone who may be playing


class Track:
    """One person while they stay in view.

    Frames are skipped while the limbs barely move. If the next pose shows that they did move, the
    skipped frames are gone through after all, so a swing has a pose in every frame.

    Attributes:
        rows: The sightings so far.
        may_play: Otherwise they seem to stand by, and are looked at less often.
    """

    def __init__(self, estimator: Estimator, number: int, pose: Pose, time: float) -> None:
        self._estimator, self.number = estimator, number
        self._hips, self._shoulders = pairs(estimator.joints, "hip", "shoulder")
        self._wrists = pairs(estimator.joints, "wrist")[0]
        self._limbs = pairs(estimator.joints, "wrist", "ankle").ravel()
        self.pose, self.time = pose, time
        self.rows: list[Sighting] = []
        self.may_play = True
        self.travel = 0.0
        """How far a raised hand has moved lately, in body heights."""
        self._clarity = pose.clarity
        self.is_lost = self.is_small = False
        self._height, self._age = pose.crop.height, 0.0
        self._skipped: list[Frame] = []
        self._offered = time
        self._pause, self._velocity = PAUSE / 3, np.zeros(2)
        self._earlier, self._unbroken = (pose, time), True
        self._worn: deque[np.ndarray] = deque(maxlen=9)
        self._worn_time = np.inf

    def advance(self, frame: Frame, kept: Frame, force: bool = False) -> None:
        """Take in the next ``frame``, or set its ``kept`` form aside unless ``force`` is given."""
        step, self._offered = abs(frame.time - self._offered), frame.time
        if abs(frame.time - self.time) + step / 2 < self._pause and not force:
            self._skipped.append(kept)
            return
        skipped, self._skipped = self._skipped, []
        self._bridge(skipped, frame)

    def finish(self) -> None:
        """Catch up with the frames that were skipped, when no more will come."""
        if self._skipped:
            last = self._skipped.pop()
            self.advance(last, last, force=True)

    def record(self, pose: Pose, frame: Frame) -> None:
        """Note ``pose`` as this person's in ``frame``, and decide how long to pause."""
        if elapsed := frame.time - self.time:
            shift = np.subtract(pose.crop[:2], self.pose.crop[:2])
            self._velocity = (self._velocity + shift / elapsed) / 2
            self._clarity += (pose.clarity - self._clarity) * min(abs(elapsed) / PATIENCE, 0.5)
            self.is_lost = self._clarity < MIN_CLARITY
        self.pose, self.time = pose, frame.time
        self._judge_size(pose, frame, abs(elapsed))
        self._pace()
        if abs(frame.time - self._worn_time) >= CLOTHES_EVERY:
            self._worn.append(self._clothes(frame))
            self._worn_time = frame.time
        seen = (pose.clarity, pose.crop, self._worn[-1], pose.points, pose.confidence, pose.world)
        self.rows.append(Sighting(self.number, frame.time, self._unbroken, self.is_small, *seen))
        self._unbroken = True

    def strangeness(self, frame: Frame) -> float:
        """How unlike this person's usual clothes those of the last pose are."""
        clothes = self._clothes(frame)
        return float(np.median([colour_gap(clothes, worn) for worn in self._worn] or [0]))

    def _pace(self) -> None:
        earlier, time = self._earlier
        if (span := abs(self.time - time)) >= SPEED_SPAN:
            movement = self._movement(earlier, self.pose)
            lift = self.pose.crop.y - self.pose.points[self._wrists, 1].min()
            is_raised = lift > RAISED * self.pose.crop.height
            self.travel = self.travel * 0.8**span + is_raised * max(movement - GESTURE, 0)
            self.may_play |= self.travel > ACTIVE
            slack, longest = (SLACK, PAUSE) if self.may_play else (BYSTANDER_SLACK, BYSTANDER_PAUSE)
            speed = max(movement / span, 1e-6)
            self._pause = min((slack / speed) ** 0.5, MAX_STEP / speed, 2 * span, longest)
            self._earlier = (self.pose, self.time)
        if self.is_small:
            self._pause = max(self._pause, SMALL_PAUSE)

    def _bridge(self, skipped: list[Frame], frame: Frame, pose: Pose | None = None) -> None:
        """Take in ``frame``, and halve the ``skipped`` stretch before it while limbs move much."""
        if self.is_lost:
            return
        expected = self._expected(frame)
        pose = pose or self._estimator.estimate(frame, expected)
        if skipped and not (self._is_plausible(pose, frame) and self._has_rested(pose, frame)):
            middle = len(skipped) // 2
            self._bridge(skipped[:middle], skipped[middle])
            is_sound = pose.presence > PRESENT and self._fits(pose, expected)
            self._bridge(skipped[middle + 1 :], frame, pose if is_sound else None)
        else:
            self._take(pose, frame)

    def _take(self, pose: Pose, frame: Frame) -> None:
        """Record ``pose``, or a second try if it is doubtful, or note a miss."""
        expected = self._expected(frame)
        if not self._is_plausible(pose, frame):  # a poor pose may have spoilt the crop
            wider = self.pose.crop._replace(side=1.25 * expected.side, angle=0)
            pose = self._estimator.estimate(frame, wider)
        elif not (self.is_small or self._fits(pose, expected)):
            pose = self._estimator.estimate(frame, pose.crop)  # an ill-fitting crop bends the pose
        if self._is_plausible(pose, frame):
            self.record(pose, frame)
        else:
            self._pause, self._unbroken = 0, False
            self.is_lost = abs(frame.time - self.time) > PATIENCE

    def _has_rested(self, pose: Pose, frame: Frame) -> bool:
        allowed = (SLACK if self.may_play else BYSTANDER_SLACK) / abs(frame.time - self.time)
        return self.is_small or self._movement(self.pose, pose) < min(allowed, MAX_STEP)

    @staticmethod
    def _fits(pose: Pose, crop: Crop) -> bool:
        return pose.crop.distance(crop) < 0.15 and pose.crop.scale_gap(crop) < 0.3

    def _expected(self, frame: Frame) -> Crop:
        crop = self.pose.crop
        x, y = crop[:2] + self._velocity * np.clip(frame.time - self.time, -0.15, 0.15)
        return Crop(x, y, crop.side, crop.angle)

    def _is_plausible(self, pose: Pose, frame: Frame) -> bool:
        """Whether there is a person, and the same one: nobody leaps or doubles in size."""
        return (
            pose.presence > PRESENT
            and pose.crop.distance(self._expected(frame)) < 0.5
            and pose.crop.scale_gap(self.pose.crop) < 0.8
            and pose.confidence[self._shoulders].max() > 0.2
        )

    def _judge_size(self, pose: Pose, frame: Frame, elapsed: float) -> None:
        """Go by the mean height of the last seconds, and change sides only on clear evidence."""
        self._age = min(self._age + elapsed, 2)
        self._height += (pose.crop.height - self._height) * elapsed / max(self._age, elapsed, 1e-6)
        self.is_small = self._height < min_height(frame.size) * (1 if self.is_small else 0.95)

    def _movement(self, old: Pose, new: Pose) -> float:
        """The most that a wrist or an ankle moved about the hips, in body heights."""
        shift = new.points - old.points
        hips = shift[self._hips].mean(axis=0)
        seen = np.minimum(old.confidence, new.confidence)[self._limbs] > 0.2
        limbs = np.linalg.norm(shift[self._limbs] - hips, axis=1) * seen * LIMB_WEIGHTS
        # Gliding through the picture, as in a pan, matters only in that the crop must keep up.
        return max(limbs.max() - JITTER, np.linalg.norm(hips) / 4) / new.crop.height

    def _clothes(self, frame: Frame) -> np.ndarray:
        hips, neck = self.pose.points[[self._hips, self._shoulders]].mean(axis=1)
        side = 0.1 * self.pose.crop.height
        centres = hips + np.outer([0.6, -0.15], neck - hips)  # the chest, and below the belt
        colours = np.median([frame.rgb(Crop(x, y, side), 6) for x, y in centres], axis=(1, 2))
        colours[((centres < 0) | (centres > frame.size)).any(axis=1)] = np.nan
        return colours
