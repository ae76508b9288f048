"""Tell the text formats apart by their content, since they share suffixes."""

from pathlib import Path

from mmtennis.io.capture import Capture, Options
from mmtennis.io.columns import read_columns
from mmtennis.io.markers import read_trc, read_vicon
from mmtennis.io.tables import Table
from mmtennis.io.thetis import is_thetis, read_thetis
from mmtennis.utils.errors import InputError


def read_delimited(path: Path, options: Options) -> list[Capture]:
    if is_thetis(path):
        return read_thetis(path, options)
    table = Table(path)
    for reader in (read_trc, read_columns, read_vicon):
        if recording := reader(table, options):
            return recording
    raise InputError(
        "is not TRC, a Vicon export, THETIS text or a table of joints. A table needs a header "
        "such as left_wrist_x, left_wrist_y, with commas, semicolons or tabs between the cells."
    )
