"""Labels for single spans: entities, and triggers."""

from torch import nn

from ..graph import Nodes, Scored
from .activation import GELU
from .feed_forward import feed_forward


class SpanClassifier(nn.Module):
    def __init__(self, *, width: int, hidden: int, labels: int, paper: bool) -> None:
        super().__init__()
        self.paper = paper
        if paper:
            self.layers = feed_forward(width, hidden, labels)
        else:
            output = nn.Linear(hidden, labels)
            nn.init.constant_(output.bias, -2.0)
            self.layers = nn.Sequential(
                nn.Dropout(0.0), nn.Linear(width, hidden), GELU(), output
            )

    def forward(self, nodes: Nodes) -> Scored:
        logits = self.layers(nodes.vectors)
        if self.paper:
            return Scored(nodes.rows, logits, exclusive=True)
        return Scored(nodes.rows, logits + nodes.prior[:, None])
