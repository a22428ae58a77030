import pytest
import torch
from torch.nn import functional

from audit_app.engines import kernels


@pytest.mark.parametrize(
    "spread", [0.1, 1, 6, 30], ids=["flat", "usual", "partly overflowing", "overflowing"]
)
def test_attention_is_torchs_for_scores_of_any_size(spread):
    torch.manual_seed(0)
    query, key, value = torch.randn(3, 1, 3, 700, 16)
    query, key = query * spread, key * spread * torch.tensor([0.1, 0.5, 1])[:, None, None] + 5
    expected = functional.scaled_dot_product_attention(query.double(), key.double(), value.double()).float()
    with kernels.rerouted(query.device):
        ours = functional.scaled_dot_product_attention(query, key, value)
    torch.testing.assert_close(ours, expected, atol=1e-4 * spread, rtol=0)
