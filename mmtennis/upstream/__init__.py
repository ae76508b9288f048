"""Repairs to OpenMMLab.

Importing this package makes ``mmaction`` import, and changes nothing else in the process.
"""

from mmtennis.upstream import imports

imports.explain_missing_libgl()
imports.supply_missing_drn()
imports.import_models()
imports.register_initialisers()
