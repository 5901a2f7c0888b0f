import pytest
from monkey import RUNS, storm


@pytest.mark.parametrize("may_label", [True, False])
@pytest.mark.parametrize("name", RUNS)
async def test_random_input_never_crashes_or_labels_unasked(name, may_label):
    await storm(name, 60, seed=0, may_label=may_label)
