from collections import Counter

import pytest

from mmtennis.datasets import BalancedSampler

LABELS = [0] * 40 + [1] * 15 + [3] * 5


class Data(list):
    @property
    def data_list(self):
        return [dict(label=label) for label in self]


def epoch(number):
    sampler = BalancedSampler(Data(LABELS), seed=0)
    sampler.set_epoch(number)
    return list(sampler)


def test_an_epoch_keeps_its_length_and_repeats_no_more_than_it_must():
    drawn = epoch(0)
    assert Counter(LABELS[index] for index in drawn) == {0: 20, 1: 20, 3: 20}
    assert Counter(LABELS[index] for index in set(drawn)) == {0: 20, 1: 15, 3: 5}


def test_epochs_differ_repeatably_and_reach_every_sample():
    assert epoch(1) == epoch(1) != epoch(2)
    assert set().union(*map(epoch, range(12))) == set(range(60))


@pytest.mark.parametrize("rank", [0, 1])
def test_ranks_share_one_epoch(monkeypatch, rank):
    whole = epoch(0)
    monkeypatch.setattr("mmengine.dataset.sampler.get_dist_info", lambda: (rank, 2))
    assert epoch(0) == whole[rank::2]
