import json

import pytest
from outside import BUILD, ROOT, Outside, output_of


@pytest.fixture(scope="session")
def version():
    return json.loads((BUILD / "meson-info/intro-projectinfo.json").read_text())["version"]


@pytest.fixture(scope="session")
def prefix(tmp_path_factory):
    """build/, installed and then moved."""
    folder = tmp_path_factory.mktemp("installed")
    output_of("meson", "install", "-C", BUILD, "--no-rebuild", "--destdir", folder / "first")
    return next(folder.rglob("include/gradcast")).parents[1].rename(folder / "moved")


@pytest.fixture(scope="session")
def libdir(prefix):
    return next(prefix.rglob("libgradcast.so")).parent


@pytest.fixture(scope="session")
def dist(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    output_of(ROOT / "scripts/package", "--from", BUILD, "--to", folder)
    return folder


@pytest.fixture
def user(tmp_path):
    return Outside(tmp_path)
