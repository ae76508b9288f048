"""What a program calls: load a model, analyze, explain, stream, export, cross-validate.

Only the modules that train, export or take gradients import torch.
"""
