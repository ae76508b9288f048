"""Tell the text formats apart by their content, since they share suffixes."""

from pathlib import Path

from mmtennis.io.capture import Capture, Options
from mmtennis.io.columns import read_bare, read_columns
from mmtennis.io.folders import is_label_file
from mmtennis.io.headers import find_header
from mmtennis.io.poses import SINGLE_FRAME
from mmtennis.io.tables import Table
from mmtennis.io.thetis import is_thetis, read_thetis
from mmtennis.io.vicon import is_vicon, read_vicon
from mmtennis.utils.errors import InputError


def read_delimited(path: Path, options: Options) -> list[Capture]:
    if is_thetis(path):
        return read_thetis(path, options)
    table = Table(path)
    rows = table.head()
    if not is_vicon(rows) and (header := find_header(rows)):
        return read_columns(table, header, options)
    if people := read_vicon(table, options) or read_bare(table, rows, options):
        return people
    if is_label_file(path):
        raise InputError(SINGLE_FRAME)
    raise InputError(
        "is no table of joints or markers that docs/formats.md lists. A table needs a header "
        "such as left_wrist_x, left_wrist_y, with commas, semicolons or tabs between the cells."
    )
