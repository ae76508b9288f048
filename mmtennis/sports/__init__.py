"""What is particular to each sport, behind one description that the rest of the product uses."""

from mmtennis.sports.events import Event
from mmtennis.sports.sport import Sport
from mmtennis.sports.task import SPORTS, Task

__all__ = ["SPORTS", "Event", "Sport", "Task"]
