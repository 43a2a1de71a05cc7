import pytest
from hypothesis import HealthCheck, settings

from tests.server import serving

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, suppress_health_check=HealthCheck)
settings.load_profile("seeded")


@pytest.fixture
async def server(tmp_path):
    async with serving(f"sqlite:///{tmp_path}/passado.db") as running:
        yield running
