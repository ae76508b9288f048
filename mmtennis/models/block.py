"""The block that FFGCAN and CTR-GCN stack."""

from torch import Tensor, nn


class Block(nn.Module):
    """A spatial unit, then a temporal one, with a residual. The names are MMAction2's."""

    def __init__(self, gcn: nn.Module, tcn: nn.Module, residual: nn.Module | None) -> None:
        super().__init__()
        self.gcn, self.tcn, self.residual = gcn, tcn, residual

    def forward(self, x: Tensor) -> Tensor:
        """(N, C, T, V) to (N, C', T', V)."""
        y = self.tcn(self.gcn(x))
        return (y if self.residual is None else y + self.residual(x)).relu()
