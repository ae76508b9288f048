"""Every repair to OpenMMLab, one function each. Importing this package applies them all."""

from mmtennis.upstream import imports

imports.explain_missing_libgl()
imports.supply_missing_drn()
imports.silence_missing_ops()
imports.skip_multimodal_models()
imports.register_initialisers()

from mmtennis.upstream import checkpoints, devices, schedules  # noqa: E402

schedules.skip_phases_after_the_end()
devices.distribute_on_cpu()
devices.finish_together()
devices.allow_amp_on_cpu()
checkpoints.allow_plain_training_state()
checkpoints.load_plain_data_only()
checkpoints.never_run_stored_config()
checkpoints.fine_tune_when_nothing_to_resume()
checkpoints.save_atomically()
checkpoints.resume_from_newest_file()
