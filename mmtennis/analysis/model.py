"""A loaded model, and what can be asked of it."""

from collections.abc import Sequence
from typing import Any

from mmtennis.analysis.classify import classify
from mmtennis.analysis.players import analyze
from mmtennis.analysis.results import Analysis, Classification, Explanation
from mmtennis.analysis.stream import Stream
from mmtennis.analysis.subject import Subject
from mmtennis.motion import Motion
from mmtennis.motion.check import check_body
from mmtennis.runtime.predictor import Predictor


class Model(Predictor):
    """What :func:`mmtennis.load_model` returns.

    Wherever a method takes ``hand``, ``"left"`` or ``"right"`` overrides the inferred racket hand.
    For skating it is the direction of turning, ``"anticlockwise"`` or ``"clockwise"``.
    """

    def classify(self, motion: Motion, hand: str | None = None) -> Classification:
        """Name a recording of one stroke, or of repeats of one, whose scores are averaged."""
        return classify(Subject(self, motion), hand)

    def analyze(self, motion: Motion | Sequence[Motion], hand: str | None = None) -> Analysis:
        """Find and classify each stroke of an uncut recording of one person, or of several."""
        return analyze(self, [motion] if isinstance(motion, Motion) else list(motion), hand)

    def stream(
        self, joint_names: Sequence[str], fps: float, hand: str | None = None, **options: Any
    ) -> Stream:
        """Analyze frames as they come. ``options`` are those of :class:`Motion`."""
        return Stream(self, joint_names, fps, hand, **options)

    def explain(
        self,
        motion: Motion,
        at: float | None = None,
        label: str | None = None,
        block: int = -1,
        hand: str | None = None,
    ) -> Explanation:
        """Show which joints and frames decided one clip.

        Args:
            at: The stroke's peak in seconds. By default, the clip that scores highest.
            label: The class to explain. By default, the predicted one.
            block: The backbone's block to take Grad-CAM at. A model that finds events itself
                is explained by hiding joints, whatever the block.
        """
        from mmtennis.analysis.explain import explain

        motion = check_body(motion)
        return explain(self.suited_to(motion), motion, at, label, block, hand)
