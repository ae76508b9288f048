"""Simulated strokes, for the demo and the tests. They never give a result or a zoo model."""

from mmtennis.simulation.markers import write_c3d, write_dataset
from mmtennis.simulation.rigs import write_bvh
from mmtennis.simulation.strokes import simulate_rally

__all__ = ["simulate_rally", "write_bvh", "write_c3d", "write_dataset"]
