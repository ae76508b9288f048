# Trained on every skater. It scored best of the three with TE-TAM in tools/studies/tetam.py.
_base_ = ["../jumps/ctrgcn_tetam.py"]
train_dataloader = dict(dataset=dict(subset="all"))
