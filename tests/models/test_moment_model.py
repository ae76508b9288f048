"""The network that scores every moment, its loss and its optimiser."""

import copy

import numpy as np
import pytest
import torch
from mmaction.structures import ActionDataSample
from support import build, scrambled

from mmtennis.engine.muon import MuonAdamW, orthogonalised
from mmtennis.models import MomentHead

BACKBONE = dict(type="MomentTCN", graph_cfg=dict(layout="body14"), channels=16)


def clips(frames):
    torch.manual_seed(1)
    return torch.cat(
        [torch.randn(1, 1, frames, 14, 3), torch.ones(1, 1, frames, 14, 1)], 4
    ).double()


def test_a_step_sees_a_second_and_a_half_back_and_under_a_second_ahead():
    x = clips(160).requires_grad_()
    scrambled(build(BACKBONE))(x)[0, 0, :, 40].sum().backward()
    seen = x.grad.abs().sum((0, 1, 3, 4)).nonzero()[:, 0]
    assert (seen.min() - 80, seen.max() - 81) == (-47, 20)


def test_frames_without_a_body_are_as_if_the_clip_ended():
    backbone, x = scrambled(build(BACKBONE)), clips(30)
    padded = torch.nn.functional.pad(x, (0, 0, 0, 0, 20, 14))
    torch.testing.assert_close(backbone(padded)[:, :, :, 10:25], backbone(x))


def gradients(**marks):
    """Of the loss by each step's peak logit (T,) and its class logits (T, 2, K), for K = 3."""
    head = MomentHead(3, 7)
    with torch.no_grad():  # the features are the logits
        head.peak.weight[:], head.fc.weight[:] = torch.eye(7).split([1, 6])
        head.peak.bias.zero_(), head.fc.bias.zero_()
    logits = torch.zeros(1, 1, 7, 40, 1)
    logits[0, 0, 0, 23] = 1
    sample = ActionDataSample()
    usual = dict(anchor=40.5, slack=0, is_event=1, usual=1, classes=[1, 0, 0], counted=np.ones(80))
    sample.marks = dict(usual | marks, background=[0, 0, 1])
    sum(head.loss(logits.requires_grad_(), [sample]).values()).backward()
    pulls = -logits.grad[0, 0, :, :, 0].T
    return pulls[:, 0], pulls[:, 1:].reshape(40, 2, 3)


def test_the_loss_raises_the_marked_peak_class_and_side_and_the_background_elsewhere():
    peak, joint = gradients()
    assert peak.argmax() == 20 and (peak[:17] < 0).all()
    assert (joint[20] > 0).tolist() == [[True, False, False], [False] * 3]
    assert (joint[5] > 0).tolist() == [[False, False, True]] * 2


def test_an_unsure_mark_moves_to_the_models_peak_and_allows_its_alternatives():
    peak, joint = gradients(slack=8, usual=0.5, classes=[1, 1, 0])
    assert peak[23] > 0 > peak[20]
    assert (joint[23] > 0).tolist() == [[True, True, False]] * 2


def test_uncounted_frames_teach_nothing():
    peak, joint = gradients(is_event=0, counted=np.arange(80) >= 20)
    assert not peak[:10].any() and not joint[:10].any() and (peak[10:] < 0).all()


@pytest.mark.parametrize("real_time", [1, 0])
def test_the_pace_is_learned_around_an_event_whose_true_pace_is_known(real_time):
    head, features = MomentHead(3, 40, pace=True), torch.eye(40)[None, None, :, :, None]
    torch.nn.init.zeros_(head.pace.weight), torch.nn.init.zeros_(head.pace.bias)
    sample = ActionDataSample()
    sample.marks = dict(anchor=40.5, slack=0, is_event=1, usual=1, counted=np.ones(80), pace=0.5)
    sample.marks |= dict(classes=[1, 0, 0], background=[0, 0, 1], real_time=real_time)
    head.loss(features, [sample])["loss_pace"].backward()
    lowered = head.pace.weight.grad[0].gt(0).nonzero()[:, 0].tolist()
    assert lowered == list(range(17, 24)) * real_time
    torch.testing.assert_close(head.maps(features)[0, -1, :, 0], head.pace(torch.eye(40))[:, 0])


def test_a_head_for_other_classes_keeps_those_that_it_knew():
    old = MomentHead(3, 4).state_dict()
    new = MomentHead(2, 4).carry_over(old, ["a", "b", "c"], ["c", "new"])["fc.weight"]
    torch.testing.assert_close(new[[0, 2]], old["fc.weight"][[2, 5]])
    torch.testing.assert_close(new[3], old["fc.weight"][3:].mean(0))


@pytest.mark.parametrize("shape", [(32, 96), (96, 32)])
def test_muon_steps_alike_in_every_direction(shape):
    torch.manual_seed(0)
    gradient = torch.randn(shape) * torch.linspace(0.3, 3, shape[1])
    values = torch.linalg.svdvals(orthogonalised(gradient))
    assert values.min() > 0.6 and values.max() < 1.3


def test_muon_learns_and_resumes_exactly():
    def train(steps, network, optimiser):
        for _ in range(steps):
            loss = (network(x) - x[:, :2]).square().mean()
            optimiser.zero_grad(), loss.backward(), optimiser.step()
        return loss.item()

    def fresh():
        torch.manual_seed(0)
        network = torch.nn.Sequential(torch.nn.Linear(32, 32), torch.nn.Linear(32, 2))
        return network, MuonAdamW(network.parameters(), lr=0.01)

    x, first, second = torch.randn(64, 32), fresh(), fresh()
    start = train(5, *first)
    for part, source in zip(second, first, strict=True):
        part.load_state_dict(copy.deepcopy(source.state_dict()))
    assert train(40, *first) == train(40, *second) < start / 5


@pytest.mark.parametrize(("peak_at", "answer"), [(20, 0), (35, 2)])
def test_a_marked_moment_is_background_unless_a_peak_is_near(peak_at, answer):
    head = MomentHead(3, 7)
    with torch.no_grad():  # the features are the logits
        head.peak.weight[:], head.fc.weight[:] = torch.eye(7).split([1, 6])
        head.peak.bias.fill_(-5), head.fc.bias.zero_()
    logits = torch.zeros(1, 1, 7, 40, 1)
    logits[0, 0, 0, peak_at], logits[0, 0, 1] = 8, 5
    sample = ActionDataSample()
    sample.marks = dict(anchor=40, slack=0, counted=np.ones(80), background=[0, 0, 1])
    assert head.predict(logits, [sample])[0].pred_label.item() == answer
