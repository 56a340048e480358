from corrnet_lab import TwoTowerModel, setting


class Barlow(TwoTowerModel):
    """Barlow Twins (Zbontar et al. 2021)."""

    off_diagonal: float = setting(0.005, "The weight of the redundancy between units.", search=(1e-4, 1.0))

    def loss(self, first, second):
        correlations = first.T @ second / len(first)
        diagonal = (first * second).mean(0)
        redundancy = correlations.square().sum() - diagonal.square().sum()
        return (1 - diagonal).square().sum() + self.off_diagonal * redundancy
