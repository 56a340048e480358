from torch import Tensor

from corrnet_lab import checks
from corrnet_lab.declaring import setting
from corrnet_lab.models.contrastive.network import MIN_TEMPERATURE, contrastive_loss
from corrnet_lab.models.deep_cca.two_tower import TwoTowerModel


class InfoNCE(TwoTowerModel):
    """A plain contrastive model: one network for each view, and the symmetric InfoNCE loss (Radford et al. 2021).

    Each row must pick its partner out of the batch by cosine, in both directions. The temperature is not learnt.
    """

    cli_name = "infonce"

    temperature: float = setting(0.15, "Divides the cosines.", checks.number(MIN_TEMPERATURE), search=(0.03, 1.0))

    def loss(self, first: Tensor, second: Tensor) -> Tensor:
        return contrastive_loss(first, second, self.temperature)
