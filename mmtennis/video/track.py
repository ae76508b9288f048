"""Follow one person on a crop, from frame to frame, forwards or backwards in time."""

import numpy as np

from mmtennis.video.estimator import Crop, Estimator, Pose
from mmtennis.video.frame import Frame
from mmtennis.video.sightings import Sighting, min_height, pairs

PRESENT = 0.5
PATIENCE = 0.25  # seconds without a pose, after which a person is lost
STEP = 0.04
"""Body heights that a limb may move from one pose to the next before frames stop being skipped."""
JITTER = 2  # pixels by which the poses of someone who stands still differ
SPEED_SPAN = 0.09  # seconds over which speed is taken, since from frame to frame it is jitter
SMALL_PAUSE = 0.13  # seconds between poses of someone too small to analyse
CLOTHES_EVERY = 0.5  # seconds


class Track:
    """One person while they stay in view.

    Frames are skipped while the limbs barely move. If the next pose shows that they did move, the
    skipped frames are gone through after all, so a stroke has a pose in every frame.

    Attributes:
        rows: The sightings so far.
        longest_pause: The most seconds from one pose to the next.
    """

    def __init__(self, estimator: Estimator, number: int, pose: Pose, time: float) -> None:
        self._estimator, self.number = estimator, number
        self._hips, self._shoulders = pairs(estimator.joints, "hip", "shoulder")
        self._limbs = pairs(estimator.joints, "wrist", "ankle").ravel()
        self.pose, self.time = pose, time
        self.rows: list[Sighting] = []
        self.longest_pause = 0.2
        self.travel = 0.0
        """How far the limbs have moved lately, in body heights."""
        self.jump = 0.0
        """How far the last pose was from where it was expected."""
        self.is_lost = self.is_small = False
        self._height, self._age = pose.crop.height, 0.0
        self._skipped: list[Frame] = []
        self._pause, self._velocity = 0.0, np.zeros(2)
        self._earlier, self._unbroken = (pose, time), True
        self._clothes, self._clothes_time = np.zeros((2, 3)), np.inf

    def advance(self, frame: Frame, kept: Frame, force: bool = False) -> None:
        """Take in the next ``frame``, or set its ``kept`` form aside unless ``force`` is given."""
        if abs(frame.time - self.time) < self._pause and not force:
            self._skipped.append(kept)
            return
        skipped, self._skipped = self._skipped, []
        if skipped:
            pose = self._estimator.estimate(frame, self._expected(frame))
            if self._is_plausible(pose, frame) and (
                self.is_small or self._movement(self.pose, pose) < 1.5 * STEP
            ):
                self.record(pose, frame)
                return
        for each in (*skipped, frame):
            if not self.is_lost:
                self._step(each)

    def finish(self) -> None:
        """Catch up with the frames that were skipped, when no more will come."""
        if self._skipped:
            last = self._skipped.pop()
            self.advance(last, last, force=True)

    def record(self, pose: Pose, frame: Frame) -> None:
        """Note ``pose`` as this person's in ``frame``, and decide how long to pause."""
        if elapsed := frame.time - self.time:
            self.jump = pose.crop.distance(self._expected(frame)) + pose.crop.scale_gap(
                self.pose.crop
            )
            shift = np.subtract(pose.crop[:2], self.pose.crop[:2])
            self._velocity = (self._velocity + shift / elapsed) / 2
        self.pose, self.time = pose, frame.time
        if (span := abs(frame.time - self._earlier[1])) >= SPEED_SPAN:
            movement = self._movement(self._earlier[0], pose)
            self._pause = span * min(STEP / max(movement, 1e-6), 2)
            self._pause = min(self._pause, self.longest_pause)
            self.travel = self.travel * 0.8**span + max(movement - STEP, 0)
            self._earlier = (pose, frame.time)
        self._judge_size(pose, frame, abs(elapsed))
        if self.is_small:
            self._pause = max(self._pause, SMALL_PAUSE)
        if abs(frame.time - self._clothes_time) >= CLOTHES_EVERY:
            self._clothes, self._clothes_time = self._colours(frame), frame.time
        seen = (pose.crop, self._clothes, pose.points, pose.confidence, pose.world)
        self.rows.append(Sighting(self.number, frame.time, self._unbroken, self.is_small, *seen))
        self._unbroken = True

    def _step(self, frame: Frame) -> None:
        expected = self._expected(frame)
        pose = self._estimator.estimate(frame, expected)
        if not self._is_plausible(pose, frame):  # a poor pose may have spoilt the crop
            wider = self.pose.crop._replace(side=1.25 * expected.side, angle=0)
            pose = self._estimator.estimate(frame, wider)
        elif pose.crop.distance(expected) > 0.15 or pose.crop.scale_gap(expected) > 0.3:
            pose = self._estimator.estimate(frame, pose.crop)  # an ill-fitting crop bends the pose
        if self._is_plausible(pose, frame):
            self.record(pose, frame)
        else:
            self._pause, self._unbroken = 0, False
            self.is_lost = abs(frame.time - self.time) > PATIENCE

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
        trust = np.minimum(old.confidence, new.confidence)[self._limbs]
        limbs = np.linalg.norm(shift[self._limbs] - hips, axis=1) * trust
        # Gliding through the picture, as in a pan, matters only in that the crop must keep up.
        return max(limbs.max() - JITTER, np.linalg.norm(hips) / 4) / new.crop.height

    def _colours(self, frame: Frame) -> np.ndarray:
        hips, neck = self.pose.points[[self._hips, self._shoulders]].mean(axis=1)
        side = 0.1 * self.pose.crop.height
        centres = (hips + 0.6 * (neck - hips), hips - 0.15 * (neck - hips))
        return np.median([frame.rgb(Crop(x, y, side), 6) for x, y in centres], axis=(1, 2))
